"""Checks on what a chart draws, and on the cells behind it."""

from __future__ import annotations

import math
from collections import Counter
from collections.abc import Sequence
from itertools import repeat
from typing import Any, Final

from deskcheck import BadEvidence, Outcome
from deskcheck.text import plain
from deskcheck_excel_charts.checks import looks
from deskcheck_excel_charts.checks.sight.marks import LINES
from deskcheck_excel_charts.checks.work import Checks, Column, Work
from deskcheck_excel_charts.readers.book import Book, shown
from deskcheck_excel_charts.readers.model import INVISIBLE, Data, Plot, Series, Value, areas_of
from deskcheck_excel_charts.readers.ranges import Area

_MOST_LISTED: Final = 6
_MOST_OVERLAP: Final = 50
"""In per cent. Beyond it, a cluster's bars stand more in front of each other than side by side."""


def equal(found: Value, wanted: Value, tolerance: float = 0) -> bool:
    """Whether two cells hold the same: numbers to within rounding, text as it reads."""
    if isinstance(found, float) and isinstance(wanted, float):
        return math.isclose(found, wanted, rel_tol=1e-9, abs_tol=tolerance)
    if isinstance(found, str) and isinstance(wanted, str):
        return found == wanted or plain(found) == plain(wanted)
    return type(found) is type(wanted) and found == wanted


def all_equal(found: Sequence[Value], wanted: Sequence[Value], tolerance: float = 0) -> bool:
    """Whether two runs of cells hold the same."""
    return len(found) == len(wanted) and all(map(equal, found, wanted, repeat(tolerance)))


def listed(values: Sequence[Value]) -> str:
    """Write a run of values for a verdict, with the middle of a long one left out."""
    texts = [shown(value) or "blank" for value in values]
    if len(texts) > _MOST_LISTED:
        texts[3:-2] = ["…"]
    return ", ".join(texts) or "nothing"


def origin(data: Data | None) -> str:
    """Say where some data comes from."""
    if data is None:
        return "nowhere"
    return data.ref or data.name or f"{'' if data.copied else 'typed values '}{listed(data.values)}"


def holds(what: str, found: Sequence[Value], wanted: Sequence[Value]) -> Outcome:
    """Judge that a list of values is the one wanted."""
    return Outcome(all_equal(found, wanted), f"{what} {listed(wanted)}", f"{what} {listed(found)}")


def from_cells(
    work: Work[Any], what: str, data: Data | None, wanted: Sequence[Value], tolerance: float = 0
) -> Outcome:
    """Judge that some data takes a run of values from cells, wherever those lie."""
    found, is_linked = work.book.plotted(data), bool(data and (data.ref or data.name))
    return Outcome(
        is_linked and all_equal(found, wanted, tolerance),
        f"{what} from cells that hold {listed(wanted)}",
        f"{what} from {origin(data)}" + f", which hold {listed(found)}" * is_linked,
    )


def is_dropped(work: Work[Any], data: Data | None) -> bool:
    """Whether the chart leaves out some of the data, because its cells are hidden."""
    return not work.chart.draws_hidden_cells and any(map(work.book.hides, areas_of(data)))


def draws(work: Work[Any], what: str, data: Data | None, cells: Area) -> Outcome:
    """Judge whether some data is exactly these cells. A typed copy would not follow them."""
    expected, observed = f"{what} from {cells}", f"{what} from {origin(data)}"
    if data is None or data.ref:
        is_right = data is not None and data.ref == str(cells)
        if is_right and is_dropped(work, data):
            return Outcome(0, expected, f"{observed}, of which some are hidden and so not drawn")
        return Outcome(is_right, expected, observed)
    found, wanted = work.book.plotted(data), work.book.values(cells)
    is_alike = list(map(shown, found)) == list(map(shown, wanted))
    return Outcome(bool(data.copied or data.name) and is_alike, expected, observed)


