"""What every spreadsheet offers, whatever its format: charts at once, and cells on demand."""

from __future__ import annotations

from abc import ABC, abstractmethod
from datetime import date, datetime, time, timedelta
from typing import Final

from msgspec import Struct

from deskcheck import Absent, limits
from deskcheck_excel_charts.readers import ranges
from deskcheck_excel_charts.readers.appearance import Appearance, Grid, Sizes
from deskcheck_excel_charts.readers.cells import Cells
from deskcheck_excel_charts.readers.model import (
    Box,
    Chart,
    Data,
    Shape,
    Sparkline,
    Text,
    TextBox,
    Value,
    Writer,
)
from deskcheck_excel_charts.readers.ranges import Area
from deskcheck_excel_charts.readers.stacking import Layer, stacked

SMALLEST_CM: Final = 1
"""A chart that is narrower or lower than this cannot be read, and counts as hidden."""

USUAL_GRID: Final = Grid(Sizes(usual=2.258), Sizes(usual=0.452))
"""In centimetres, that of a sheet in which nothing was resized."""

_DAY_ZERO: Final = {False: date(1899, 12, 30), True: date(1904, 1, 1)}


def serial(day: date, *, date1904: bool = False) -> float:
    """Return the number under which a spreadsheet keeps a day or a moment."""
    moment = (
        day.replace(tzinfo=None) if isinstance(day, datetime) else datetime.combine(day, time())
    )
    return (moment - datetime.combine(_DAY_ZERO[date1904], time())) / timedelta(1)


def shown(value: Value) -> str:
    """Write a value as a cell in the General format would."""
    return "" if value is None else f"{value:.11g}" if isinstance(value, float) else str(value)


def is_tiny(chart: Box) -> bool:
    """Whether a chart is too small to read."""
    return min(chart.width, chart.height) < SMALLEST_CM


class Contents(Struct, frozen=True, kw_only=True):
    """What `deskcheck view` shows of a file."""

    saved_by: Writer | None = None
    sheets: tuple[str, ...] = ()
    date1904: bool = False
    names: dict[str, str] = {}
    charts: tuple[Chart, ...]
    text_boxes: tuple[TextBox, ...] = ()
    sparklines: tuple[Sparkline, ...] = ()


class Book(ABC):
    """A spreadsheet.

    Attributes:
        sheets: The names of its sheets.
        charts: Its charts, sheet by sheet.
        text_boxes: Its text boxes, those inside charts included.
        saved_by: What it says of the program that saved it.
        date1904: Whether its dates count from 1904.
    """

    sheets: tuple[str, ...]
    charts: tuple[Chart, ...]
    text_boxes: tuple[TextBox, ...] = ()
    saved_by: Writer | None = None
    date1904: bool = False

    def __init__(self) -> None:
        self._cells: dict[str, Cells] = {}
        self._layers: dict[str, list[Layer]] = {}

    @abstractmethod
    def _read_cells(self, sheet: str) -> Cells:
        """Read a sheet that exists."""

    @abstractmethod
    def appearance(self, sheet: str) -> Appearance:
        """Return how a sheet that exists looks."""

    def contents(self) -> Contents:
        """Return all that there is to show, but for the cells."""
        return Contents(
            saved_by=self.saved_by,
            sheets=self.sheets,
            date1904=self.date1904,
            charts=self.charts,
            text_boxes=self.text_boxes,
        )

    def cells(self, sheet: str) -> Cells:
        """Return a sheet's cells, which are read the first time that they are wanted."""
        if sheet not in self.sheets:
            raise Absent(f"there is no sheet or table called {sheet!r}")
        if sheet not in self._cells:
            self._cells[sheet] = self._read_cells(sheet)
        return self._cells[sheet]

    def values(self, *areas: Area) -> list[Value]:
        """Return the values in some areas, row by row."""
        limits.RECORDS.of("cells").check(sum(area.size for area in areas), "a chart's range")
        return [value for a in areas for value in map(self.cells(a.sheet).get, a.cells())]

    def plotted(self, data: Data | None) -> list[Value]:
        """Return what a chart draws for some data: the cells as they are now, never its cache."""
        if data is None:
            return []
        return self.values(*ranges.parse(data.ref)) if data.ref else list(data.values)

    def wording(self, text: Text | None) -> str:
        """Return what a title or a name reads, looking in the cells if it is linked."""
        if text is None or text.ref is None:
            return text.text if text else ""
        return " ".join(filter(None, map(shown, self.values(*ranges.parse(text.ref)))))

    def number_format(self, area: Area) -> str:
        """Return the format code of an area's first cell."""
        return "General"

    def fill(self, cell: Area) -> str | None:
        """Return what a cell is filled with, if anything."""
        return None

    def corner(self, sheet: str, row: int, column: int) -> tuple[float, float]:
        """Return the top left corner of a cell, in centimetres."""
        return USUAL_GRID.corner(row, column)

    def shapes(self, sheet: str) -> tuple[Shape, ...]:
        """Return the shapes, pictures and text boxes that lie over a sheet's cells."""
        layers = self._layers.get(sheet, ())
        return tuple(shape for shape, content in layers if not isinstance(content, Chart))

    def hides(self, area: Area) -> bool:
        """Whether a row or column of an area is hidden."""
        return False

    def _stack(self, layers: dict[str, list[Layer]]) -> None:
        """Take the charts and text boxes from what lies on each sheet, from the lowest up."""
        self._layers = layers
        items = [item for each in layers.values() for item in stacked(each)]
        self.charts = tuple(item for item in items if isinstance(item, Chart))
        self.text_boxes = tuple(item for item in items if isinstance(item, TextBox))
