"""From a file's bytes to one model of its charts. Nothing here knows a task.

Each function imports its format's libraries when it is called.
"""

from __future__ import annotations

from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from deskcheck_excel_charts.readers.book import Book
    from deskcheck_excel_charts.readers.model import Chart
    from deskcheck_excel_charts.readers.ooxml.workbook import Workbook


def read_xlsx(data: bytes) -> Workbook:
    """Read an Excel workbook."""
    from deskcheck_excel_charts.readers.ooxml.workbook import Workbook

    return Workbook(data)


def read_chart_parts(data: bytes) -> tuple[Chart, ...]:
    """Read the charts of an Office file that has no sheets: a chart template, or a deck."""
    from deskcheck_excel_charts.readers.ooxml.drawing import read_loose_charts

    return read_loose_charts(data)


def read_numbers(data: bytes) -> Book:
    """Read a Numbers document. Each of its tables counts as a sheet."""
    from deskcheck_excel_charts.readers.numbers.document import NumbersDocument

    return NumbersDocument(data)


def read_xlsx_in_calc(data: bytes) -> Workbook:
    """Read an Excel workbook as LibreOffice Calc shows it."""
    from deskcheck_excel_charts.readers.ooxml.workbook import Workbook

    return Workbook(data, in_calc=True)


def read_ods(data: bytes) -> Book:
    """Read an OpenDocument spreadsheet."""
    from deskcheck_excel_charts.readers.ods.document import OpenDocument

    return OpenDocument(data)


def read_sheets_reply(data: bytes) -> Book:
    """Read what the Sheets API answers to `spreadsheets.get`."""
    from deskcheck_excel_charts.readers.sheets.reply import GoogleSheet

    return GoogleSheet(data)