def categories(work: Work[Any], series: Series, cells: Area) -> Outcome:
    """Judge the categories that a series is drawn over, which are the first on its axis."""
    plot = work.chart.plot_of(series)
    has_own = plot.secondary and plot.category_axis is not None and not plot.category_axis.hidden
    plots = sorted(work.chart.plots, key=lambda each: each.secondary != has_own)
    data = next((s.categories for each in plots for s in each.series if s.categories), None)
    return draws(work, "categories", data, cells)


def type_of(plot: Plot) -> str:
    """Name a plot's type as a chart menu does, such as `clustered column`."""
    grouping = plot.grouping
    if grouping == "clustered" and len(plot.series) > 1 and (plot.overlap or 0) > _MOST_OVERLAP:
        grouping = "overlapping"
    if grouping == "stacked" and plot.kind == "line" and len(plot.series) == 1:
        grouping = None  # it lies on nothing, and Calc marks any line over stacked columns so
    return " ".join(filter(None, ["interactive" * bool(plot.control), grouping, plot.kind]))


def is_painted(kind: str, series: Series, count: int) -> bool:
    """Whether a series, or else each of its `count` points, has the fill or line of its type."""
    is_line = kind in LINES
    paints = {point.index: point.line if is_line else point.fill for point in series.points}
    # A point's line is the stretch that leads to it, so the first has none.
    if paints and all(paints.get(n) not in {None, INVISIBLE} for n in range(is_line, count)):
        return True
    if is_line:
        return series.line.colour != INVISIBLE or (kind == "scatter" and series.marker is not None)
    return series.fill != INVISIBLE or series.line.colour not in {INVISIBLE, None}


def made_of(work: Work[Any], *types: str) -> Outcome:
    """Judge that the chart has one series of each of these types, and no others."""

    def tally(names: Sequence[str]) -> str:
        counts = sorted(Counter(names).items())
        return " and ".join(f"{number} {name} series" for name, number in counts)

    found = [type_of(plot) for plot in work.chart.plots for _ in plot.series]
    return Outcome(sorted(found) == sorted(types), tally(types), tally(found))


def plots(work: Work[Any], column: Column, kind: str = "", secondary: bool | None = None) -> Checks:
    """Judge that a column is drawn over column A, and where given, as what and on which axis."""
    series = work.series(column)
    plot = work.chart.plot_of(series)
    yield draws(work, column.name, series.values, column.cells)
    yield categories(work, series, work.column("A").cells)
    if kind:
        yield looks.option(f"{column.name} as", type_of(plot), kind)
    if not is_painted(plot.kind, series, column.cells.size):
        yield Outcome(0, f"{column.name} drawn", f"{column.name} invisible")
    if secondary is not None:
        yield on_axis(work, series, column.name, secondary=secondary)


def on_axis(work: Work[Any], series: Series, what: str, *, secondary: bool) -> Outcome:
    """Judge which value axis a series is drawn against."""
    names = ("primary axis", "secondary axis")
    found = work.chart.plot_of(series).secondary
    return looks.option(f"{what} on the", names[found], names[secondary])


def _find_run(book: Book, wanted: Sequence[Value], tolerance: float) -> Area | None:
    first, last = wanted[0], len(wanted) - 1
    for sheet in book.sheets:
        try:
            cells = book.cells(sheet)
        except BadEvidence:
            continue  # the task may not need it
        for (row, column), value in cells.items():
            if type(value) is not type(first) or not equal(value, first, tolerance):
                continue
            for down, across in ((last, 0), (0, last)):
                area = Area(sheet, row, column, row + down, column + across)
                if all_equal(list(map(cells.get, area.cells())), wanted, tolerance):
                    return area
    return None


def worked_out(book: Book, what: str, wanted: Sequence[Value], tolerance: float = 0) -> Outcome:
    """Judge that some values follow each other down a column or along a row, on any sheet."""
    area = _find_run(book, wanted, tolerance)
    observed = f"{what} in {area}" if area else f"no cells that hold {what}"
    return Outcome(area is not None, f"{what}: {listed(wanted)}", observed)
