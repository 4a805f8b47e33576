"""A Pareto chart built by hand from a log of defects."""

from __future__ import annotations

from bisect import bisect
from collections import Counter
from itertools import accumulate

from msgspec import Struct

from deskcheck import Dice, Labels, Outcome
from deskcheck.text import plain
from deskcheck_excel_charts.authoring import Aim, Checks, Sheet, Source, Work, chart_task
from deskcheck_excel_charts.checks import Part, axes, best_of, data, layout, looks, sight
from deskcheck_excel_charts.checks.sight.marks import LINES
from deskcheck_excel_charts.readers.book import SMALLEST_CM
from deskcheck_excel_charts.readers.model import INVISIBLE, Box, Series, Value

SOURCE = Source("~/fixtures/defects.xlsx", "Log")
LABEL = "Vital few"

_CODES = ("BURR", "CHIP", "CRACK", "DENT", "LEAK", "MISFIT", "PAINT", "RUST", "SCRATCH", "WARP")
_ROUNDING = 0.0051
"""Lets a share be typed as a whole percentage."""
_USUAL_PLOT_AREA = Box(0.08, 0.14, 0.83, 0.65)
_KEY_CM, _LETTER_CM = 1.7, 0.18
"""The room that a legend takes beside the plots: for its keys, and for each letter of a name."""
_WIDEST_LEGEND = 1 / 3
_SLACK = 0.04
"""How far, as a share of the chart, the label may be outside the estimate of where the bars are."""
_ABOVE = 0.15
"""How far it may be above the chart, likewise."""
_HEADROOM = 1.15
"""About how much taller than the tallest column an automatic axis is."""


class Defects(Struct, frozen=True):
    """How often each code occurs, most frequent first, and the share that marks the vital few."""

    threshold: int
    counts: tuple[tuple[str, int], ...]

    def sheets(self) -> list[Sheet]:
        """Return the fixture's sheets."""
        dice = Dice("excel_charts/defect-log", self.counts[0][1])
        log = dice.shuffled([code for code, count in self.counts for _ in range(count)])
        rows = [(f"U{1001 + index}", code) for index, code in enumerate(log)]
        return [Sheet("Log", [("Unit", "Defect code"), *rows]), Sheet("Pareto")]


def _draw(dice: Dice) -> Defects:
    bands = ((130, 170), (85, 115), (50, 70), (28, 40), (18, 24), (12, 16), (7, 10), (2, 5))
    counts = [dice.integer(low, high) for low, high in bands]
    threshold = dice.vary(80, (70, 75, 85))
    return Defects(threshold, tuple(zip(dice.sample(_CODES, 8), counts, strict=True)))


def _instruction(defects: Defects) -> str:
    mark = f"{defects.threshold}%"
    return (
        "In a helper table anywhere in the workbook, list the defect codes of the sheet 'Log' from "
        "the most frequent to the least, with their counts and cumulative percentages. From it, "
        "build a combo chart on the sheet 'Pareto': the counts as clustered columns, the "
        "cumulative percentage as a line on a secondary axis fixed from 0% to 100% (set both "
        f"bounds), and a third series on that axis that draws a dashed level line at {mark}. Add a "
        f"text box that reads '{LABEL}', centred above the columns that it takes to reach {mark}."
    )


def _ranked(work: Work[Defects]) -> tuple[list[Value], list[float]]:
    """Return the log's codes from the most frequent down, and their counts."""
    ranked = Counter(work.column("B").values).most_common()
    return [code for code, _ in ranked], [float(count) for _, count in ranked]


def _shares(counts: list[float], whole: int = 1) -> list[float]:
    return [running / sum(counts) * whole for running in accumulate(counts)]


def _table(work: Work[Defects]) -> Checks:
    book, (codes, counts) = work.book, _ranked(work)
    yield data.worked_out(book, "the codes in order", codes)
    yield data.worked_out(book, "the counts", counts)
    yield best_of(
        data.worked_out(book, "the cumulative shares", _shares(counts, whole), _ROUNDING * whole)
        for whole in (1, 100)
    )


def _lines(work: Work[Defects], *, level: bool) -> list[Series]:
    """Return the lines that are level, or those that are not."""
    lines = [series for series in work.chart.series if work.chart.plot_of(series).kind in LINES]
    return [s for s in lines if (len(set(work.book.plotted(s.values))) == 1) == level]


def _full_share(work: Work[Defects]) -> int:
    """Return what stands for 100% on the secondary axis: 1, or 100."""
    drawn = [value for s in _lines(work, level=False) for value in work.book.plotted(s.values)]
    return 100 if any(isinstance(value, float) and value > 2 for value in drawn) else 1


