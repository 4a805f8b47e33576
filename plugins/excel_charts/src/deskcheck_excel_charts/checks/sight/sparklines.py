"""Whether a sparkline shows its data."""

from __future__ import annotations

from collections.abc import Iterator
from typing import Final

from deskcheck_excel_charts.checks.sight import scales
from deskcheck_excel_charts.checks.sight.paint import flaw, laid, why_unseen
from deskcheck_excel_charts.checks.sight.view import cell_ground, why_covered
from deskcheck_excel_charts.readers.appearance import WHITE
from deskcheck_excel_charts.readers.book import Book
from deskcheck_excel_charts.readers.model import Sparkline, areas_of
from deskcheck_excel_charts.readers.ranges import parse_block

_SMALLEST_CM: Final = (0.5, 0.2)


def flaws(book: Book, sparkline: Sparkline) -> Iterator[str]:
    """Say what keeps a sparkline from being seen."""
    box, (width, height) = sparkline.box, _SMALLEST_CM
    if sparkline.hidden or not (box.width and box.height):
        yield f"its {'sheet' if sparkline.hidden else 'row or column'} is hidden"
    elif box.width < width or box.height < height:
        yield f"its cell is {box.width:.2f} by {box.height:.2f} cm, too small to read"
    yield flaw("it is", why_covered(box, sparkline.above))
    areas = [area for area in areas_of(sparkline.values) if area.sheet in book.sheets]
    if not sparkline.draws_hidden_cells and any(map(book.hides, areas)):
        yield "some of its cells are hidden, and so not drawn"
    if cell := parse_block(sparkline.sheet, sparkline.cell):
        ground = cell_ground(book, cell)
        yield flaw("it", why_unseen(ground, sparkline.colour))
        yield flaw("its high point", why_unseen(ground, sparkline.high))
        yield flaw("its low point", why_unseen(ground, sparkline.low))
        yield flaw("a negative point", why_unseen(ground, sparkline.negative))
        if sparkline.axis:
            yield flaw("its axis", why_unseen(ground, sparkline.axis_colour))
    if sparkline.kind == "win/loss":
        wins, losses = sparkline.colour, sparkline.negative
        if wins and losses and why_unseen(laid(wins, (WHITE,)), losses):
            yield "its wins have the colour of its losses"
    else:
        numbers = scales.numeric(book.values(*areas))
        yield from scales.cropped("its axis", numbers, sparkline)
        yield from scales.flattened("its axis", numbers, sparkline)
