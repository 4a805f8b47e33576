"""Word documents (ECMA-376, part 1, chapter 17). Seen from Writer 7.4 and python-docx."""

from __future__ import annotations

import posixpath
import re
from collections.abc import Iterator

from lxml.etree import _Element
from msgspec.structs import replace

from deskcheck import Malformed
from deskcheck_writer.readers import equations
from deskcheck_writer.readers.chunks import chunk_lines
from deskcheck_writer.readers.docx_styles import (
    Styles,
    TableStyle,
    W,
    applied,
    colour,
    is_on,
    shades,
    value,
)
from deskcheck_writer.readers.looks import PAPER, PATTERN, Look, Piece, Setting, joined
from deskcheck_writer.readers.model import Document, Place, Table
from deskcheck_writer.readers.package import Package
from deskcheck_writer.readers.symbols import as_drawn

_FALLBACK = "{http://schemas.openxmlformats.org/markup-compatibility/2006}Fallback"
_EQUATION = "{http://schemas.openxmlformats.org/officeDocument/2006/math}oMath"
_ID = "{http://schemas.openxmlformats.org/officeDocument/2006/relationships}id"

_PLACES: dict[str, Place] = {
    "header": "header",
    "footer": "footer",
    "footnotes": "note",
    "endnotes": "note",
}
_CHARACTERS = {
    f"{W}tab": "\t",
    f"{W}ptab": "\t",
    f"{W}br": "\n",
    f"{W}cr": "\n",
    f"{W}noBreakHyphen": "\u2011",
}
_DRAWINGS = {f"{W}drawing", f"{W}pict", f"{W}object"}
_IN_A_RUN = (f"{W}t", f"{W}sym", f"{W}fldChar", f"{W}rubyBase", *_CHARACTERS, *_DRAWINGS)
_UNSEEN = {f"{W}del", f"{W}moveFrom", f"{W}pPr", f"{W}rPr", f"{W}sdtPr", f"{W}rt", _FALLBACK}


def read_package(package: Package) -> Document:
    """Read a .docx file."""
    return _Walk(package, Document()).read()


def _related(package: Package, part: str) -> Iterator[tuple[str, str, str]]:
    """Yield the id, kind and name of each part that one refers to, or that the package does."""
    folder, name = posixpath.split(part)
    listing = posixpath.join(folder, "_rels", f"{name}.rels")
    for each in package.xml(listing) if listing in package else ():
        target = posixpath.normpath(posixpath.join("/", folder, each.get("Target", "")))
        if target[1:] in package:
            yield each.get("Id", ""), each.get("Type", "").rpartition("/")[2], target[1:]


class _Walk:
    """Gathers what a package shows into a document, in reading order."""

    def __init__(self, package: Package, found: Document) -> None:
        main = next((n for _, kind, n in _related(package, "") if kind == "officeDocument"), None)
        if main is None or (body := package.xml(main).find(f"{W}body")) is None:
            raise Malformed("it is not a text document")
        self._package, self._found, self._body = package, found, body
        self._related = list(_related(package, main))
        self._styles = Styles(self._part("styles"))
        self._in_code: list[bool] = []  # for each open field, whether its result is yet to start

    def read(self, setting: Setting | None = None) -> Document:
        """Add the body, and then the headers, footers and notes."""
        options = self._part("settings")
        page = self._body.find(f"../{W}background")
        is_tinted = page is not None and is_on(options, "displayBackgroundShape")
        ground = colour(page.get(f"{W}color")) if page is not None and is_tinted else None
        setting = setting or Setting("body", ground or PAPER)
        setting = replace(setting, look=self._styles.default)
        self._blocks(self._body, setting)
        idle = set(_idle_margins(self._body, options))
        for part_id, kind, name in self._related:
            if kind in _PLACES and part_id not in idle:
                self._in_code.clear()
                self._blocks(self._package.xml(name), replace(setting, place=_PLACES[kind]))
        changes = self._body.iter(f"{W}ins", f"{W}del", f"{W}moveFrom", f"{W}moveTo")
        self._found.pending_changes += len(list(changes))
        return self._found

    def _part(self, wanted: str) -> _Element:
        """Return the part of a kind, or for want of one an element that sets nothing."""
        name = next((name for _, kind, name in self._related if kind == wanted), None)
        return self._package.xml(name) if name else self._body.makeelement("absent")

    def _blocks(self, parent: _Element, setting: Setting) -> None:
        carried: list[Piece] = []
        for element in _within(parent, f"{W}p", f"{W}tbl", f"{W}altChunk"):
            if element.tag == f"{W}tbl":
                self._found.tables.append(Table(tuple(self._rows(element, setting))))
            elif element.tag == f"{W}altChunk":
                self._chunk(element, setting)
            else:
                style, base, heading = self._styles.paragraph(element, setting.look)
                position = len(self._found.paragraphs)  # ahead of any frames that it holds
                carried += self._pieces(element, applied([element], base), setting)
                # A deleted paragraph mark joins its text to the next paragraph's.
                if not _is_removed(element, f"{W}pPr/{W}rPr") or element.getnext() is None:
                    paragraph = joined(carried, style, base, heading, setting)
                    self._found.paragraphs.insert(position, paragraph)
                    carried = []

    def _chunk(self, chunk: _Element, setting: Setting) -> None:
        """Add a file that Word merges in as it opens the document."""
        name = next((name for part_id, _, name in self._related if part_id == chunk.get(_ID)), "")
        data = self._package.read(name) if name else b""
        if data.startswith(b"PK"):
            _Walk(Package(data), self._found).read(setting)
            return
        for line in chunk_lines(name, data):
            paragraph = joined([(line, setting.look)], "Normal", setting.look, None, setting)
            self._found.paragraphs.append(paragraph)

    def _pieces(self, parent: _Element, outer: Look, setting: Setting) -> Iterator[Piece]:
        for run in _within(parent, f"{W}r", _EQUATION):
            if run.tag == _EQUATION:
                yield equations.spelt(run), outer
                continue
            look = applied([*self._styles.chain(value(run, "rPr", "rStyle")), run], outer)
            for element in _within(run, *_IN_A_RUN):
                if element.tag == f"{W}fldChar":
                    yield self._field(element), look
                elif any(self._in_code):
                    continue
                elif element.tag == f"{W}rubyBase":
                    yield from self._pieces(element, outer, setting)
                elif element.tag in _DRAWINGS:
                    self._found.drawings += 1
                    ground = _fill(element) or setting.ground
                    self._blocks(element, Setting("frame", ground, self._styles.default))
                else:
                    yield _text(element), look

    def _field(self, mark: _Element) -> str:
        """Follow a field's start, result or end. Return what it shows, if it is a form's."""
        kind, is_seen = mark.get(f"{W}fldCharType"), not any(self._in_code)
        if kind == "begin":
            self._in_code.append(True)
            return _answer(mark) if is_seen else ""
        self._in_code[-1:] = [False] if kind == "separate" else []
        return ""

    def _rows(self, table: _Element, setting: Setting) -> Iterator[tuple[str, ...]]:
        style = TableStyle(table, self._styles)
        rows = [row for row in _within(table, f"{W}tr") if not _is_removed(row, f"{W}trPr")]
        for down, row in enumerate(rows):
            cells = list(_within(row, f"{W}tc"))
            yield tuple(
                self._cell(cell, style.holders(down, len(rows), across, len(cells)), setting)
                for across, cell in enumerate(cells)
            )

    def _cell(self, cell: _Element, holders: list[_Element], outer: Setting) -> str:
        fills = [None, *(s for each in (*holders, cell) for s in shades(each, "tblPr", "tcPr"))]
        look, first = applied(holders, self._styles.default), len(self._found.paragraphs)
        self._blocks(cell, Setting("table", fills[-1] or outer.ground, look))
        return self._found.text_from(first)


