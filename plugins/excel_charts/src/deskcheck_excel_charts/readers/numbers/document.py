"""A .numbers file."""

from __future__ import annotations

import plistlib
import warnings
from datetime import datetime
from functools import cached_property
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any, Final

from msgspec.structs import replace
from numbers_parser import Document  # type: ignore[import-untyped]

from deskcheck import OverLimit
from deskcheck.reading import Archive, parsing
from deskcheck_excel_charts.readers.book import MAX_CELLS, MAX_CHARTS, Book, serial
from deskcheck_excel_charts.readers.cells import Cells
from deskcheck_excel_charts.readers.model import Value, Writer
from deskcheck_excel_charts.readers.numbers.archives import Objects
from deskcheck_excel_charts.readers.numbers.chart import read_chart
from deskcheck_excel_charts.readers.numbers.tables import Tables

_HISTORY: Final = "Metadata/BuildVersionHistory.plist"


class NumbersDocument(Book):
    """A Numbers document. Its `sheets` are its tables, since those are what hold cells."""

    def __init__(self, data: bytes) -> None:
        super().__init__()
        self._data = data
        archive = Archive(data)
        self._objects = objects = Objects(archive)
        self._tables = Tables(objects)
        self.sheets = tuple(self._tables.by_name)
        drawables = list(objects.of_kind("ChartDrawableArchive"))
        if len(drawables) > MAX_CHARTS:
            raise OverLimit(f"it has more than {MAX_CHARTS} charts")
        self.charts = tuple(
            replace(read_chart(objects, self._tables, each), sheet=sheet, part=f"object {key}")
            for key, each in drawables
            if (sheet := self._sheet_of(each)) is not None
        )
        if _HISTORY in archive:
            with parsing("a list of builds"):
                self.saved_by = Writer("Numbers", str(plistlib.loads(archive.read(_HISTORY))[-1]))

    def _sheet_of(self, drawable: Any) -> str | None:
        """Return the name of the sheet that a chart is on, by itself or in groups."""
        for _ in range(32):
            if sheet := self._objects.follow(drawable.super.parent, "SheetArchive"):
                return str(sheet.name)
            if (drawable := self._objects.follow(drawable.super.parent, "GroupArchive")) is None:
                break
        return None

    @cached_property
    def _document(self) -> Any:
        models = (model for _, model in self._objects.of_kind("TableModelArchive"))
        if sum(each.number_of_rows * each.number_of_columns for each in models) > MAX_CELLS // 10:
            raise OverLimit(f"its tables have more than {MAX_CELLS // 10:,} cells")
        with TemporaryDirectory(prefix="deskcheck-") as folder:
            path = Path(folder, "copy.numbers")
            path.write_bytes(self._data)
            with parsing("a Numbers document"), warnings.catch_warnings(action="ignore"):
                return Document(path)  # it warns of each version of Numbers that is new to it

    def _read_cells(self, sheet: str) -> Cells:
        table, document = self._tables.by_name[sheet], self._document
        with parsing("a Numbers table"):
            rows = document.sheets[table.sheet].tables[table.name].rows(values_only=True)
        return {
            (row, column): _plain(value)
            for row, values in enumerate(rows, 1)
            for column, value in enumerate(values, 1)
            if value not in {None, ""}
        }


def _plain(value: object) -> Value:
    if isinstance(value, datetime):
        return serial(value)
    if isinstance(value, int | float):
        return value if isinstance(value, bool) else float(value)
    return str(value)
