"""Word documents (ECMA-376, part 1, chapter 17). Seen from Writer 7.4 and python-docx.

python-docx opens the package and finds its parts. The text is walked here, because that
library's own `text` leaves out tracked insertions and content controls.
"""

from __future__ import annotations

import io
import re
from collections.abc import Iterator
from typing import TYPE_CHECKING, Any

import docx
from docx.opc.constants import RELATIONSHIP_TYPE
from docx.styles import BabelFish
from msgspec.structs import replace

from deskcheck import Malformed
from deskcheck.reading import Archive, parse_xml, parsing
from deskcheck_writer.readers.model import Document, Look, Paragraph, Piece, Place, Table, assemble

if TYPE_CHECKING:
    from lxml.etree import _Element

_W = "{http://schemas.openxmlformats.org/wordprocessingml/2006/main}"
_FALLBACK = "{http://schemas.openxmlformats.org/markup-compatibility/2006}Fallback"

_LONGEST_CHAIN = 64
_PLACES: dict[str, Place] = {
    RELATIONSHIP_TYPE.HEADER: "header",
    RELATIONSHIP_TYPE.FOOTER: "footer",
    RELATIONSHIP_TYPE.FOOTNOTES: "note",
    RELATIONSHIP_TYPE.ENDNOTES: "note",
}
_CHARACTERS = {f"{_W}tab": "\t", f"{_W}br": "\n", f"{_W}cr": "\n", f"{_W}noBreakHyphen": "\u2011"}
_DRAWINGS = {f"{_W}drawing", f"{_W}pict", f"{_W}object"}
_UNSEEN = {f"{_W}del", f"{_W}moveFrom", f"{_W}pPr", f"{_W}rPr", f"{_W}sdtPr", _FALLBACK}
_SWITCHES = {"b": "bold", "i": "italic", "u": "underlined", "vanish": "hidden", "strike": "struck"}
_SIDES = {"start": "left", "end": "right", "both": "justify"}


def read_package(data: bytes, archive: Archive) -> Document:
    """Read a .docx file, whose bytes `archive` has found to be within the limits."""
    for name in archive:
        if name.endswith((".xml", ".rels")):
            archive.xml(name)  # python-docx would parse it with no limit
    with parsing("a Word document"):
        document = docx.Document(io.BytesIO(data))
        root, styles = document.element, document.styles.element
        related = [each for each in document.part.rels.values() if each.reltype in _PLACES]
        others = [(parse_xml(each.target_part.blob), _PLACES[each.reltype]) for each in related]
    if (body := root.find(f"{_W}body")) is None:
        raise Malformed("it is not a text document")
    walk = _Walk(_Styles(styles))
    for part, place in [(body, "body"), *others]:
        walk.blocks(part, place)
    changes = body.iter(f"{_W}ins", f"{_W}del", f"{_W}moveFrom", f"{_W}moveTo")
    return Document(tuple(walk.paragraphs), tuple(walk.tables), walk.drawings, len([*changes]))


class _Styles:
    """Resolves styles to how text looks."""

    def __init__(self, root: _Element) -> None:
        self._by_id = {style.get(f"{_W}styleId", ""): style for style in root.iter(f"{_W}style")}
        usual = root.find(f"{_W}style[@{_W}type='paragraph'][@{_W}default='1']")
        self._usual = "" if usual is None else usual.get(f"{_W}styleId", "")
        self._default = Look(points=10)
        for holder in root.iterfind(f"{_W}docDefaults/*"):
            self._default = _applied(holder, self._default)

    def paragraph(self, element: _Element) -> tuple[str, Look, int | None]:
        """Return a paragraph's named style, that style's look, and its outline level."""
        style_id = _value(element, "pPr", "pStyle") or self._usual
        chain = self._chain(style_id)
        levels = (_value(holder, "pPr", "outlineLvl") for holder in (element, *chain))
        level = next(filter(None, levels), "")
        name = (chain and _value(chain[0], "name")) or style_id or "Normal"
        heading = int(level) + 1 if re.fullmatch("[0-8]", level) else None
        return BabelFish.internal2ui(name), self.inherited(style_id, self._default), heading

    def inherited(self, style_id: str | None, look: Look) -> Look:
        """Return a look with a style and its ancestors applied."""
        for style in reversed(self._chain(style_id)):
            look = _applied(style, look)
        return look

    def _chain(self, style_id: str | None) -> list[_Element]:
        chain: list[_Element] = []
        while style_id in self._by_id and len(chain) < _LONGEST_CHAIN:
            chain.append(self._by_id[style_id or ""])
            style_id = _value(chain[-1], "basedOn")
        return chain


