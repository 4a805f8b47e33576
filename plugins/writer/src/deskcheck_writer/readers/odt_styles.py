"""OpenDocument's styles, resolved to how text looks (ODF 1.3, part 3, chapters 16 and 20)."""

from __future__ import annotations

import re
from collections.abc import Iterator, Sequence
from typing import TYPE_CHECKING, Any

from msgspec.structs import replace

from deskcheck_writer.readers.model import Look

if TYPE_CHECKING:
    from lxml.etree import _Element

OFFICE = "{urn:oasis:names:tc:opendocument:xmlns:office:1.0}"
STYLE = "{urn:oasis:names:tc:opendocument:xmlns:style:1.0}"
TEXT = "{urn:oasis:names:tc:opendocument:xmlns:text:1.0}"
_FO = "{urn:oasis:names:tc:opendocument:xmlns:xsl-fo-compatible:1.0}"

_LONGEST_CHAIN = 64
_POINTS = {"pt": 1, "in": 72, "cm": 72 / 2.54, "mm": 72 / 25.4, "pc": 12, "px": 0.75}
_SIZE = re.compile(r"([0-9]{1,6}(?:\.[0-9]*)?|\.[0-9]+)(pt|in|cm|mm|pc|px|%)")
_COLOUR = re.compile(r"#[0-9a-f]{6}")
_SIDES = {"start": "left", "end": "right"}


class Styles:
    """The styles that one part of a document can name.

    Args:
        shared: The root that holds the named styles.
        part: The root whose automatic styles apply.
    """

    def __init__(self, shared: _Element | None, part: _Element) -> None:
        named = [] if shared is None else shared.findall(f"{OFFICE}styles/*")
        self._named = _by_name(named)
        self._automatic = _by_name(part.findall(f"{OFFICE}automatic-styles/*"))
        self._default = Look()
        for style in named:
            if (style.tag, style.get(f"{STYLE}family")) == (f"{STYLE}default-style", "paragraph"):
                self._default = _applied(style, self._default)

    def paragraph(self, name: str) -> tuple[str, Look, Look]:
        """Return a paragraph's named style, that style's look, and the paragraph's own."""
        direct = self._automatic.get(("paragraph", name))
        if direct is not None:
            name = direct.get(f"{STYLE}parent-style-name", "")
        base = self._inherited("paragraph", name, self._default)
        named = self._named.get(("paragraph", name))
        shown = None if named is None else named.get(f"{STYLE}display-name")
        look = base if direct is None else _applied(direct, base)
        return shown or name.replace("_20_", " ") or "Standard", base, look

    def span(self, name: str, outer: Look) -> Look:
        """Return the look of text in a character style."""
        if (direct := self._automatic.get(("text", name))) is None:
            return self._inherited("text", name, outer)
        parent = direct.get(f"{STYLE}parent-style-name", "")
        return _applied(direct, self._inherited("text", parent, outer))

    def _inherited(self, family: str, name: str, look: Look) -> Look:
        chain: list[_Element] = []
        while (style := self._named.get((family, name))) is not None and style not in chain:
            if len(chain) == _LONGEST_CHAIN:
                break
            chain.append(style)
            name = style.get(f"{STYLE}parent-style-name", "")
        for style in reversed(chain):
            look = _applied(style, look)
        return look


def _by_name(styles: Sequence[_Element]) -> dict[tuple[str, str], _Element]:
    return {
        (style.get(f"{STYLE}family", ""), style.get(f"{STYLE}name", "")): style
        for style in styles
        if style.tag == f"{STYLE}style"
    }


def _applied(style: _Element, look: Look) -> Look:
    properties = {
        str(name): str(value).strip().lower()
        for kind in ("paragraph", "text")
        for element in style.findall(f"{STYLE}{kind}-properties")
        for name, value in element.items()
        if (name, value) != (f"{_FO}background-color", "transparent") or kind == "text"
    }
    return replace(look, **dict(_changes(properties, look)))


def _changes(properties: dict[str, str], look: Look) -> Iterator[tuple[str, Any]]:
    switches = {
        "bold": (f"{_FO}font-weight", {"normal", "100", "200", "300", "400", "500"}),
        "italic": (f"{_FO}font-style", {"normal"}),
        "underlined": (f"{STYLE}text-underline-style", {"none"}),
        "struck": (f"{STYLE}text-line-through-style", {"none"}),
        "hidden": (f"{TEXT}display", {"true", "condition"}),
    }
    for field, (name, off) in switches.items():
        if name in properties:
            yield field, properties[name] not in off
    for field, name in (("colour", f"{_FO}color"), ("background", f"{_FO}background-color")):
        if name in properties:
            yield field, properties[name] if _COLOUR.fullmatch(properties[name]) else None
    if properties.get(f"{STYLE}use-window-font-color") == "true":
        yield "colour", None
    if size := _SIZE.fullmatch(properties.get(f"{_FO}font-size", "")):
        unit = look.points / 100 if size[2] == "%" else _POINTS[size[2]]
        yield "points", round(float(size[1]) * unit, 1)
    if side := properties.get(f"{_FO}text-align"):
        yield "alignment", _SIDES.get(side, side)
