"""Checks on where charts lie, and on which of them is which."""

from __future__ import annotations

import math
from collections.abc import Sequence
from typing import Any, Final

from deskcheck import Absent, GraderError, Outcome
from deskcheck_excel_charts.checks.work import Work
from deskcheck_excel_charts.readers.model import Box, Chart

TOLERANCE_CM: Final = 0.1


def on_sheet(chart: Chart, sheet: str) -> Outcome:
    """Judge which sheet a chart is on."""
    return Outcome(chart.sheet == sheet, f"on the sheet {sheet}", f"on the sheet {chart.sheet}")


def from_b2(work: Work[Any], chart: Chart) -> Box:
    """Return a chart's place, measured from the corner of its sheet's cell B2."""
    box, (x, y) = chart.box or Box(0, 0, 0, 0), work.workbook.corner(chart.sheet, 2, 2)
    return Box(box.x - x, box.y - y, box.width, box.height)


def placed(found: Box, wanted: Box) -> Outcome:
    """Judge a place and a size, both measured from B2."""

    def lengths(box: Box) -> tuple[float, ...]:
        return box.width, box.height, box.x, box.y

    pairs = zip(lengths(found), lengths(wanted), strict=True)
    expected, observed = (
        "{:.2f} by {:.2f} cm, {:z.2f} cm right of B2's corner and {:z.2f} cm below it".format(
            *lengths(box)
        )
        for box in (wanted, found)
    )
    return Outcome(all(abs(a - b) <= TOLERANCE_CM for a, b in pairs), expected, observed)


def originals(work: Work[Any], wanted: int) -> list[Chart]:
    """Return the charts that the task began with, row by row."""
    charts = sorted(work.start.charts, key=lambda chart: [round(n) for n in _centre(chart)[::-1]])
    if len(charts) != wanted:
        raise GraderError(
            f"the recorded start has {len(charts)} charts, not {wanted}: set the task up again"
        )
    return charts


def successor(work: Work[Any], original: Chart) -> Chart:
    """Return what has become of one of the starting charts. A copy of it competes with it."""
    starting = work.start.charts
    heirs = [chart for chart in work.charts if _forebear(chart, starting) is original]
    if not heirs:
        raise Absent(f"{original.name} is gone")
    return work.case.one_of(f"place of {original.name}", heirs)


def is_remade(chart: Chart, original: Chart) -> bool:
    """Whether a chart has ids, and none is the original's. Saving in Calc drops them all."""
    return bool(_ids(chart) and _ids(original)) and _ids(chart).isdisjoint(_ids(original))


def distance(one: Chart, other: Chart) -> float:
    """Return how far apart the middles of two charts are."""
    return math.dist(_centre(one), _centre(other))


def _ids(chart: Chart) -> set[str]:
    return {uid for uid in (chart.uid, *(series.uid for series in chart.series)) if uid}


def _centre(chart: Chart) -> tuple[float, float]:
    return chart.box.centre if chart.box else (0, 0)


def _forebear(chart: Chart, starting: Sequence[Chart]) -> Chart:
    """Match a chart by its own id, then by its series' ids, then by the nearest place."""
    return min(
        starting,
        key=lambda each: (
            chart.uid is None or chart.uid != each.uid,
            _ids(chart).isdisjoint(_ids(each)),
            distance(chart, each),
        ),
    )
