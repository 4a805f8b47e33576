"""OpenDocument text, packaged or flat (ODF 1.3). Seen from LibreOffice Writer 7.4."""

from __future__ import annotations

import posixpath
import re
from collections.abc import Iterator

from lxml.etree import _Element
from msgspec import Struct
from msgspec.structs import replace

from deskcheck import Malformed, limits
from deskcheck_writer.readers import equations
from deskcheck_writer.readers.looks import PAPER, PATTERN, Look, Piece, Setting, joined
from deskcheck_writer.readers.model import Document, Table
from deskcheck_writer.readers.odt_styles import DRAW, OFFICE, STYLE, TEXT, Styles, fill
from deskcheck_writer.readers.package import Package, parse_part

_TABLE = "{urn:oasis:names:tc:opendocument:xmlns:table:1.0}"
_STYLE_NAME = f"{TEXT}style-name"
_HREF = "{http://www.w3.org/1999/xlink}href"
_MATH = "{http://www.w3.org/1998/Math/MathML}math"

_MANIFEST = "META-INF/manifest.xml"
_WHITE_SPACE = re.compile(r"[ \t\r\n]+")
_ALWAYS = re.compile(r"(?:ooow:)?(?:[1-9]|true|(\d+) *(?:==|eq) *\1)", re.IGNORECASE)
_CHARACTERS = {f"{TEXT}tab": "\t", f"{TEXT}line-break": "\n"}
_PARAGRAPHS = (f"{TEXT}p", f"{TEXT}h")
_UNSEEN = {
    *(f"{TEXT}tracked-changes", f"{OFFICE}annotation", f"{TEXT}number", f"{TEXT}ruby-text"),
    f"{TEXT}script",
}
# What these make of the text in them, as a detail of its look.
_WRAPPERS = {
    f"{TEXT}list-item": {"list": "item"},
    f"{TEXT}numbered-paragraph": {"list": "item"},
    f"{TEXT}a": {"text": "linked"},
    f"{TEXT}ruby": {"text": "with ruby"},
}


def read_package(package: Package) -> Document:
    """Read an .odt file."""
    if _MANIFEST not in package:
        raise Malformed("it is a zip archive, and not a document that Writer would open")
    if package.xml(_MANIFEST).find(".//{*}encryption-data") is not None:
        raise Malformed("it is locked with a password")
    content = package.xml("content.xml")
    shared = package.xml("styles.xml") if "styles.xml" in package else content
    return _read(content, shared, package)


def read_flat(data: bytes) -> Document:
    """Read an .fodt file."""
    root = parse_part(data)
    return _read(root, root, None)


def _read(content: _Element, shared: _Element, package: Package | None) -> Document:
    body = content.find(f"{OFFICE}body/{OFFICE}text")
    if body is None:
        raise Malformed("it is not a text document")
    changes = body.findall(f"{TEXT}tracked-changes/{TEXT}changed-region")
    deletions = {c.get(f"{TEXT}id", "") for c in changes if c.find(f"{TEXT}deletion") is not None}
    styles, page_styles = Styles(shared, content), Styles(shared, shared)
    masters = _masters(body, styles, shared)
    page, ground = page_styles.page(masters[0]) if masters else ((), PAPER)
    walk = _Walk(Document(pending_changes=len(changes), page=page), styles, package, deletions)
    walk.blocks(body, Setting("body", ground))
    walk.styles = page_styles
    for part in (part for master in masters for part in master):
        if part.get(f"{STYLE}display") != "false":
            is_footer = "footer" in str(part.tag)
            walk.blocks(part, Setting("footer" if is_footer else "header", ground))
    return walk.found


def _masters(body: _Element, styles: Styles, shared: _Element) -> list[_Element]:
    """Return the page styles that are in use, from the first page's on."""
    by_name = {
        m.get(f"{STYLE}name"): m
        for m in shared.iterfind(f"{OFFICE}master-styles/{STYLE}master-page")
    }
    names = [
        styles.page_style("table", each.get(f"{_TABLE}style-name", ""))
        or styles.page_style("paragraph", each.get(_STYLE_NAME, ""))
        for each in body.iter(*_PARAGRAPHS, f"{_TABLE}table")
    ]
    if not names or names[0] not in by_name:
        names.insert(0, "Standard" if "Standard" in by_name else next(iter(by_name), None))
    used: dict[str | None, _Element] = {}
    for start in names:
        name = start
        while name in by_name and name not in used:
            used[name] = by_name[name]
            name = used[name].get(f"{STYLE}next-style-name", "")
    return list(used.values())


