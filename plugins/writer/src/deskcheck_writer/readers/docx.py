"""Word documents (ECMA-376, part 1, chapter 17). Seen from Writer 7.4 and python-docx."""

from __future__ import annotations

import posixpath
import re
from collections.abc import Iterator
from typing import TYPE_CHECKING, Any

from msgspec.structs import replace

from deskcheck import Malformed, limits
from deskcheck_writer.readers.draft import Draft, Look, Piece
from deskcheck_writer.readers.model import Document, Place, Table
from deskcheck_writer.readers.package import Package

if TYPE_CHECKING:
    from lxml.etree import _Element

_W = "{http://schemas.openxmlformats.org/wordprocessingml/2006/main}"
_FALLBACK = "{http://schemas.openxmlformats.org/markup-compatibility/2006}Fallback"

_PLACES: dict[str, Place] = {
    "header": "header",
    "footer": "footer",
    "footnotes": "note",
    "endnotes": "note",
}
_SHOWN_CAPITALISED = re.compile("caption|footer|header|heading [1-9]")
_CHARACTERS = {f"{_W}tab": "\t", f"{_W}br": "\n", f"{_W}cr": "\n", f"{_W}noBreakHyphen": "\u2011"}
_DRAWINGS = {f"{_W}drawing", f"{_W}pict", f"{_W}object"}
_UNSEEN = {f"{_W}del", f"{_W}moveFrom", f"{_W}pPr", f"{_W}rPr", f"{_W}sdtPr", _FALLBACK}
_SWITCHES = {"b": "bold", "i": "italic", "u": "underlined", "vanish": "hidden", "strike": "struck"}
_SIDES = {"start": "left", "end": "right", "both": "justify"}


def read_package(package: Package) -> Document:
    """Read a .docx file."""
    main = dict(_related(package, "")).get("officeDocument")
    if main is None or (body := package.xml(main).find(f"{_W}body")) is None:
        raise Malformed("it is not a text document")
    related = list(_related(package, main))
    styles = dict(related).get("styles")
    walk = _Walk(_Styles(package.xml(styles) if styles else body))
    walk.blocks(body, "body")
    for kind, name in related:
        if kind in _PLACES:
            walk.blocks(package.xml(name), _PLACES[kind])
    changes = body.iter(f"{_W}ins", f"{_W}del", f"{_W}moveFrom", f"{_W}moveTo")
    return walk.draft.document(sum(1 for _ in changes))


def _related(package: Package, part: str) -> Iterator[tuple[str, str]]:
    """Yield the kind and the name of each part that one refers to, or that the package does."""
    folder, name = posixpath.split(part)
    listing = posixpath.join(folder, "_rels", f"{name}.rels")
    relationships = list(package.xml(listing)) if listing in package else []
    limits.PARTS.of("relationships").check(len(relationships), "a part of the document")
    for each in relationships:
        target = posixpath.normpath(posixpath.join("/", folder, each.get("Target", "")))
        if target[1:] in package:
            yield each.get("Type", "").rpartition("/")[2], target[1:]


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
        name = name.capitalize() if _SHOWN_CAPITALISED.fullmatch(name) else name
        heading = int(level) + 1 if re.fullmatch("[0-8]", level) else None
        return name, self.inherited(style_id, self._default), heading

    def inherited(self, style_id: str | None, look: Look) -> Look:
        """Return a look with a style and its ancestors applied."""
        for style in reversed(self._chain(style_id)):
            look = _applied(style, look)
        return look

    def _chain(self, style_id: str | None) -> list[_Element]:
        chain: list[_Element] = []
        while style_id in self._by_id:
            chain.append(self._by_id[style_id or ""])
            limits.NESTING.check(len(chain), "a style's line of parents")
            style_id = _value(chain[-1], "basedOn")
        return chain


class _Walk:
    """Gathers what is shown, in reading order."""

    def __init__(self, styles: _Styles) -> None:
        self.draft = Draft()
        self._styles = styles

    def blocks(self, parent: _Element, place: Place) -> None:
        carried: list[Piece] = []
        for element in _within(parent, f"{_W}p", f"{_W}tbl"):
            if element.tag == f"{_W}tbl":
                self.draft.tables.append(Table(tuple(self._rows(element))))
                continue
            style, base, heading = self._styles.paragraph(element)
            position = len(self.draft.paragraphs)  # ahead of any frames that it holds
            carried += self._pieces(element, _applied(element, base))
            # A deleted paragraph mark joins its text to the next paragraph's.
            if not _is_removed(element, f"{_W}pPr/{_W}rPr") or element.getnext() is None:
                joined = self.draft.paragraph(
                    carried, style=style, base=base, heading=heading, place=place
                )
                self.draft.paragraphs.insert(position, joined)
                carried = []

    def _pieces(self, paragraph: _Element, outer: Look) -> Iterator[Piece]:
        for run in _within(paragraph, f"{_W}r"):
            look = _applied(run, self._styles.inherited(_value(run, "rPr", "rStyle"), outer))
            for element in _within(run, f"{_W}t", *_CHARACTERS, *_DRAWINGS):
                if element.tag in _DRAWINGS:
                    self.draft.drawings += 1
                    self.blocks(element, "frame")
                else:
                    yield _CHARACTERS.get(str(element.tag), element.text or ""), look

    def _rows(self, table: _Element) -> Iterator[tuple[str, ...]]:
        for row in _within(table, f"{_W}tr"):
            if not _is_removed(row, f"{_W}trPr"):
                yield tuple(map(self._cell, _within(row, f"{_W}tc")))

    def _cell(self, cell: _Element) -> str:
        first = len(self.draft.paragraphs)
        self.blocks(cell, "table")
        return self.draft.cell(first)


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
    if re.fullmatch("[A-Za-z]{1,20}", side := _value(holder, "pPr", "jc") or ""):
        changes["alignment"] = _SIDES.get(side, side)
    return replace(look, **changes)