def _within(parent: _Element, *tags: str) -> Iterator[_Element]:
    """Yield the nearest such elements that are shown, through any wrappers."""
    for element in parent:
        if element.tag in tags:
            yield element
        elif element.tag not in _UNSEEN and "eparator" not in element.get(f"{W}type", ""):
            yield from _within(element, *tags)


def _is_removed(element: _Element, properties: str) -> bool:
    return any(element.find(f"{properties}/{W}{how}") is not None for how in ("del", "moveFrom"))


def _text(element: _Element) -> str:
    if element.tag != f"{W}sym":
        return _CHARACTERS.get(str(element.tag), element.text or "")
    code = re.fullmatch("(?![Dd][89A-Fa-f]..)[0-9A-Fa-f]{2,4}", element.get(f"{W}char", ""))
    return as_drawn(chr(int(code[0], 16)), element.get(f"{W}font", "").lower()) if code else ""


def _answer(mark: _Element) -> str:
    """Return what a check box or a drop-down list shows, since neither stores it as text."""
    if (box := mark.find(f"{W}ffData/{W}checkBox")) is not None:
        is_ticked = is_on(box, "checked" if value(box, "checked") else "default")
        return "\u2612" if is_ticked else "\u2610"
    if (menu := mark.find(f"{W}ffData/{W}ddList")) is None:
        return ""
    entries = {str(n): e.get(f"{W}val", "") for n, e in enumerate(menu.iterfind(f"{W}listEntry"))}
    return entries.get(value(menu, "result") or value(menu, "default") or "0", "")


def _fill(drawing: _Element) -> str | None:
    """Return what a text box is filled with, or None if what is behind it shows through."""
    if (shape := drawing.find(".//{*}spPr")) is not None:
        if (solid := shape.find("{*}solidFill/{*}srgbClr")) is not None and not len(solid):
            return colour(solid.get("val"))
        return PATTERN if shape.find("{*}noFill") is None else None
    if (shape := drawing.find(".//{*}textbox/..")) is None or shape.get("filled") in {"f", "false"}:
        return None
    return colour(shape.get("fillcolor", PAPER)) or PATTERN


def _idle_margins(body: _Element, options: _Element) -> Iterator[str]:
    """Yield the ids of the headers and footers for first or even pages that are turned off."""
    has_even = is_on(options, "evenAndOddHeaders")
    for section in body.iter(f"{W}sectPr"):
        shown = {"first": is_on(section, "titlePg"), "even": has_even}
        for each in section.iterchildren(f"{W}headerReference", f"{W}footerReference"):
            if not shown.get(each.get(f"{W}type", ""), True):
                yield each.get(_ID, "")
