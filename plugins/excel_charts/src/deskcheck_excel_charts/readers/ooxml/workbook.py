"""An .xlsx file. Opening one reads its charts, and leaves sheets that have none packed."""

from __future__ import annotations

from functools import cached_property
from typing import TYPE_CHECKING, Final

from msgspec.structs import replace

from deskcheck import Absent, Malformed
from deskcheck_excel_charts.readers.appearance import Appearance
from deskcheck_excel_charts.readers.book import Book, Contents
from deskcheck_excel_charts.readers.cells import Cells
from deskcheck_excel_charts.readers.markup import to_number
from deskcheck_excel_charts.readers.model import Data, Sparkline, Value
from deskcheck_excel_charts.readers.ooxml.drawing import read_layers
from deskcheck_excel_charts.readers.ooxml.package import Package
from deskcheck_excel_charts.readers.ooxml.sparklines import read_sparklines
from deskcheck_excel_charts.readers.ooxml.styles import CellStyles
from deskcheck_excel_charts.readers.ooxml.values import read_stored
from deskcheck_excel_charts.readers.ooxml.worksheet import EMU_PER_CM, Worksheet
from deskcheck_excel_charts.readers.ranges import Area, parse_block

if TYPE_CHECKING:
    from deskcheck_excel_charts.readers.formulas.calculator import Calculator

_EXCEL: Final = ("Microsoft Excel", "Microsoft Macintosh Excel", "Microsoft Excel Online")
_EXCEL_2010: Final = 14


class Workbook(Book):
    """An Excel workbook.

    Attributes:
        names: Its defined names.
    """

    def __init__(self, data: bytes, *, in_calc: bool = False) -> None:
        super().__init__()
        self._package = package = Package(data, in_calc=in_calc)
        if package.root.name != "workbook":
            raise Malformed("it is an Office file, but no workbook")
        self.names = package.names
        self.date1904 = (package.root / "workbookPr").flag("date1904")
        self.saved_by = package.saved_by
        self._sheets: dict[str, Worksheet] = {}
        for tab in (package.root / "sheets").children("sheet"):
            if link := package.links(package.main).get(tab.get("id") or ""):
                name, hidden = tab.get("name") or "", tab.get("state") not in {None, "visible"}
                self._sheets[name] = Worksheet(package, name, link.part, hidden)
        self.sheets = tuple(self._sheets)
        self._stack({name: list(read_layers(sheet)) for name, sheet in self._sheets.items()})

    @property
    def excel_version(self) -> float | None:
        """The version of Excel that saved it, unless its marks are a library's.

        XlsxWriter and PhpSpreadsheet copy all the marks of Excel 2007, so those count as theirs.
        """
        if self.saved_by is None or self.saved_by.program not in _EXCEL:
            return None
        version = to_number(self.saved_by.version) or 0
        is_marked = (self._package.root / "fileVersion").get("appName") == "xl"
        return version if is_marked and version >= _EXCEL_2010 else None

    @cached_property
    def sparklines(self) -> tuple[Sparkline, ...]:
        """Its sparklines."""
        sheets = self._sheets.values()
        return tuple(each for s in sheets for each in read_sparklines(s, self._layers[s.name]))

    def contents(self) -> Contents:
        """Return all that there is to show, but for the cells."""
        return replace(super().contents(), names=self.names.defined, sparklines=self.sparklines)

    def corner(self, sheet: str, row: int, column: int) -> tuple[float, float]:
        """Return the top left corner of a cell, in centimetres."""
        x, y = self._sheet(sheet).grid.corner(row, column)
        return x / EMU_PER_CM, y / EMU_PER_CM

    def appearance(self, sheet: str) -> Appearance:
        """Return how a sheet looks."""
        return self._styles.appearance(self._sheets[sheet])

    def hides(self, area: Area) -> bool:
        """Whether a row or column of an area is hidden."""
        return self._sheet(area.sheet).grid.hides(area)

    def plotted(self, data: Data | None) -> list[Value]:
        """Return what a chart draws for some data, working out a name that is a formula."""
        if data is None or data.ref or not data.name:
            return super().plotted(data)
        return self.calculator.evaluate([data.name], self.table_columns, {})[0]

    @cached_property
    def calculator(self) -> Calculator:
        """Works out its formulas."""
        from deskcheck_excel_charts.readers.formulas.calculator import Calculator

        return Calculator(self._package, self._sheets.values())

    @cached_property
    def table_columns(self) -> dict[str, Area]:
        """The cells that each `table` and `table[column]` stands for, in lower case."""
        found = {}
        for sheet in self._sheets.values():
            for table in sheet.tables:
                if whole := parse_block(sheet.name, table.get("ref") or ""):
                    name = (table.get("displayName") or "").casefold()
                    top = whole.top + table.integer("headerRowCount", default=1)
                    found[name] = found[f"{name}[]"] = body = replace(whole, top=top)
                    for left, column in enumerate((table / "tableColumns").children(), body.left):
                        key = f"{name}[{column.get('name')}]".casefold()
                        found[key] = replace(body, left=left, right=left)
        return found

    def number_format(self, area: Area) -> str:
        """Return the format code of an area's first cell."""
        return self._styles.number_format(self._sheet(area.sheet).style(area.top, area.left))

    def fill(self, cell: Area) -> str | None:
        """Return what a cell is filled with, if anything."""
        if not self._styles.has_fills or cell.sheet not in self.sheets:
            return None
        return self._styles.fill(self._sheets[cell.sheet].style(cell.top, cell.left))

    def _sheet(self, name: str) -> Worksheet:
        if name not in self._sheets:
            raise Absent(f"there is no sheet called {name!r}")
        return self._sheets[name]

    @cached_property
    def _styles(self) -> CellStyles:
        return CellStyles(self._package)

    def _read_cells(self, sheet: str) -> Cells:
        """Read what a person would see on opening the file, so after any recalculation."""
        cells, formulas = read_stored(self._sheets[sheet], date1904=self.date1904)
        are_results_excels = (  # a library saves none, or zeros
            self.excel_version is not None
            and not (self._package.root / "calcPr").flag("fullCalcOnLoad")
            and any((area.top, area.left) in cells for area in formulas)
        )
        if are_results_excels or not formulas:
            return cells
        return {**cells, **self.calculator.results(sheet, formulas)}
