"""Results as lines for a person to read."""

from __future__ import annotations

import shutil
import textwrap
from collections.abc import Iterator, Sequence
from itertools import count

import click

from deskcheck._cli.output import safe
from deskcheck._grading.verdict import CriterionResult, Verdict
from deskcheck._operations.listing import Briefing
from deskcheck._tasks.rules import Cap, Disqualify, Effect, Scale

_COLOURS = {
    **dict.fromkeys(("passed", "ok", "ready"), "green"),
    **dict.fromkeys(("partial", "part", "unconfirmed", "skipped"), "yellow"),
    **dict.fromkeys(("failed", "disqualified", "lost", "blocked"), "red"),
    **dict.fromkeys(("error", "untold"), "magenta"),
}


def mark(word: str, width: int = 0, *, loud: bool = False) -> str:
    """Colour a status. Bad news is in capitals too, for where there is no colour."""
    colour = _COLOURS[word]
    shown = word if colour == "green" and not loud else word.upper()
    return click.style(shown, fg=colour, bold=True) + " " * (width - len(word))


def table(rows: Sequence[Sequence[object]]) -> Iterator[str]:
    """Align rows in columns."""
    cells = [[safe(str(cell)) for cell in row] for row in rows]
    widths = [max(map(len, column)) for column in zip(*cells, strict=True)]
    for row in cells:
        yield "  ".join(map(str.ljust, row, widths)).rstrip()


def wrapped(text: str, first: str = "") -> Iterator[str]:
    """Fit text to the terminal, hanging below a label. No path or value is broken up."""
    width = min(shutil.get_terminal_size((100, 24)).columns, 120)
    indent = " " * len(first)
    for number, line in enumerate(safe(text).split("\n")):
        yield from textwrap.wrap(
            line,
            width,
            initial_indent=indent if number else first,
            subsequent_indent=indent,
            break_long_words=False,
            break_on_hyphens=False,
        ) or [""]


def verdict_lines(verdict: Verdict, *, loud: bool = False) -> Iterator[str]:
    """Show the result, then each criterion, with the details of those that lost."""
    score = "" if verdict.score is None else f" {share(verdict.score)}"
    about = f"{verdict.task}, seed {verdict.seed}" if verdict.task else "unreadable episode"
    yield f"{mark(verdict.status, loud=loud)}{score}  {safe(about)}"
    if verdict.error is not None:
        retry = " A retry could help." if verdict.error.retry else ""
        yield from wrapped(f"{verdict.error.cause.removesuffix('.')}.{retry}", "  ")
        if verdict.bounds is not None:
            yield "  The score lies between {} and {}.".format(*map(share, verdict.bounds))
    results = (*verdict.criteria, *verdict.vetoes)
    width = max((len(result.id) for result in results), default=0)
    for result in results:
        yield from _criterion_lines(result, width)
    for finding in verdict.findings:
        cost = "waived" if finding.waived else effect_words(finding.effect)
        where = f" ({finding.where})" if finding.where else ""
        yield from wrapped(f"{finding.rule}, {cost}: {finding.message}{where}", "  ! ")
    is_unharmed = not verdict.findings and all(each.earned == 1 for each in verdict.vetoes)
    has_earned = any(each.earned for each in verdict.criteria if each.kind == "goal")
    if verdict.status == "failed" and has_earned and is_unharmed:
        yield "  Anything short of full marks scores 0 here."
    terms = f"track {verdict.track}, policy {verdict.policy}, route {verdict.route}"
    terms += ", unconfined" * verdict.unconfined
    yield click.style(f"  {terms}{', from a replay' if verdict.replay else ''}", dim=True)


def briefing_lines(task: Briefing) -> Iterator[str]:
    """Show what a task asks and what it checks."""
    known_as = f" ({task.catalog_id})" if task.catalog_id else ""
    yield click.style(safe(f"{task.id}{known_as}: {task.title}"), bold=True)
    terms = f"seed {task.seed}, {'/'.join(task.platforms)}, difficulty {task.difficulty}"
    yield f"{terms}, footing {task.footing}{', all or nothing' if task.all_or_nothing else ''}"
    yield ""
    yield safe(task.instruction)
    yield ""
    rows = [
        ("", each.id, each.kind, f"{each.weight:.3g}%" if each.weight else "", each.description)
        for each in (*task.criteria, *task.vetoes)
    ]
    yield from table(rows)
    for rule in task.rules:
        yield from wrapped(f"{rule.id}, {effect_words(rule.effect)}: {rule.reason}", "  rule: ")
    for parameter in task.parameters:
        default = "" if parameter.default is None else f" (default: {parameter.default})"
        yield from wrapped(f"{parameter.name}: {parameter.description}{default}", "  --set ")
    if task.needs:
        yield from wrapped("; ".join(task.needs), "  needs: ")


def share(value: float) -> str:
    """Write a score, never so roughly that it reads as all or nothing when it is not."""
    places = (n for n in count(2) if 0 < round(value, n) < 1 or not 0 < value < 1)
    return f"{value:.{next(places)}f}"


def effect_words(effect: Effect) -> str:
    """Say what a finding costs."""
    match effect:
        case Disqualify():
            return "disqualifies"
        case Cap(score=score):
            return f"caps the score at {share(score)}"
        case Scale(criterion=criterion, factor=factor, item=item):
            return f"scales {f'{item} in ' if item else ''}{criterion} by {factor:g}"
        case _:
            return "a note"


def _criterion_lines(result: CriterionResult, width: int) -> Iterator[str]:
    earned = result.earned
    word = "untold" if earned is None else {0.0: "lost", 1.0: "ok"}.get(earned, "part")
    points = "?" if earned is None else f"{earned * result.weight:.3g}"
    worth = f"{points}/{result.weight:.3g}" if result.weight else ""
    yield f"  {mark(word, 6)}  {safe(result.id):{width}}  {result.kind:5}  {worth}".rstrip()
    if earned != 1:
        details = {"expected": result.expected, "found": result.observed, "where": result.where}
        for label, text in details.items():
            if text:
                yield from wrapped(text, f"{'':10}{label:10}")
