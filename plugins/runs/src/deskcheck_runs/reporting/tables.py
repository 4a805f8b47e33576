"""A report as tables of text, which the terminal and the page both show."""

from __future__ import annotations

from collections import Counter
from collections.abc import Callable, Iterable, Iterator, Sequence
from operator import attrgetter

from msgspec import Struct

from deskcheck.cli import share
from deskcheck_runs.reporting import words
from deskcheck_runs.reporting.comparisons import MOST_FOR_ALL_PAIRS
from deskcheck_runs.reporting.estimates import Estimate
from deskcheck_runs.reporting.groups import Cohort, Group
from deskcheck_runs.reporting.rows import split
from deskcheck_runs.reporting.summary import Report
from deskcheck_runs.reporting.words import figure

_MOST_LOSSES = 10
_INTERVALS = "Each figure is a mean over tasks. In brackets is its 95% interval, if it has several."
_PASSES = "Of {k} runs at one seed, pass@{k} is the chance that any passes, pass^{k} that all do."
_IMPORTED = "Imported tasks are judged by another benchmark's checks, which have no proofs."
_RANGES = "An error counts as 0, unless tried again. A score's range goes up to errors as 1."


class Table(Struct, frozen=True):
    """A title, column headings, rows of text, and what a reader needs to be told of them.

    A table of figures also has the `groups` that its rows show.
    """

    title: str
    headings: Sequence[str]
    rows: Sequence[Sequence[str]]
    notes: Sequence[str] = ()
    groups: Sequence[Group] = ()


def named(cohort: Cohort, report: Report) -> str:
    """Name a cohort by its agent, and by whatever sets it apart from that agent's others."""
    terms = [cohort.track, cohort.policy] * (len(report.terms) > 1) + ["imported"] * cohort.imported
    return cohort.agent + f" ({', '.join(terms)})" * bool(terms)


def figures(report: Report, by: str) -> Iterator[Table]:
    """Yield the figures for each value of a trait, with agents compared only on the same tasks."""
    for imported, groups in sorted(split(report.traits.get(by, []), _is_imported).items()):
        yield from _shared_and_own(
            report, by, groups, f"{'Imported tasks, by' if imported else 'By'} {by}"
        )


def _is_imported(group: Group) -> bool:
    return group.cohort.imported


def _shared_and_own(report: Report, by: str, given: Sequence[Group], title: str) -> Iterator[Table]:
    shared = split(report.shared_traits.get(by, []), attrgetter("contest"))
    even: list[Group] = []
    uneven: list[Group] = []
    for contest, groups in split(given, attrgetter("contest")).items():
        if any(group.tasks > group.shared_tasks for group in groups):
            even += shared.get(contest, [])
            uneven += sorted(groups, key=attrgetter("cohort"))
        else:
            even += groups
    if even:
        yield _figures(report, title + ", on shared tasks" * bool(uneven), by, even)
    if uneven:
        title += ", each agent on its own tasks, which are not comparable"
        yield _figures(report, title, by, uneven)


def _figures(report: Report, title: str, by: str, groups: Sequence[Group]) -> Table:
    k, codes = report.k, words.CODES.get(by, {})
    columns: list[tuple[str, Callable[[Group], object], bool]] = [
        (by, lambda g: words.explained(g.value, codes), by != "agent"),
        ("agent", lambda g: named(g.cohort, report) + " (unconfined)" * bool(g.unconfined), True),
        ("tasks", attrgetter("tasks"), by != "task"),
        ("runs", attrgetter("runs"), True),
        ("errors", attrgetter("errors"), True),
        ("mean score", _score, True),
        ("solved", lambda g: figure(g.solved), True),
        (f"pass@{k}", lambda g: _on_some(g.pass_at_k, g), k > 1),
        (f"pass^{k}", lambda g: _on_some(g.pass_all_k, g), k > 1),
        ("steps", _steps, any(g.steps is not None for g in groups)),
        ("time", lambda g: words.seconds(g.duration), any(g.duration is not None for g in groups)),
    ]
    shown = [(heading, cell) for heading, cell, is_shown in columns if is_shown]
    notes = [f"{by}: {words.TRAITS[by]}."] if by in words.TRAITS else []
    notes += [_INTERVALS, *[_RANGES] * any(group.errors for group in groups)]
    notes += [_IMPORTED] * _is_imported(groups[0])
    if k > 1:
        notes += [_PASSES.format(k=k)]
    rows = [[str(cell(group)) for _, cell in shown] for group in groups]
    return Table(title, [heading for heading, _ in shown], rows, notes, groups)


