"""The values stored in a sheet.

A long, plain sheet goes through calamine, which is quick. It lays cells out in one dense block and
copies a shared string for each use, so a far cell or a long string could make it ask for gigabytes
and abort the process; and it does not say which cells hold formulas. Any other sheet is read cell
by cell.
"""

from __future__ import annotations

import io
import re
from contextlib import suppress
from datetime import datetime
from itertools import islice
from typing import Final, cast

from lxml.etree import _Element

from deskcheck import limits
from deskcheck.reading import parse_xml, parsing
from deskcheck_excel_charts.readers.book import serial
from deskcheck_excel_charts.readers.cells import Cells, DenseCells, Place
from deskcheck_excel_charts.readers.markup import Node, local_name, to_number
from deskcheck_excel_charts.readers.model import Value
from deskcheck_excel_charts.readers.ooxml.worksheet import Worksheet
from deskcheck_excel_charts.readers.ranges import Area, parse_block
from deskcheck_kit.archives import pack

_SHORT: Final = 6_000
"""In bytes. A shorter sheet is read sooner than calamine could be set going."""

# Apart, each of these starts with fixed text, which is much quicker to search for.
_NOT_PLAIN: Final = (
    # A cell that is not plainly a number or a string within A1:Z9999.
    re.compile(rb'<c(?! r="[A-Z]\d{1,4}+"(?: s="\d++")?+(?: t="(?:s|n|inlineStr)")?+/?>)[\s/>]'),
    re.compile(rb"<f[\s/>]"),  # a formula
    re.compile(rb":[cf][\s/>]"),  # either, with a prefix
)
_ESCAPE = re.compile("_x(?!D[89A-F])([0-9A-F]{4})_", re.IGNORECASE)
_STRING_END = re.compile(rb"</(\w+:)?si>")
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


def read_stored(sheet: Worksheet, *, date1904: bool) -> tuple[Cells, list[Area]]:
    """Return a sheet's values as they were saved, and the cells that each of its formulas fills."""
    sheet.check_size()
    xml, strings = sheet.xml, sheet.package.shared_strings
    copied = len(strings) * (xml.count(b't="s"') + 1)
    suits_calamine = len(xml) > _SHORT and copied <= limits.DOCUMENT_SIZE.most
    if suits_calamine and not any(pattern.search(xml) for pattern in _NOT_PLAIN):
        return _in_bulk(xml, strings), []
    return _one_by_one(sheet, strings, date1904=date1904)


def _in_bulk(xml: bytes, strings: bytes) -> Cells:
    """Give calamine just the sheet that was checked, with no styles, so dates stay numbers."""
    from python_calamine import CalamineWorkbook

    members: dict[str, str | bytes] = {**_ONE_SHEET, "xl/worksheets/s.xml": xml}
    if strings:  # without their count, for which it would set memory aside
        members["xl/sharedStrings.xml"] = _STRING_COUNTS.sub(b"", strings, count=2)
    package = io.BytesIO(pack(members, compress=False))
    with parsing("a worksheet"), CalamineWorkbook.from_filelike(package) as workbook:
        sheet = workbook.get_sheet_by_index(0, load_merged_cells=False)
        rows = sheet.to_python(skip_empty_area=False)
    # With no styles and no cell of the type `d`, it gives only floats, strings and booleans.
    return DenseCells(cast("list[list[Value]]", rows))


def _one_by_one(sheet: Worksheet, strings: bytes, *, date1904: bool) -> tuple[Cells, list[Area]]:
    cells, indexes, formulas = dict[Place, Value](), dict[Place, int](), list[Area]()
    for place, cell in sheet.stored():
        parts = {local_name(each): each for each in cell}
        kind, text = cell.get("t"), parts["v"].text or "" if "v" in parts else ""
        if kind != "s":
            cells[place] = _value(kind, text, parts.get("is"), date1904=date1904)
        elif (index := to_number(text)) is not None and 0 <= index < len(strings):
            indexes[place] = int(index)
        if (formula := parts.get("f")) is not None:
            is_array = formula.get("t") == "array"
            block = parse_block(sheet.name, formula.get("ref", "")) if is_array else None
            formulas.append(block or Area(sheet.name, *place, *place))
    filled = sum(area.size for area in formulas)
    limits.RECORDS.of("cells with formulas").check(filled, f"the sheet {sheet.name!r}")
    shared = _leading_strings(strings, max(indexes.values()) + 1) if indexes else []
    cells |= {place: shared[index] for place, index in indexes.items() if index < len(shared)}
    return {place: value for place, value in cells.items() if value not in {None, ""}}, formulas


def _leading_strings(xml: bytes, count: int) -> list[str]:
    """Read so many shared strings. The rest, which may be many, are other sheets'."""
    if end := next(islice(_STRING_END.finditer(xml), count - 1, None), None):
        xml = b"%s</%ssst>" % (xml[: end.end()], end[1] or b"")
    return [_string(each) for each in Node(parse_xml(xml)).children("si")] if xml else []


def _string(item: Node) -> str:
    return _unescaped("".join((part / "t" or part).text for part in item.children("t", "r")))


def _unescaped(text: str) -> str:
    """Read `_x000D_`, which is how Office writes a character that XML would not keep."""
    return _ESCAPE.sub(lambda code: chr(int(code[1], 16)), text)


def _value(kind: str | None, text: str, inline: _Element | None, *, date1904: bool) -> Value:
    match kind:
        case "inlineStr":
            return _string(Node(inline))
        case "str" | "e":
            return _unescaped(text)
        case "b":
            return text == "1"
        case "d":
            with suppress(ValueError):
                return serial(datetime.fromisoformat(text), date1904=date1904)
            return text
    return to_number(text)
