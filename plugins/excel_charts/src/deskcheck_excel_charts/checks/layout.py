"""Checks on where charts lie, and on which of them is which."""

from __future__ import annotations

import math
from collections.abc import Callable
from functools import partial
from typing import Any, Final, NamedTuple

from msgspec.structs import astuple

from deskcheck import Outcome
from deskcheck.text import listed
from deskcheck_excel_charts.checks import looks, sight
from deskcheck_excel_charts.checks.work import Checks, Work, attempt, bad_start, present
from deskcheck_excel_charts.readers.model import Box, Chart

_TOLERANCE_CM: Final = 0.1


def on_sheet(work: Work[Any], sheet: str) -> Outcome:
    """Judge which sheet the chart is on."""
    return looks.option("on the sheet", work.chart.sheet, sheet)


def spares(work: Work[Any], most: int) -> Outcome | None:
    """Name the charts, seen or not, if more are left than were asked for."""
    charts = work.book.charts
    if len(charts) <= most or work.case.revision == 1:  # whose instruction allowed spares
        return None
    names = listed([f"{chart.name or chart.part} on {chart.sheet}" for chart in charts])
    return Outcome(0, "no spare chart", f"{len(charts) - most} too many charts: {names}")


def from_b2(work: Work[Any], chart: Chart) -> Box:
    """Return a chart's place, measured from the corner of its sheet's cell B2."""
    box, (x, y) = chart.box, work.workbook.corner(chart.sheet, 2, 2)
    return Box(box.x - x, box.y - y, box.width, box.height)


def placed(found: Box, wanted: Box) -> Outcome:
    """Judge a place and a size, both measured from B2."""
    pairs = zip(astuple(found), astuple(wanted), strict=True)
    expected, observed = (
        f"{box.width:.2f} by {box.height:.2f} cm, {box.x:z.2f} cm right of B2's corner and "
        f"{box.y:z.2f} cm below it"
        for box in (wanted, found)
    )
    return Outcome(all(abs(a - b) <= _TOLERANCE_CM for a, b in pairs), expected, observed)


class Lineage(NamedTuple):
    """One of the starting charts, and those that now stand for it: itself, and any copies."""

    original: Chart
    successors: list[Chart]
    work: Work[Any]

    def judge(self, check: Callable[[Work[Any]], Checks]) -> Outcome:
        """Judge what has become of the chart. All of it must show, in each of its copies."""
        return attempt("the chart", self._checks(check))

    def _checks(self, check: Callable[[Work[Any]], Checks]) -> Checks:
        sight.require_in_sight(self.work.book, present(self.successors, "it is gone"))
        for work in (self.work.about(each) for each in self.successors if not each.hidden):
            yield from check(work)
            yield work.shows(*sight.Part)


def lineages(work: Work[Any], count: int) -> list[Lineage]:
    """Return each chart that the task began with, row by row, and what has become of it."""
    starting = sorted(
        work.start.charts, key=lambda chart: [round(n) for n in chart.box.centre[::-1]]
    )
    if len(starting) != count:
        raise bad_start(f"has {len(starting)} charts, not {count}")
    found = [Lineage(chart, [], work) for chart in starting]
    for chart in work.drawn:
        min(found, key=partial(_mismatch, chart)).successors.append(chart)
    return found


def distance(one: Chart, other: Chart) -> float:
    """Return how far apart the middles of two charts are."""
    return math.dist(one.box.centre, other.box.centre)


def ids(*charts: Chart) -> set[str]:
    """Return the ids that Excel gave some charts and their series."""
    return {uid for c in charts for uid in (c.uid, *(each.uid for each in c.series)) if uid}


def _mismatch(chart: Chart, lineage: Lineage) -> tuple[bool, bool, float]:
    """Match a chart by its own id, then by its series' ids, then by the nearest place."""
    original = lineage.original
    is_other = chart.uid is None or chart.uid != original.uid
    return is_other, ids(chart).isdisjoint(ids(original)), distance(chart, original)
