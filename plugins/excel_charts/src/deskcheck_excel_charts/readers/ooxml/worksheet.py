"""The values stored in a sheet.

Most sheets go through calamine, which is quick. It lays cells out in one dense block, so a
single far cell makes it ask for gigabytes and abort the process; and it does not say which cells
hold formulas. A sheet that has either is read cell by cell.
"""

from __future__ import annotations

import io
import re
import zipfile
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from datetime import datetime
from typing import Final, NamedTuple, cast

from python_calamine import CalamineWorkbook

from deskcheck import Malformed, OverLimit
from deskcheck.reading import parse_xml, parsing
from deskcheck_excel_charts.readers.book import MAX_CELLS, serial
from deskcheck_excel_charts.readers.cells import Cells, DenseCells
from deskcheck_excel_charts.readers.markup import Node, to_number
from deskcheck_excel_charts.readers.model import Value
from deskcheck_excel_charts.readers.ranges import Area, parse_block

# Apart, each of these starts with fixed text, which is much quicker to search for.
_NOT_PLAIN: Final = (
    # A cell that is not plainly a number or a string within A1:Z99999.
    re.compile(rb'<c(?! r="[A-Z]\d{1,5}+"(?: s="\d++")?+(?: t="(?:s|n|inlineStr)")?+/?>)[\s/>]'),
    re.compile(rb"<f[\s/>]"),  # a formula
    re.compile(rb":[cf][\s/>]"),  # either, with a prefix
)
_STRING_COUNTS = re.compile(rb"""\s(?:uniqueCount|count)\s*=\s*["'][^"']*["']""")
_RELATIONSHIPS: Final = "http://schemas.openxmlformats.org/officeDocument/2006/relationships"
_ONE_SHEET: Final = {
    "_rels/.rels": '<Relationships><Relationship Id="w" Target="xl/workbook.xml" '
    f'Type="{_RELATIONSHIPS}/officeDocument"/></Relationships>',
    "xl/workbook.xml": f'<workbook xmlns:r="{_RELATIONSHIPS}"><sheets>'
    '<sheet name="S" sheetId="1" r:id="s"/></sheets></workbook>',
    "xl/_rels/workbook.xml.rels": '<Relationships><Relationship Id="s" '
    f'Target="worksheets/s.xml" Type="{_RELATIONSHIPS}/worksheet"/></Relationships>',
}


class Stored(NamedTuple):
    """A sheet as it was saved.

    Attributes:
        cells: Its values, with the results that were saved for formulas.
        formulas: The cells that each formula fills: its own, or those of its array.
    """

    cells: Cells
    formulas: tuple[Area, ...] = ()


@contextmanager
def in_rust(kind: str) -> Iterator[None]:
    """Like `parsing`, for a library whose panics arrive as a `BaseException`."""
    try:
        with parsing(kind):
            yield
    except BaseException as error:
        if type(error).__name__ == "PanicException":
            raise Malformed(f"not readable as {kind} ({error})") from error
        raise


def read_stored(sheet: str, xml: bytes, strings: Callable[[], bytes], *, date1904: bool) -> Stored:
    """Read a worksheet part, given a way to get the workbook's shared strings."""
    if any(pattern.search(xml) for pattern in _NOT_PLAIN):
        return _one_by_one(sheet, Node(parse_xml(xml)), strings(), date1904=date1904)
    return Stored(_in_bulk(xml, strings()))


def _in_bulk(xml: bytes, strings: bytes) -> Cells:
    """Give calamine just the sheet that was checked, with no styles, so dates stay numbers."""
    package = io.BytesIO()
    with zipfile.ZipFile(package, "w") as archive:
        for name, content in _ONE_SHEET.items():
            archive.writestr(name, content)
        archive.writestr("xl/worksheets/s.xml", xml)
        if strings:  # without their count, for which it would set memory aside
            archive.writestr("xl/sharedStrings.xml", _STRING_COUNTS.sub(b"", strings, count=2))
    package.seek(0)
    with in_rust("a worksheet"), CalamineWorkbook.from_filelike(package) as workbook:
        rows = workbook.get_sheet_by_index(0).to_python(skip_empty_area=False)
    # With no styles and no cell of the type `d`, it gives only floats, strings and booleans.
    return DenseCells(cast("list[list[Value]]", rows))


def _one_by_one(sheet: str, root: Node, strings: bytes, *, date1904: bool) -> Stored:
    shared = [_string(each) for each in Node(parse_xml(strings)).children("si")] if strings else []
    cells, formulas = dict[tuple[int, int], Value](), []
    for row, column, cell in positioned(root):
        if (value := _value(cell, shared, date1904)) is not None and value != "":
            cells[row, column] = value
        if formula := cell / "f":
            is_array = formula.get("t") == "array"
            block = parse_block(sheet, formula.get("ref") or "") if is_array else None
            formulas.append(block or Area(sheet, row, column, row, column))
    if sum(area.size for area in formulas) > MAX_CELLS:
        raise OverLimit(f"the formulas of {sheet!r} fill more than {MAX_CELLS:,} cells")
    return Stored(cells, tuple(formulas))


def positioned(root: Node) -> Iterator[tuple[int, int, Node]]:
    """Yield each cell with its row and column. One that names no place follows the last."""
    row = 0
    for line in (root / "sheetData").children("row"):
        row, column = line.integer("r", default=row + 1), 0
        for cell in line.children("c"):
            place = parse_block("", cell.get("r") or "")
            column = place.left if place else column + 1
            yield place.top if place else row, column, cell


def _string(item: Node) -> str:
    return "".join((part / "t" or part).text for part in item.children("t", "r"))


def _value(cell: Node, shared: list[str], date1904: bool) -> Value:
    text = (cell / "v").text
    match cell.get("t"):
        case "s":
            index = to_number(text)
            return shared[int(index)] if index is not None and 0 <= index < len(shared) else None
        case "inlineStr":
            return _string(cell / "is")
        case "str" | "e":
            return text
        case "b":
            return text == "1"
        case "d":
            with parsing("a date"):
                return serial(datetime.fromisoformat(text), date1904=date1904)
    return to_number(text)
