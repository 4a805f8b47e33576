"""A .numbers file."""

from __future__ import annotations

from typing import Final

from msgspec.structs import replace

from deskcheck import limits
from deskcheck.reading import Archive, parse_plist
from deskcheck_excel_charts.readers.appearance import Appearance
from deskcheck_excel_charts.readers.book import Book
from deskcheck_excel_charts.readers.cells import Cells
from deskcheck_excel_charts.readers.model import Chart, Writer
from deskcheck_excel_charts.readers.numbers.archives import Message, Objects, text_of
from deskcheck_excel_charts.readers.numbers.chart import read_chart
from deskcheck_excel_charts.readers.numbers.tables import Tables

_HISTORY: Final = "Metadata/BuildVersionHistory.plist"


class NumbersDocument(Book):
    """A Numbers document. Its `sheets` are its tables, since those are what hold cells."""

    def __init__(self, data: bytes) -> None:
        super().__init__()
        archive = Archive(data)  # which refuses a zip bomb, as numbers-parser does not
        self._objects = Objects(data)
        self._tables = Tables(self._objects)
        self.sheets = tuple(self._tables.by_name)
        charts: list[Chart] = []
        for key, drawable in self._objects.of_kind("ChartDrawableArchive").items():
            if (sheet := self._sheet_of(drawable)) is not None:
                chart = read_chart(self._objects, self._tables, drawable)
                charts.append(replace(chart, sheet=sheet, part=f"object {key}"))
        self.charts = tuple(charts)
        builds = parse_plist(archive.read(_HISTORY)) if _HISTORY in archive else None
        if isinstance(builds, list) and builds:
            self.saved_by = Writer("Numbers", str(builds[-1]))

    def appearance(self, sheet: str) -> Appearance:
        """Return how a table looks."""
        return self._tables.by_name[sheet].appearance()

    def _sheet_of(self, drawable: Message) -> str | None:
        """Return the name of the sheet that a chart is on, by itself or in groups."""
        for _ in range(limits.NESTING.most):
            if sheet := self._objects.follow(drawable.super.parent, "SheetArchive"):
                return text_of(sheet.name)
            if (drawable := self._objects.follow(drawable.super.parent, "GroupArchive")) is None:
                return None
        raise limits.NESTING.passed("the grouping of a chart")

    def _read_cells(self, sheet: str) -> Cells:
        return self._tables.by_name[sheet].cells()
