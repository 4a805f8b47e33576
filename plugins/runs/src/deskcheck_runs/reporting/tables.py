"""A report as tables of text, which the terminal and the page both show, and as CSV."""

from __future__ import annotations

import csv
import io
from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from operator import attrgetter

from msgspec import Struct

from deskcheck_runs.reporting.estimates import Estimate
from deskcheck_runs.reporting.rows import Row
from deskcheck_runs.reporting.summary import Cohort, Group, Report

METHOD = (
    "Figures are means over tasks, with 95% intervals. An error counts as 0, unless another "
    "attempt followed it. The score is then a range, up to what it would be with errors as 1."
)

_MOST_LOSSES = 10
_CSV_FIELDS = (
    *("agent", "task", "seed", "track", "policy"),
    *("status", "score", "route", "replay", "episode"),
)
_CSV_DETAILS = ("lost", "expected", "observed", "error", "unconfined")
_FORMULA_STARTS = ("=", "+", "-", "@", "\t", "\r", "\n")


class Table(Struct, frozen=True):
    """A title, column headings, and rows of text."""

    title: str
    headings: Sequence[str]
    rows: Sequence[Sequence[str]]


def named(cohort: Cohort, report: Report) -> str:
    """Name a cohort by its agent, and by its terms too if the report has several."""
    return cohort.agent + f" ({cohort.track}, {cohort.policy})" * report.has_several_terms


def figure(estimate: Estimate | None, sign: str = "") -> str:
    """Write an estimate with its interval."""
    if estimate is None:
        return "n/a"
    return f"{estimate.value:{sign}.2f} [{estimate.low:{sign}.2f}, {estimate.high:{sign}.2f}]"


def outcome(row: Row | None) -> str:
    """Write a verdict's status and score."""
    if row is None:
        return "absent"
    return row.status if row.score is None else f"{row.status} {row.score:.2f}"


def grouped(report: Report, by: str) -> Table:
    """Return the figures for each value of one trait."""
    own = () if by == "agent" else (by,)
    rows = [
        (
            *([group.value] if own else []),
            named(group.cohort, report) + " (unconfined)" * bool(group.unconfined),
            str(group.runs),
            str(group.errors),
            _score(group),
            *map(figure, (group.solved, group.pass_at_k, group.pass_all_k)),
        )
        for group in report.groups
        if group.by == by
    ]
    figures = ("mean score", "solved", f"pass@{report.k}", f"pass^{report.k}")
    return Table(f"By {by}", (*own, "agent", "runs", "errors", *figures), rows)


def _score(group: Group) -> str:
    if group.mean is None or group.most is None or group.most == group.mean.value:
        return figure(group.mean)
    return figure(group.mean).replace(" ", f" to {group.most:.2f} ", 1)


def findings(report: Report) -> Iterator[Table]:
    """Yield the tables that follow the figures, leaving out those with nothing in them."""

    def table(title: str, headings: str, rows: Iterable[Sequence[object]]) -> Table:
        def text(cell: object) -> str:
            return named(cell, report) if isinstance(cell, Cohort) else str(cell)

        return Table(title, headings.split(", "), [list(map(text, row)) for row in rows])

    apart = [
        (g.cohort, g.errors, g.disqualified, g.unverified, g.replays, g.unconfined)
        for g in report.groups
        if g.by == "agent"
    ]
    paired = [
        (c.cohort, c.other, c.instances, figure(c.difference, "+")) for c in report.comparisons
    ]
    gaps = [
        (g.cohort, g.gui_task, g.script_task, f"{g.gui:.2f}", f"{g.script:.2f}", f"{g.gap:+.2f}")
        for g in report.control_gaps
    ]
    losses = [
        (s.cohort, s.task, s.criterion, f"{s.lost:.0%}", f"{s.runs} of {s.of}")
        for s in report.losses[:_MOST_LOSSES]
    ]
    causes = Counter((row.agent, row.cause) for row in report.verdicts if row.score is None)
    errors = [(agent, count, cause) for (agent, cause), count in causes.most_common()]
    tables = [
        table(
            "Counted apart",
            "agent, errors, disqualified, route unverified, replays, unconfined",
            apart,
        ),
        table("Paired differences", "agent, less, shared instances, difference", paired),
        table("GUI against script", "agent, GUI task, script task, GUI, script, gap", gaps),
        table("Criteria that lose most", "agent, task, criterion, lost, runs", losses),
        table("Errors", "agent, runs, cause", errors),
    ]
    yield from (each for each in tables if each.rows)
    if report.changes is not None:
        changes = [
            (row.task or "", row.episode, outcome(change.old), outcome(change.new))
            for change in report.changes
            if (row := change.new or change.old)
        ]
        yield table(f"Changed verdicts: {len(changes)}", "task, episode, old, new", changes)


def as_csv(report: Report) -> str:
    """Return one row for each verdict. No cell is one that a spreadsheet would run."""
    labels = sorted({name for row in report.verdicts for name in row.labels} - {"agent"})
    text = io.StringIO()
    writer = csv.writer(text)
    writer.writerow([*_CSV_FIELDS, *_CSV_DETAILS, *(f"label:{name}" for name in labels)])
    for row in report.verdicts:
        details = (
            " | ".join(str(getattr(loss, field)) for loss in row.losses)
            for field in ("id", "expected", "observed")
        )
        cells = [*attrgetter(*_CSV_FIELDS)(row), *details, row.cause, row.unconfined]
        writer.writerow(map(_inert, [*cells, *(row.labels.get(name, "") for name in labels)]))
    return text.getvalue()


def _inert(cell: object) -> object:
    if isinstance(cell, str) and cell.lstrip(" ").startswith(_FORMULA_STARTS):
        return f"'{cell}"
    return cell
