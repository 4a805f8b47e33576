"""The part of a workbook that a calculation needs, in a form that formualizer takes.

formualizer refuses a whole workbook over one part or formula that it does not understand, even if
Excel does understand it and nothing that is asked depends on it.
"""

from __future__ import annotations

import html
import re
from collections.abc import Collection, Iterable, Iterator
from typing import Final

from deskcheck_excel_charts.readers.ooxml.package import Package
from deskcheck_excel_charts.readers.ooxml.worksheet import Worksheet
from deskcheck_excel_charts.readers.ranges import letters, parse_block
from deskcheck_kit.archives import pack

_NO_CELLS: Final = (
    b'<worksheet xmlns="http://schemas.openxmlformats.org/spreadsheetml/2006/main">'
    b"<sheetData/></worksheet>"
)
_FORMULA = re.compile(r"(<(?:\w+:)?f(?:\s[^<>]*)?>)([^<]+)(</[\w:]+>)")
_STRING_OR_BLOCK = re.compile(
    r"""(["']).*?\1|(?<![\w.$])(?P<block>\$?[A-Z]{1,3}\$?\d+:\$?[A-Z]{1,3}\$?\d+)(?![\w(])"""
)
_OTHER_WORKBOOK = re.compile(r"(?<![\w\[\]])\[\d+\]")
_NEWER_ERROR = re.compile(r">#(?!NULL|DIV|VALUE|REF|NAME|NUM)[A-Z_]+[!?]?(?=</(?:\w+:)?v>)")


def excerpt(package: Package, sheets: Collection[Worksheet], references: Iterable[str]) -> bytes:
    """Return a workbook whose sheets are empty, but for those that some references lead to."""
    members = {sheet.part: _NO_CELLS for sheet in sheets}
    for sheet in _needed(package, sheets, " ".join(references)):
        xml = _NEWER_ERROR.sub(">#VALUE!", sheet.xml.decode(errors="replace"))
        members[sheet.part] = _FORMULA.sub(_simplified, xml).encode()
    others = (part for part in package if part.endswith((".xml", ".rels")) and part not in members)
    return pack(members | {part: package.as_utf8(part) for part in others}, compress=False)


def _needed(package: Package, sheets: Iterable[Worksheet], start: str) -> Iterator[Worksheet]:
    """Yield each sheet that some text refers to, directly or through names and other sheets."""
    names = (package.root / "definedNames").children()
    meanings = {(each.get("name") or "").casefold(): each.text for each in names}
    unread, pending = list(sheets), [start]
    while pending:
        text = pending.pop().replace("''", "'").casefold()
        pending += [meanings.pop(name) for name in list(meanings) if name in text]
        for sheet in list(unread):
            is_named = any(sheet.name.casefold() + end in text for end in ("!", "'!", ":"))
            if is_named or ("[" in text and sheet.tables):
                unread.remove(sheet)
                sheet.check_size()
                formulas = _FORMULA.finditer(sheet.xml.decode(errors="replace"))
                pending.append(html.unescape(" ".join(each[2] for each in formulas)))
                yield sheet


def _simplified(formula: re.Match[str]) -> str:
    """Write `B9:A1` as `A1:B9`. Drop a link to another workbook, so its saved result stands."""
    if _OTHER_WORKBOOK.search(formula[2]):
        return ""
    return formula[1] + _STRING_OR_BLOCK.sub(_top_left_first, formula[2]) + formula[3]


def _top_left_first(token: re.Match[str]) -> str:
    if not (area := parse_block("", token["block"] or "")):
        return token[0]
    upright = f"{letters(area.left)}{area.top}:{letters(area.right)}{area.bottom}"
    return token[0] if upright == token[0].replace("$", "") else upright
