"""A chart as a person sees it, whichever app stored it.

Colours are `#RRGGBB` (with `AA` after it if translucent), `none`, or the name of a fill that is
not one colour, followed by those that it mixes: `gradient #000000 #FFFFFF`. Ranges are in Excel's
spelling. Lengths on a sheet are in centimetres, and line widths and type sizes in points. A value
of None is one that the app chooses.
"""

from __future__ import annotations

from typing import Final, Literal

from msgspec import Struct

from deskcheck_excel_charts.readers.geometry import NOWHERE as NOWHERE
from deskcheck_excel_charts.readers.geometry import Box as Box
from deskcheck_excel_charts.readers.geometry import Shape as Shape
from deskcheck_excel_charts.readers.ranges import Area, parse

Value = float | str | bool | None
Content = Literal["value", "category", "series", "percent", "size", "key", "cells"]
Side = Literal["top", "bottom", "left", "right", "corner"]

INVISIBLE: Final = "none"


class _Part(Struct, frozen=True, omit_defaults=True):
    pass


class Font(_Part, frozen=True):
    """How text looks, after inheritance. `fill` is that of the text's own box."""

    typeface: str | None = None
    size: float | None = None
    colour: str | None = None
    fill: str | None = None


class Line(_Part, frozen=True):
    """A stroke. `dash` is None for a solid one."""

    colour: str | None = None
    width: float | None = None
    dash: str | None = None


class Text(_Part, frozen=True):
    """A title or a series' name.

    Attributes:
        text: What it reads. If it is linked, this is only what the file remembers.
        ref: The cells that it is linked to.
        automatic: Whether the app words it.
        font: That of its first run.
        other_fonts: Those of the runs that differ from it.
        overlaid: Whether it may lie over the plots, which make no room for it.
    """

    text: str = ""
    ref: str | None = None
    automatic: bool = False
    font: Font | None = None
    other_fonts: tuple[Font, ...] = ()
    overlaid: bool = False


class Data(_Part, frozen=True):
    """Where a series takes its numbers or labels from.

    Attributes:
        ref: The cells, if they are fixed.
        name: The defined name that stands for them, or whose formula finds them.
        values: What the chart itself holds, where there is no `ref`.
        copied: Whether `values` is the app's copy of cells that could not be located.
    """

    ref: str | None = None
    name: str | None = None
    values: tuple[Value, ...] = ()
    copied: bool = False


def areas_of(data: Data | None) -> tuple[Area, ...]:
    """Return the cells that some data is fixed to, if any."""
    return parse(data.ref) if data else ()


class NumberFormat(_Part, frozen=True):
    """A format code. If it is `linked`, the cells' own format applies in its place."""

    code: str = "General"
    linked: bool = False


class Labels(_Part, frozen=True, kw_only=True):
    """The data labels in effect. With nothing in `shows` and no `text`, there are none."""

    shows: tuple[Content, ...] = ()
    text: str = ""
    position: str | None = None
    number_format: NumberFormat | None = None
    font: Font | None = None

    def __bool__(self) -> bool:
        return bool(self.shows or self.text)


NO_LABELS: Final = Labels()


class Symbol(_Part, frozen=True):
    """The fill and outline of a marker, and its size."""

    fill: str | None = None
    outline: str | None = None
    size: float | None = None


class Point(_Part, frozen=True):
    """What sets one point, counted from 0, apart from its series."""

    index: int
    fill: str | None = None
    labels: Labels | None = None
    line: str | None = None
    symbol: Symbol | None = None


class Trendline(_Part, frozen=True, kw_only=True):
    """A fitted line, and what is printed beside it, unless that was `moved` away."""

    kind: str
    equation: bool
    r_squared: bool
    line: Line
    font: Font | None = None
    moved: bool = False


class ErrorBars(_Part, frozen=True, kw_only=True):
    """Error bars. `plus` and `minus` are set where `kind` is `custom`."""

    direction: str
    sides: str
    kind: str
    plus: Data | None = None
    minus: Data | None = None
    caps: bool
    line: Line