class _Walk(Struct):
    """Gathers what is shown into a document, in reading order. Deletions are known by their ids."""

    found: Document
    styles: Styles
    package: Package | None
    deletions: set[str]
    open_deletions: set[str] = set()

    def blocks(self, parent: _Element, setting: Setting) -> None:
        for element in parent:
            tag = str(element.tag)
            if self._skips(element):
                continue
            if tag in _PARAGRAPHS:
                self._paragraph(element, setting)
            elif tag == f"{_TABLE}table":
                self.found.tables.append(Table(tuple(self._rows(element, setting))))
            elif tag == f"{TEXT}section":
                self.blocks(element, self.styles.section(element.get(_STYLE_NAME, ""), setting))
            elif tag.startswith(DRAW) and setting.place != "frame":
                self._drawing(element, setting)
            else:
                look = setting.look.having(_WRAPPERS.get(tag, {}))
                self.blocks(element, replace(setting, look=look))

    def _skips(self, element: _Element) -> bool:
        """Whether an element shows nothing. It may mark where deleted text starts or ends."""
        change = element.get(f"{TEXT}change-id", "")
        if element.tag == f"{TEXT}change-start" and change in self.deletions:
            self.open_deletions.add(change)
        elif element.tag == f"{TEXT}change-end":
            self.open_deletions.discard(change)
        return element.tag in _UNSEEN or _is_hidden(element)

    def _paragraph(self, element: _Element, setting: Setting) -> None:
        if any(map(_is_hidden, element.iter(f"{TEXT}hidden-paragraph"))):
            return
        name = element.get(_STYLE_NAME, "")
        style, base, look = self.styles.paragraph(name)
        look = look.having(setting.look.details)
        position = len(self.found.paragraphs)  # ahead of any frames and notes that it holds
        if position and self.styles.page_style("paragraph", name):
            look = look.having({"break-before": "page"})
        level = _count(element, f"{TEXT}outline-level") if element.tag == f"{TEXT}h" else None
        pieces = self._pieces(element, look, setting)  # which opens and closes deletions as it goes
        kept = [(text, its) for text, its in pieces if text and not self.open_deletions]
        paragraph = joined(kept or [("", look)], style, base, level, setting)
        self.found.paragraphs.insert(position, paragraph)

    def _pieces(self, parent: _Element, look: Look, setting: Setting) -> Iterator[Piece]:
        yield _WHITE_SPACE.sub(" ", parent.text or ""), look
        for element in parent:
            if not self._skips(element):
                yield from self._inline(element, look, setting)
            yield _WHITE_SPACE.sub(" ", element.tail or ""), look

    def _inline(self, element: _Element, look: Look, setting: Setting) -> Iterator[Piece]:
        tag = str(element.tag)
        if tag in _CHARACTERS:
            yield _CHARACTERS[tag], look
        elif tag == f"{TEXT}s":
            yield " " * _repeats(element, f"{TEXT}c"), look
        elif tag == f"{TEXT}note":
            self.blocks(element, Setting("note", setting.ground))
        elif tag.startswith(DRAW):
            self._drawing(element, setting)
            yield self._equation(element), look
        else:
            look = self.styles.span(element.get(_STYLE_NAME, ""), look)
            if tag == f"{TEXT}date" and element.get(f"{TEXT}fixed") != "true":
                look = look.having({"text": "replaced by the day on which it is opened"})
            yield from self._pieces(element, look.having(_WRAPPERS.get(tag, {})), setting)

    def _drawing(self, element: _Element, outer: Setting) -> None:
        self.found.drawings += 1
        area = self.styles.area("graphic", element.get(f"{DRAW}style-name", ""))
        is_clear = element.tag == f"{DRAW}frame" or area.get("fill") == "none"
        ground = fill(area) or (outer.ground if is_clear else PATTERN)
        self.blocks(element, Setting("frame", ground))

    def _equation(self, frame: _Element) -> str:
        """Return the equation that a frame holds, if it holds one."""
        for embedded in frame.iterchildren(f"{DRAW}object"):
            part = posixpath.normpath(f"{embedded.get(_HREF)}/content.xml")
            root = self.package.xml(part) if self.package and part in self.package else embedded
            if (math := next(root.iter(_MATH), None)) is not None:
                return equations.spelt(math)
        return ""

    def _rows(self, parent: _Element, outer: Setting) -> Iterator[tuple[str, ...]]:
        setting = self._inside(parent, outer)
        for element in parent:
            if element.tag != f"{_TABLE}table-row":
                yield from self._rows(element, setting)  # a group of rows, if it holds any
                continue
            in_row = self._inside(element, setting)
            row = tuple(text for cell in element for text in self._cell(cell, in_row))
            yield from [row] * _repeats(element, f"{_TABLE}number-rows-repeated")

    def _cell(self, cell: _Element, outer: Setting) -> list[str]:
        if cell.tag != f"{_TABLE}table-cell":
            return []
        first = len(self.found.paragraphs)
        self.blocks(cell, self._inside(cell, outer))
        return [self.found.text_from(first)] * _repeats(cell, f"{_TABLE}number-columns-repeated")

    def _inside(self, part: _Element, outer: Setting) -> Setting:
        """Return the setting in a table, a row or a cell, each of which has a family of styles."""
        family = str(part.tag).removeprefix(_TABLE)
        area = self.styles.area(family, part.get(f"{_TABLE}style-name", ""))
        return Setting("table", fill(area) or outer.ground)


def _is_hidden(element: _Element) -> bool:
    """Whether a section or a field is hidden: as it was last saved, or whatever happens."""
    display = element.get(f"{TEXT}display")
    if display == "condition" or element.tag in {f"{TEXT}hidden-text", f"{TEXT}hidden-paragraph"}:
        is_sure = _ALWAYS.fullmatch(element.get(f"{TEXT}condition", "")) is not None
        return is_sure or element.get(f"{TEXT}is-hidden") == "true"
    return display == "none"


def _count(element: _Element, attribute: str) -> int:
    value = element.get(attribute, "")
    return max(int(value), 1) if re.fullmatch("[0-9]{1,18}", value) else 1


def _repeats(element: _Element, attribute: str) -> int:
    limits.VALUES.of("repeats").check(count := _count(element, attribute), "a space, cell or row")
    return count