class _Walk:
    """Gathers what is shown, in reading order."""

    def __init__(self, styles: _Styles) -> None:
        self.paragraphs: list[Paragraph] = []
        self.tables: list[Table] = []
        self.drawings = 0
        self._styles = styles

    def blocks(self, parent: _Element, place: Place) -> None:
        carried: list[Piece] = []
        for element in _within(parent, f"{_W}p", f"{_W}tbl"):
            if element.tag == f"{_W}tbl":
                self.tables.append(Table(tuple(self._rows(element))))
                continue
            style, base, heading = self._styles.paragraph(element)
            position = len(self.paragraphs)  # ahead of any frames that it holds
            carried += self._pieces(element, _applied(element, base))
            # A deleted paragraph mark joins its text to the next paragraph's.
            if not _is_removed(element, f"{_W}pPr/{_W}rPr") or element.getnext() is None:
                joined = assemble(carried, style=style, base=base, heading=heading, place=place)
                self.paragraphs.insert(position, joined)
                carried = []

    def _pieces(self, paragraph: _Element, outer: Look) -> Iterator[Piece]:
        for run in _within(paragraph, f"{_W}r"):
            look = _applied(run, self._styles.inherited(_value(run, "rPr", "rStyle"), outer))
            for element in _within(run, f"{_W}t", *_CHARACTERS, *_DRAWINGS):
                if element.tag in _DRAWINGS:
                    self.drawings += 1
                    self.blocks(element, "frame")
                else:
                    yield _CHARACTERS.get(str(element.tag), element.text or ""), look

    def _rows(self, table: _Element) -> Iterator[tuple[str, ...]]:
        for row in _within(table, f"{_W}tr"):
            if not _is_removed(row, f"{_W}trPr"):
                yield tuple(map(self._cell, _within(row, f"{_W}tc")))

    def _cell(self, cell: _Element) -> str:
        first = len(self.paragraphs)
        self.blocks(cell, "table")
        return "\n".join(paragraph.text for paragraph in self.paragraphs[first:])


def _within(parent: _Element, *tags: str) -> Iterator[_Element]:
    """Yield the nearest such elements that are shown, through any wrappers."""
    for element in parent:
        if element.tag in tags:
            yield element
        elif element.tag not in _UNSEEN and "eparator" not in element.get(f"{_W}type", ""):
            yield from _within(element, *tags)


def _is_removed(element: _Element, properties: str) -> bool:
    return any(element.find(f"{properties}/{_W}{how}") is not None for how in ("del", "moveFrom"))


def _value(element: _Element, *steps: str, attribute: str = "val") -> str | None:
    """Return a property's value. One that is there without a value is `on`."""
    found = element.find("/".join(_W + step for step in steps))
    return None if found is None else found.get(_W + attribute, "on")


def _applied(holder: _Element, look: Look) -> Look:
    changes: dict[str, Any] = {}
    for tag, field in _SWITCHES.items():
        if (value := _value(holder, "rPr", tag)) is not None:
            changes[field] = value not in {"0", "false", "off", "none"}
    if _value(holder, "rPr", "dstrike") in {"1", "true", "on"}:
        changes["struck"] = True
    if re.fullmatch("[0-9]{1,5}", half_points := _value(holder, "rPr", "sz") or ""):
        changes["points"] = int(half_points) / 2
    colours = {
        "colour": _value(holder, "rPr", "color"),
        "background": _value(holder, "rPr", "shd", attribute="fill")
        or _value(holder, "pPr", "shd", attribute="fill"),
    }
    for field, value in colours.items():
        if value is not None:
            changes[field] = f"#{value.lower()}" if re.fullmatch("[0-9A-Fa-f]{6}", value) else None
    if side := _value(holder, "pPr", "jc"):
        changes["alignment"] = _SIDES.get(side, side)
    return replace(look, **changes)