class Waterfall(_Part, frozen=True, kw_only=True):
    """A waterfall's totals, as indexes of points, and the colour of each kind of bar."""

    totals: tuple[int, ...]
    connectors: bool
    increase: str | None
    decrease: str | None
    total: str | None

    def fill(self, index: int, amount: Value) -> str | None:
        """Return the colour of a bar that has none of its own."""
        if index in self.totals:
            return self.total
        return self.decrease if isinstance(amount, float) and amount < 0 else self.increase


class Whiskers(_Part, frozen=True, kw_only=True):
    """The options of a box and whisker series."""

    outliers: bool
    inner_points: bool
    mean_markers: bool
    mean_line: bool
    quartiles: str


class Series(_Part, frozen=True, kw_only=True):
    """One series that is drawn.

    Attributes:
        name: What the legend calls it.
        role: In a stock chart, `volume`, `open`, `low`, `high` or `close`.
        categories: Its categories, or its x values.
        values: Its values, or its y values.
        sizes: Its bubbles' sizes.
        fill: The colour of its bars, areas or bubbles.
        line: Its line, or its bars' outline.
        smooth: Whether its line is curved.
        marker: The symbol on its points; None if there is none.
        marker_fill: That symbol's colour. Like its outline, it does not follow the line's.
        labels: The labels of each point that has none of its own.
        label_cells: What labels show as `cells`.
        points: The points that are formatted by themselves.
        waterfall: Its options, if it is a waterfall.
        whiskers: Its options, if it is a box and whisker series.
        parent_labels: In a treemap, `banner`, `overlapping` or `none`.
        branch_fills: In a treemap, the colour of each first-level branch that has none of its own.
        uid: The id that Excel 2016 and later give it.
    """

    name: Text | None = None
    role: str | None = None
    categories: Data | None = None
    values: Data | None = None
    sizes: Data | None = None
    fill: str | None = None
    line: Line = Line()
    smooth: bool = False
    marker: str | None = None
    marker_fill: str | None = None
    marker_outline: str | None = None
    marker_size: float | None = None
    labels: Labels = NO_LABELS
    label_cells: Data | None = None
    points: tuple[Point, ...] = ()
    trendlines: tuple[Trendline, ...] = ()
    error_bars: tuple[ErrorBars, ...] = ()
    waterfall: Waterfall | None = None
    whiskers: Whiskers | None = None
    parent_labels: str | None = None
    branch_fills: tuple[str | None, ...] = ()
    uid: str | None = None

    @property
    def symbol(self) -> Symbol:
        """How its markers look, where a point has no look of its own."""
        return Symbol(self.marker_fill, self.marker_outline, self.marker_size)

    def fills(self, count: int) -> list[str | None]:
        """Return the colour of each of the first `count` points."""
        own = {point.index: point.fill for point in self.points}
        return [own.get(index) or self.fill for index in range(count)]

    def point_labels(self, count: int) -> list[Labels]:
        """Return the label of each of the first `count` points."""
        own = {point.index: point.labels for point in self.points if point.labels is not None}
        return [own.get(index, self.labels) for index in range(count)]


class Axis(_Part, frozen=True, kw_only=True):
    """One axis. Dates are serial numbers, and a date axis counts `major_unit` in `time_unit`.

    One that is `hidden` was deleted, and one that is `unlabelled` has only lost its labels.
    """

    kind: Literal["category", "value", "date"]
    hidden: bool = False
    unlabelled: bool = False
    title: Text | None = None
    minimum: float | None = None
    maximum: float | None = None
    major_unit: float | None = None
    time_unit: str | None = None
    log_base: float | None = None
    reversed: bool = False
    display_unit: str | None = None
    names_unit: bool = False
    number_format: NumberFormat | None = None
    label_interval: int | None = None
    gridlines: Line | None = None
    minor_gridlines: Line | None = None
    font: Font | None = None


class Candles(_Part, frozen=True):
    """The colours of a stock chart's candles, and of their outlines."""

    rising: str | None
    falling: str | None
    outlines: tuple[str | None, str | None] = (None, None)