def _score(group: Group) -> str:
    if group.mean is None or group.most is None or group.most == group.mean.value:
        return figure(group.mean)
    low, gap, interval = figure(group.mean).partition(" ")
    return f"{low} to {share(group.most)}{gap}{interval}"


def _on_some(estimate: Estimate | None, group: Group) -> str:
    """Write a figure, and say so if it rests on fewer tasks than the rest of its row."""
    if estimate is None or estimate.tasks == group.tasks:
        return figure(estimate)
    return f"{figure(estimate)} on {estimate.tasks} of {group.tasks} tasks"


def _steps(group: Group) -> str:
    return "n/a" if group.steps is None else f"{group.steps:.1f}"


def findings(report: Report) -> Iterator[Table]:
    """Yield the tables that follow the figures, leaving out those with nothing in them."""
    made = (make(report) for make in (_leads, _apart, _gaps, _losses, _errors))
    yield from (each for each in made if each.rows)
    if report.changes is not None:
        changes = [
            (row.task or "", row.episode, words.outcome(change.old), words.outcome(change.new))
            for change in report.changes
            if (row := change.new or change.old)
        ]
        yield _table(
            report, f"Changed verdicts: {len(changes)}", "task, episode, old, new", changes
        )


def _table(
    report: Report, title: str, headings: str, rows: Iterable[Sequence[object]], *notes: str
) -> Table:
    def text(cell: object) -> str:
        return named(cell, report) if isinstance(cell, Cohort) else str(cell)

    cells = [list(map(text, row)) for row in rows]
    return Table(title, headings.split(", "), cells, [*filter(None, notes)])


def _leads(report: Report) -> Table:
    turned = (pair.ahead_first() for pair in report.comparisons)
    rows = [
        (c.cohort, c.other, c.difference.tasks, figure(c.difference, is_difference=True))
        for c in turned
    ]
    has_errors = any(group.errors for group in report.traits["agent"])
    are_many = max(Counter(each.terms for each in report.ranking).values()) > MOST_FOR_ALL_PAIRS
    return _table(
        report,
        "Head to head",
        "agent, compared with, shared tasks, its lead",
        rows,
        "A lead could be chance if its interval holds 0, or if it rests on one task.",
        "Its interval allows for any score in place of an error." * has_errors,
        "Each agent is set against the best, and its neighbours in rank." * are_many,
    )


def _apart(report: Report) -> Table:
    counts = attrgetter("errors", "disqualified", "unverified", "replays", "unconfined")
    return _table(
        report,
        "Counted apart",
        "agent, errors, disqualified, route unverified, replays, unconfined",
        [(group.cohort, *counts(group)) for group in report.traits["agent"] if any(counts(group))],
        f"Route unverified: {words.ROUTES['unverified']}.",
        "A replay came from recordings. An unconfined agent could have read the answer.",
    )


def _gaps(report: Report) -> Table:
    rows = [
        (g.cohort, g.gui_task, g.script_task, share(g.gui), share(g.script), words.signed(g.gap))
        for g in report.control_gaps
    ]
    headings = "agent, GUI task, script task, GUI, script, gap"
    return _table(report, "GUI against script", headings, rows, "Both tasks reach the same end.")


def _losses(report: Report) -> Table:
    by_agent = split(report.losses, attrgetter("cohort"))
    rows = [
        (s.cohort, s.task, s.criterion, words.percent(s.lost), f"{s.runs} of {s.of}")
        for cohort in report.ranking
        for s in by_agent.get(cohort, [])[:_MOST_LOSSES]
    ]
    more = len(report.losses) - len(rows)
    return _table(
        report,
        "Criteria that lose most",
        "agent, task, criterion, share lost, in runs",
        rows,
        f"These are each agent's worst {_MOST_LOSSES}, and --json has {more:,} more." * (more > 0),
    )


def _errors(report: Report) -> Table:
    causes = Counter(
        (row.agent + " (imported)" * row.imported, row.cause)
        for row in report.verdicts
        if row.score is None
    )
    rows = [(agent, count, cause) for (agent, cause), count in causes.most_common()]
    return _table(report, "Errors", "agent, runs, cause", rows)