def _visible_on_axis(work: Work[Defects], what: str, series: Series, *, secondary: bool) -> Checks:
    """Judge that a series can be seen on its axis, with every point at its own height."""
    plot = work.chart.plot_of(series)
    if data.is_dropped(work, series.values):
        yield Outcome(0, f"{what} drawn", f"{what} hidden")
    if plot.grouping == "percent" or (plot.grouping == "stacked" and series is not plot.series[0]):
        yield Outcome(0, f"{what} unstacked", f"{what} moved by being a {data.type_of(plot)}")
    yield data.on_axis(work, series, what, secondary=secondary)
    yield sight.shows_series(work.book, work.chart, series)


def _combo(work: Work[Defects]) -> Checks:
    chart, (codes, counts), whole = work.chart, _ranked(work), _full_share(work)
    columns = [series for series in chart.series if chart.plot_of(series).kind not in LINES]
    bars = work.case.one_of("series of columns", columns)
    line = work.case.one_of("cumulative line", _lines(work, level=False))
    categories = next(filter(None, (series.categories for series in chart.series)), None)
    yield layout.on_sheet(work, "Pareto")
    yield looks.option("counts as", data.type_of(chart.plot_of(bars)), "clustered column")
    yield data.from_cells(work, "codes", categories, codes)
    yield data.from_cells(work, "counts", bars.values, counts)
    yield data.from_cells(work, "shares", line.values, _shares(counts, whole), _ROUNDING * whole)
    yield from _visible_on_axis(work, "counts", bars, secondary=False)
    yield from _visible_on_axis(work, "shares", line, secondary=True)
    yield axes.fixed(axes.secondary(chart), 0, whole, name="secondary axis")
    yield work.shows(Part.CATEGORIES, Part.SCALE, Part.SECONDARY_AXIS)


def _reference(work: Work[Defects]) -> Checks:
    line = work.case.one_of("level line", _lines(work, level=True))
    found, level = work.book.plotted(line.values), work.values.threshold / 100 * _full_share(work)
    # A scatter series needs only its two ends to cross the chart.
    is_scatter = work.chart.plot_of(line).kind == "scatter"
    points = max(len(found), 2) if is_scatter else len(_ranked(work)[0])
    yield data.holds("level line", found, [level] * points)
    yield looks.switch("dashes", line.line.dash and line.line.colour != INVISIBLE)
    yield from _visible_on_axis(work, "level line", line, secondary=True)


def _estimated_plot_area(work: Work[Defects], width: float) -> Box:
    """Return the usual place of the plots, less the room for a legend at either side."""
    usual, legend = _USUAL_PLOT_AREA, work.chart.legend
    if not legend or legend.overlaid or legend.position in {"top", "bottom"}:
        return usual
    letters = max(len(work.book.wording(series.name)) for series in work.chart.series)
    room = min((_KEY_CM + letters * _LETTER_CM) / width, _WIDEST_LEGEND)
    left = usual.x + room * (legend.position == "left")
    return Box(left, usual.y, usual.width - room, usual.height)


def _label(work: Work[Defects]) -> Checks:
    """Judge the label's centre against an estimate of where the bars are: no file stores that."""
    chart, (_, counts) = work.chart, _ranked(work)
    notes = [b for b in work.book.text_boxes if (b.sheet, plain(b.text)) == (chart.sheet, LABEL)]
    note = work.case.one_of(f"text box on the chart's sheet that reads {LABEL!r}", notes)
    x, y = note.box.centre
    width, height = (max(side, SMALLEST_CM) for side in (chart.box.width, chart.box.height))
    x, y = (x - chart.box.x) / width, (y - chart.box.y) / height
    area = chart.plot_area or _estimated_plot_area(work, width)
    vital = 1 + sum(share < work.values.threshold / 100 - 1e-9 for share in _shares(counts))
    band = max(area.width, _SLACK) / len(counts)
    right = area.x + vital * band
    beneath = counts[bisect([area.x + index * band for index in range(1, vital)], x)]
    top = axes.of_values(chart).maximum or counts[0] * _HEADROOM
    lowest = area.y + area.height * (1 - beneath / top) + 2 * _SLACK
    yield Outcome(
        Box(area.x - _SLACK, -_ABOVE, vital * band + 2 * _SLACK, _ABOVE + lowest).holds(x, y),
        f"centred over the first {vital} columns: {area.x:.0%} to {right:.0%} of the way across "
        f"the chart, and at most {lowest:.0%} of the way down",
        f"centred {x:.0%} of the way across and {y:.0%} of the way down",
    )
    yield sight.shows_note(work.book, chart, note)


task = chart_task(
    "defect-pareto",
    title="A Pareto chart with a reference line",
    difficulty=5,
    footing="real-files",
    labels=Labels(primitives=("click", "geom", "type")),
    source=SOURCE,
    draw=_draw,
    instruction=_instruction,
    aims=[
        Aim("table", 25, "cells hold the codes, counts and cumulative shares in order", _table),
        Aim("combo", 30, "counts are columns, and the shares a line on a second axis", _combo),
        Aim("reference", 25, "a dashed line lies level at the given share", _reference),
        Aim("label", 20, "the label is above the vital few", _label),
    ],
)
