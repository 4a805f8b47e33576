"""The colours and fonts in a reply from the Sheets API, and how its cells look."""

from __future__ import annotations

from collections.abc import Iterable, Iterator, Sequence
from typing import Final

from deskcheck_excel_charts.readers.appearance import WHITE, Grid, Look, Sizes, Span
from deskcheck_excel_charts.readers.cells import Place
from deskcheck_excel_charts.readers.colours import to_hex
from deskcheck_excel_charts.readers.model import Font
from deskcheck_excel_charts.readers.sheets import schemas

_POINTS_PER_PIXEL: Final = 0.75
_USUAL_PATTERNS: Final = {
    "PERCENT": "0.00%",
    "NUMBER": "#,##0.00",
    "CURRENCY": "$#,##0.00",
    "DATE": "m/d/yyyy",
    "TIME": "h:mm",
    "DATE_TIME": "m/d/yyyy h:mm",
}


class Palette:
    """Reads colours, which may be those of the spreadsheet's theme."""

    def __init__(self, theme: schemas.SpreadsheetTheme) -> None:
        own = {pair.color_type: _hex(pair.color.rgb_color) for pair in theme.theme_colors}
        self._named = {"TEXT": "#000000", "BACKGROUND": WHITE, **own}

    def colour(self, style: schemas.ColorStyle, older: schemas.Color | None) -> str | None:
        """Return a colour that may be given both ways, of which the style takes precedence."""
        return _hex(style.rgb_color) or self._named.get(style.theme_color) or _hex(older)

    def font(self, text: schemas.TextFormat) -> Font:
        """Return the size and colour of some text."""
        colour = self.colour(text.foreground_color_style, text.foreground_color)
        return Font(size=text.font_size, colour=colour)

    def look(self, cell: schemas.CellFormat) -> Look:
        """Return how a cell looks."""
        font, number = self.font(cell.text_format), cell.number_format
        return Look(
            font.colour or self._named["TEXT"],
            self.colour(cell.background_color_style, cell.background_color) or WHITE,
            font.size,
            number.pattern or _USUAL_PATTERNS.get(number.type, "General"),
        )


def cells_of(sheet: schemas.Sheet) -> Iterator[tuple[Place, schemas.CellData]]:
    """Yield each cell that was sent, with its place."""
    for block in sheet.data:
        for row, line in enumerate(block.row_data, block.start_row + 1):
            for column, cell in enumerate(line.values, block.start_column + 1):
                yield (row, column), cell


def read_grid(sheet: schemas.Sheet) -> Grid:
    """Return the sizes of a sheet's columns and rows, in points."""
    widths = _sizes((block.start_column, block.column_metadata) for block in sheet.data)
    return Grid(widths, _sizes((block.start_row, block.row_metadata) for block in sheet.data))


def _sizes(blocks: Iterable[tuple[int, Sequence[schemas.DimensionProperties]]]) -> Sizes:
    spans = []
    for start, lines in blocks:
        for index, line in enumerate(lines, start + 1):
            pixels = 0 if line.hidden_by_user or line.hidden_by_filter else line.pixel_size
            if pixels is not None:
                spans.append(Span(index, index, pixels * _POINTS_PER_PIXEL))
    return Sizes(sorted(spans))


def _hex(colour: schemas.Color | None) -> str | None:
    return None if colour is None else to_hex((colour.red, colour.green, colour.blue))
