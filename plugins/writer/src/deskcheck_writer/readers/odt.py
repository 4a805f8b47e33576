"""OpenDocument text, packaged or flat (ODF 1.3). Seen from LibreOffice Writer 7.4."""

from __future__ import annotations

import re
from collections.abc import Iterator
from typing import TYPE_CHECKING

from msgspec.structs import replace

from deskcheck import Malformed, limits
from deskcheck.reading import parse_xml
from deskcheck_writer.readers.draft import Draft, Look, Piece
from deskcheck_writer.readers.model import Document, Place, Table
from deskcheck_writer.readers.odt_styles import OFFICE, STYLE, TEXT, Styles, page_setup
from deskcheck_writer.readers.package import Package

if TYPE_CHECKING:
    from lxml.etree import _Element

_TABLE = "{urn:oasis:names:tc:opendocument:xmlns:table:1.0}"
_DRAW = "{urn:oasis:names:tc:opendocument:xmlns:drawing:1.0}"

_MANIFEST = "META-INF/manifest.xml"
_WHITE_SPACE = re.compile(r"[ \t\r\n]+")
_CHARACTERS = {f"{TEXT}tab": "\t", f"{TEXT}line-break": "\n"}
_UNSEEN = {f"{TEXT}tracked-changes", f"{OFFICE}annotation", f"{TEXT}number", f"{TEXT}ruby-text"}


def read_package(package: Package) -> Document:
    """Read an .odt file."""
    if _MANIFEST not in package:
        raise Malformed("it is a zip archive, and not a document that Writer would open")
    if package.xml(_MANIFEST).find(".//{*}encryption-data") is not None:
        raise Malformed("it is locked with a password")
    shared = package.xml("styles.xml") if "styles.xml" in package else None
    return _read(package.xml("content.xml"), shared)


def read_flat(data: bytes) -> Document:
    """Read an .fodt file."""
    root = parse_xml(data)
    return _read(root, root)


def _read(content: _Element, shared: _Element | None) -> Document:
    body = content.find(f"{OFFICE}body/{OFFICE}text")
    if body is None:
        raise Malformed("it is not a text document")
    changes = body.findall(f"{TEXT}tracked-changes/{TEXT}changed-region")
    deletions = {c.get(f"{TEXT}id", "") for c in changes if c.find(f"{TEXT}deletion") is not None}
    walk = _Walk(Styles(shared, content), deletions)
    walk.blocks(body, "body")
    if shared is None:
        return walk.draft.document(len(changes))
    if margins := shared.findall(f"{OFFICE}master-styles/*/*"):
        walk.styles = Styles(shared, shared)
        for part in margins:
            if part.get(f"{STYLE}display") != "false":
                walk.blocks(part, "footer" if "footer" in str(part.tag) else "header")
    return walk.draft.document(len(changes), page_setup(shared))


class _Walk:
    """Gathers what is shown, in reading order."""

    def __init__(self, styles: Styles, deletions: set[str]) -> None:
        self.styles = styles
        self.draft = Draft()
        self._cells = limits.Budget(limits.VALUES.of("cells"), "the document")
        self._deletions = deletions
        self._open_deletions: set[str] = set()

    def blocks(self, parent: _Element, place: Place) -> None:
        for element in parent:
            if self._skips(element):
                continue
            if element.tag in {f"{TEXT}p", f"{TEXT}h"}:
                self._paragraph(element, place)
            elif element.tag == f"{_TABLE}table":
                self.draft.tables.append(Table(tuple(self._rows(element))))
            elif str(element.tag).startswith(_DRAW) and place != "frame":
                self._drawing(element)
            else:
                self.blocks(element, place)

    def _skips(self, element: _Element) -> bool:
        """Whether an element shows nothing. It may mark where deleted text starts or ends."""
        change = element.get(f"{TEXT}change-id", "")
        if element.tag == f"{TEXT}change-start" and change in self._deletions:
            self._open_deletions.add(change)
        elif element.tag == f"{TEXT}change-end":
            self._open_deletions.discard(change)
        return (
            element.tag in _UNSEEN
            or element.get(f"{TEXT}is-hidden") == "true"
            or element.get(f"{TEXT}display") == "none"
        )

    def _paragraph(self, element: _Element, place: Place) -> None:
        if element.find(f".//{TEXT}hidden-paragraph[@{TEXT}is-hidden='true']") is not None:
            return
        style, base, look = self.styles.paragraph(element.get(f"{TEXT}style-name", ""))
        if next(element.iterancestors(f"{TEXT}list-item"), None) is not None:
            look = replace(look, details=look.details | {"list": "item"})
        level = _count(element, f"{TEXT}outline-level") if element.tag == f"{TEXT}h" else None
        position = len(self.draft.paragraphs)  # ahead of any frames and notes that it holds
        pieces = list(self._pieces(element, look))
        paragraph = self.draft.paragraph(pieces, style=style, base=base, heading=level, place=place)
        self.draft.paragraphs.insert(position, paragraph)

    def _pieces(self, parent: _Element, look: Look) -> Iterator[Piece]:
        yield from self._text(_WHITE_SPACE.sub(" ", parent.text or ""), look)
        for element in parent:
            if not self._skips(element):
                yield from self._inline(element, look)
            yield from self._text(_WHITE_SPACE.sub(" ", element.tail or ""), look)

    def _inline(self, element: _Element, look: Look) -> Iterator[Piece]:
        tag = str(element.tag)
        if tag in _CHARACTERS:
            yield from self._text(_CHARACTERS[tag], look)
        elif tag == f"{TEXT}s":
            self.draft.size.spend(spaces := _count(element, f"{TEXT}c"))
            yield from self._text(" " * spaces, look)
        elif tag == f"{TEXT}note":
            self.blocks(element, "note")
        elif tag.startswith(_DRAW):
            self._drawing(element)
        else:
            name = element.get(f"{TEXT}style-name")
            yield from self._pieces(element, self.styles.span(name, look) if name else look)

    def _text(self, text: str, look: Look) -> Iterator[Piece]:
        if text and not self._open_deletions:
            yield text, look

    def _drawing(self, element: _Element) -> None:
        self.draft.drawings += 1
        self.blocks(element, "frame")

    def _rows(self, parent: _Element) -> Iterator[tuple[str, ...]]:
        for element in parent:
            if element.tag != f"{_TABLE}table-row":
                yield from self._rows(element)  # a group of rows, if it holds any
                continue
            row = tuple(text for cell in element for text in self._cell(cell))
            repeats = _count(element, f"{_TABLE}number-rows-repeated")
            self._repeat(row, repeats - 1)
            yield from [row] * repeats

    def _cell(self, cell: _Element) -> list[str]:
        if cell.tag != f"{_TABLE}table-cell":
            return []
        first = len(self.draft.paragraphs)
        self.blocks(cell, "table")
        text, repeats = self.draft.cell(first), _count(cell, f"{_TABLE}number-columns-repeated")
        self._repeat((text,), repeats - 1)
        return [text] * repeats

    def _repeat(self, cells: tuple[str, ...], times: int) -> None:
        self._cells.spend(max(len(cells), 1) * times)
        self.draft.size.spend(sum(map(len, cells)) * times)


def _count(element: _Element, attribute: str) -> int:
    value = element.get(attribute, "")
    return max(int(value), 1) if re.fullmatch("[0-9]{1,18}", value) else 1
