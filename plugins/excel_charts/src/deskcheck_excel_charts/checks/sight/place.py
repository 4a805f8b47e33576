"""Whether a chart is where a person would see it, and large enough."""

from __future__ import annotations

from collections.abc import Iterator
from typing import Final

from deskcheck_excel_charts.checks.sight.view import MOST_COVERED, View, why_covered
from deskcheck_excel_charts.readers.book import SMALLEST_CM
from deskcheck_excel_charts.readers.model import NOWHERE, Box, Shape

_FURTHEST_CM: Final = 55
"""How far past the last cell that is used a thing may begin: some 100 rows, or 30 columns."""
SMALLEST_PLOT_CM: Final = (2, 1)
_SMALLEST_PLOT_SHARE: Final = 0.05


def why_out_of_sight(view: View) -> str | None:
    """Say why a chart as a whole is not seen."""
    chart, box = view.chart, view.chart.box
    if chart.hidden and box != NOWHERE and (side := min(box.width, box.height)) < SMALLEST_CM:
        return f"{_size(box)}, too small to read" if side > 0 else "in hidden rows or columns"
    if chart.hidden:
        return "hidden, or on a hidden sheet"
    return why_covered(view.plot_box, chart.above, MOST_COVERED) or _why_far(view)


def squeezed(view: View) -> Iterator[str]:
    """Say if the plots have no room."""
    box, plot = view.chart.box, view.plot_box
    width, height = SMALLEST_PLOT_CM
    is_speck = plot.width * plot.height < _SMALLEST_PLOT_SHARE * box.width * box.height
    if box != NOWHERE and (plot.width < width or plot.height < height or is_speck):
        yield f"the plot is squeezed to about {_size(plot)}, in a chart of {_size(box)}"
    if (key := view.chart.legend) and key.box and key.font and key.font.fill:
        legend = Shape("the legend", box.part(key.box), key.font.fill)
        if why := why_covered(plot, [legend], MOST_COVERED):
            yield f"the plot is {why}"


def _why_far(view: View) -> str | None:
    book, sheet, box = view.book, view.chart.sheet, view.chart.box
    if max(box.x, box.y) <= _FURTHEST_CM:
        return None
    used = list(book.cells(sheet)) if sheet in book.sheets else []
    row, column = map(max, zip((0, 0), *used, strict=True))
    right, bottom = book.corner(sheet, row + 1, column + 1)
    gap, way = max((box.x - right, "right of"), (box.y - bottom, "below"))
    return f"far out of sight, {gap:,.0f} cm {way} anything else" if gap > _FURTHEST_CM else None


def _size(box: Box) -> str:
    return f"{box.width:.1f} by {box.height:.1f} cm"
