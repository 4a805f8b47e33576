"""One chart as it lies on its sheet: its backgrounds, its numbers, and where its parts are."""

from __future__ import annotations

from collections.abc import Sequence
from contextlib import suppress
from functools import cached_property
from itertools import product
from typing import Final

from deskcheck import BadEvidence
from deskcheck_excel_charts.checks.sight.paint import Ground, either, is_opaque, laid
from deskcheck_excel_charts.readers.appearance import CM_PER_POINT, WHITE
from deskcheck_excel_charts.readers.book import Book
from deskcheck_excel_charts.readers.model import (
    INVISIBLE,
    Axis,
    Box,
    Chart,
    Data,
    Font,
    Series,
    Shape,
    Side,
    Text,
    Value,
)
from deskcheck_excel_charts.readers.ranges import Area, parse_cell

BARS: Final = frozenset({"column", "bar"})
INSIDE: Final = frozenset({"centre", "inside end", "inside base"})
"""The places at which a data label lies on its own bar."""
MOST_COVERED: Final = 0.2
"""The share of a plot that a note may take."""

_USUAL_POINTS: Final = 10
_PADDING_CM: Final = 0.25
_LINES_WIDE: Final = {"legend": 4, "labels": 2}
"""About how many times its height such text is wide."""
_SAMPLES: Final = [(n + 0.5) / 30 for n in range(30)]