class Plot(_Part, frozen=True, kw_only=True):
    """The series that share a chart type and a pair of axes.

    Attributes:
        kind: Such as `column`, `bar`, `line`, `scatter`, `waterfall` or `3-D column`.
        grouping: `clustered`, `stacked` or `percent`, where series could be stacked.
        secondary: Whether its value axis is the chart's second.
        series: In the order drawn.
        category_axis: The axis of categories, or of x.
        value_axis: The axis of values, or of y.
        gap_width: The space between clusters, as a percentage of a bar.
        overlap: How far a cluster's bars cover each other, likewise.
        bubble_scale: The bubbles' size, as a percentage of the usual.
        candles: Set if a stock chart draws them.
        control: For an interactive chart, `slider` or `buttons`. It steps through the
            categories, and shows one bar for each series.
    """

    kind: str
    grouping: str | None = None
    secondary: bool = False
    series: tuple[Series, ...]
    category_axis: Axis | None = None
    value_axis: Axis | None = None
    gap_width: float | None = None
    overlap: float | None = None
    bubble_scale: float | None = None
    candles: Candles | None = None
    control: str | None = None


class Legend(_Part, frozen=True):
    """A legend.

    Attributes:
        position: The side of the chart that it is nearest.
        font: That of its entries.
        deleted_entries: How many of those were deleted.
        overlaid: Whether it may lie over the plots, which make no room for it.
        box: Where it lies, in fractions of the chart, if it was placed by hand.
    """

    position: Side
    font: Font | None = None
    deleted_entries: int = 0
    overlaid: bool = False
    box: Box | None = None


class TextBox(_Part, frozen=True):
    """A shape that holds text, placed on a sheet even if it belongs to a chart."""

    sheet: str
    text: str
    box: Box
    fonts: tuple[Font, ...] = ()
    above: tuple[Shape, ...] = ()


class Chart(_Part, frozen=True, kw_only=True):
    """One chart.

    Attributes:
        sheet: The sheet that it is on.
        name: What the app calls it.
        part: Where in the file it is stored.
        uid: The id that Excel gave it when it was made.
        hidden: Whether it or its sheet is hidden, or it is too small to read.
        cell: The cell under its top left corner.
        box: Its place on the sheet.
        plots: What it draws.
        plot_area: Where the plots lie, in fractions of `box`, if they were placed by hand.
        border: The line around it.
        fill: Its background.
        plot_fill: The background of its plots.
        ink: The colour of text that sets none.
        above: What lies over it, from the lowest up.
        below: What it lies over, likewise.
        draws_hidden_cells: Whether hidden rows and columns are drawn.
    """

    sheet: str = ""
    name: str = ""
    part: str = ""
    uid: str | None = None
    hidden: bool = False
    cell: str | None = None
    box: Box = NOWHERE
    title: Text | None = None
    legend: Legend | None = None
    plots: tuple[Plot, ...]
    plot_area: Box | None = None
    border: Line | None = None
    fill: str | None = None
    plot_fill: str | None = None
    ink: str | None = None
    above: tuple[Shape, ...] = ()
    below: tuple[Shape, ...] = ()
    draws_hidden_cells: bool = False

    @property
    def series(self) -> list[Series]:
        """The series of all its plots."""
        return [series for plot in self.plots for series in plot.series]

    def plot_of(self, series: Series) -> Plot:
        """Return the plot that draws one of its series."""
        return next(plot for plot in self.plots if any(each is series for each in plot.series))


class Sparkline(_Part, frozen=True, kw_only=True):
    """The sparkline in one cell. `high`, `low` and `negative` are set where they are marked.

    `other_marks` are the colours of its first point, its last and all its markers, if marked.
    It is `hidden` with its sheet. Its bounds are set where they are fixed.
    """

    sheet: str
    cell: str
    kind: str
    values: Data | None
    colour: str | None = None
    high: str | None = None
    low: str | None = None
    negative: str | None = None
    other_marks: tuple[str, ...] = ()
    axis: bool = False
    axis_colour: str | None = None
    reversed: bool = False
    minimum: float | None = None
    maximum: float | None = None
    draws_hidden_cells: bool = False
    hidden: bool = False
    box: Box = NOWHERE
    above: tuple[Shape, ...] = ()


class Writer(_Part, frozen=True):
    """What a file says of the program that saved it. Any of it can be forged."""

    program: str
    version: str = ""