class View:
    """What the checks on one chart's visibility share."""

    def __init__(self, book: Book, chart: Chart) -> None:
        self.book, self.chart = book, chart
        self._values: dict[Data | None, list[Value]] = {}

    @cached_property
    def sheet(self) -> Ground:
        """What the chart lies on: the cells at its corner, and any shapes under its middle."""
        chart = self.chart
        row, column = parse_cell(chart.cell or "") or (1, 1)
        ground = cell_ground(self.book, Area(chart.sheet, row + 1, column + 1, row + 1, column + 1))
        for shape in chart.below:
            if shape.box.holds(*chart.box.centre):
                ground = laid(shape.fill, ground)
        return ground

    @cached_property
    def frame(self) -> Ground:
        """The background of the whole chart."""
        fill = self.chart.fill or INVISIBLE
        return laid(fill, (WHITE,) if is_opaque(fill) else self.sheet)

    @cached_property
    def plot(self) -> Ground:
        """The background of its plots. An automatic one is white in some apps, clear in others."""
        fill = self.chart.plot_fill
        return laid(fill, self.frame) if fill else either(self.frame, (WHITE,))

    @cached_property
    def covers(self) -> Sequence[Shape]:
        """What may hide its texts. A chart that lies under its rival is judged as it is stored."""
        above = self.chart.above
        return () if why_covered(self.plot_box, above, MOST_COVERED) else above

    def name(self, series: Series) -> str:
        """Return what to call a series in a verdict."""
        with suppress(BadEvidence):
            if name := series.role or self.book.wording(series.name):
                return name
        return "the series"

    def values(self, data: Data | None) -> list[Value]:
        """Return what is drawn for some data. What cannot be found is another check's to report."""
        if data not in self._values:
            try:
                self._values[data] = self.book.plotted(data)
            except BadEvidence:
                self._values[data] = []
        return self._values[data]

    def count(self, series: Series) -> int:
        """Return how many points a series has, taking one where that cannot be told."""
        return 1 if series.whiskers else len(self.values(series.values)) or 1

    @cached_property
    def plot_box(self) -> Box:
        """Where on the sheet the plots lie. Unless they were placed by hand, it is an estimate."""
        box, area = self.chart.box, self.chart.plot_area
        if area and area.width and area.height:
            left, top = max(area.x, 0), max(area.y, 0)
            right, bottom = min(area.x + area.width, 1), min(area.y + area.height, 1)
            return box.part(Box(left, top, max(right - left, 0), max(bottom - top, 0)))
        taken = self._margins()
        width = box.width - taken["left"] - taken["right"]
        height = box.height - taken["top"] - taken["bottom"]
        return Box(box.x + taken["left"], box.y + taken["top"], max(width, 0), max(height, 0))

    def why_labels_covered(self, axis: Axis) -> str | None:
        """Say what hides an axis' labels, which lie beside the plot."""
        plot, line = self.plot_box, _line_height(axis.font)
        beside = {
            "bottom": Box(plot.x, plot.y + plot.height + line / 4, plot.width, line / 2),
            "left": Box(plot.x - line, plot.y, line / 2, plot.height),
            "right": Box(plot.x + plot.width + line / 2, plot.y, line / 2, plot.height),
        }
        side = next((side for side, each in self.axes().items() if each is axis), "bottom")
        return why_covered(beside[side], self.covers)

    def at_edge(self, side: Side) -> Box:
        """Return the middle of where a title or a legend lies, at one side of the chart."""
        strips: dict[Side, Box] = {
            "top": Box(0.4, 0.04, 0.2, 0.06),
            "bottom": Box(0.4, 0.91, 0.2, 0.05),
            "left": Box(0.03, 0.45, 0.08, 0.1),
            "right": Box(0.89, 0.45, 0.08, 0.1),
            "corner": Box(0.89, 0.04, 0.08, 0.1),
        }
        return self.chart.box.part(strips[side])

    def _margins(self) -> dict[Side, float]:
        """Return the room that the title, the legend and the axes take from each side."""
        chart = self.chart
        sides: tuple[Side, ...] = ("top", "bottom", "left", "right")
        taken = dict.fromkeys(sides, _PADDING_CM)
        taken["top"] += _title_height(chart.title)
        if (legend := chart.legend) and not legend.overlaid:
            side: Side = "right" if legend.position == "corner" else legend.position
            lines = _LINES_WIDE["legend"] if side in {"left", "right"} else 1
            taken[side] += lines * _line_height(legend.font)
        for side, axis in self.axes().items():
            lines = 1 if side == "bottom" else _LINES_WIDE["labels"]
            is_labelled = not axis.hidden and not axis.unlabelled
            taken[side] += _title_height(axis.title) + is_labelled * lines * _line_height(axis.font)
        return taken

    def axes(self) -> dict[Side, Axis]:
        """Return the axes, by the side on which each usually lies."""
        found: dict[Side, Axis | None] = {}
        for plot in self.chart.plots:
            if plot.secondary:
                found["right"] = plot.value_axis
            elif plot.kind == "bar":
                found |= {"left": plot.category_axis, "bottom": plot.value_axis}
            else:
                found |= {"bottom": plot.category_axis, "left": plot.value_axis}
        return {side: axis for side, axis in found.items() if axis}


def cell_ground(book: Book, cell: Area) -> Ground:
    """Return the background of a cell."""
    return laid(book.fill(cell) or INVISIBLE, (WHITE,))


def why_covered(box: Box, above: Sequence[Shape], most: float = 0.5) -> str | None:
    """Say what hides more than a share of a box. Half of a text or a sparkline may be lost."""
    covers = [each for each in above if each.box.overlaps(box) and is_opaque(each.fill)]
    if not covers:
        return None
    points = [
        (box.x + x * box.width, box.y + y * box.height) for x, y in product(_SAMPLES, repeat=2)
    ]
    share = sum(any(each.box.holds(*point) for each in covers) for point in points) / len(points)
    largest = max(covers, key=lambda each: each.box.width * each.box.height)
    return f"{share:.0%} covered by {largest.name or 'a shape'}" if share > most else None


def label_width(font: Font | None) -> float:
    """Return about how wide a number is, in centimetres."""
    return _LINES_WIDE["labels"] * _line_height(font)


def _line_height(font: Font | None) -> float:
    return 1.25 * ((font and font.size) or _USUAL_POINTS) * CM_PER_POINT


def _title_height(title: Text | None) -> float:
    return 0 if title is None or title.overlaid else _line_height(title.font) + _PADDING_CM
