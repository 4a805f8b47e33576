"""OpenDocument's styles, resolved to how text looks (ODF 1.3, part 3, chapters 16 and 20)."""

from __future__ import annotations

import re
from collections.abc import Iterator, Sequence
from typing import TYPE_CHECKING, Any

from msgspec.structs import replace

from deskcheck import limits
from deskcheck_writer.readers.draft import Look

if TYPE_CHECKING:
    from lxml.etree import _Element

OFFICE = "{urn:oasis:names:tc:opendocument:xmlns:office:1.0}"
STYLE = "{urn:oasis:names:tc:opendocument:xmlns:style:1.0}"
TEXT = "{urn:oasis:names:tc:opendocument:xmlns:text:1.0}"
_FO = "{urn:oasis:names:tc:opendocument:xmlns:xsl-fo-compatible:1.0}"
_SVG = "{urn:oasis:names:tc:opendocument:xmlns:svg-compatible:1.0}"

_POINTS = {"pt": 1, "in": 72, "cm": 72 / 2.54, "mm": 72 / 25.4, "pc": 12, "px": 0.75}
_SIZE = re.compile(r"([0-9]{1,6}(?:\.[0-9]*)?|\.[0-9]+)(pt|in|cm|mm|pc|px|%)")
_COLOUR = re.compile(r"#[0-9a-f]{6}")
_SIDES = {"start": "left", "end": "right"}
_LENGTH = re.compile(f"(-?){_SIZE.pattern}")
_MARGINS = ("margin-left", "margin-right", "margin-top", "margin-bottom")
_DETAILS = (
    *_MARGINS,
    *("text-indent", "line-height", "break-before", "break-after", "border"),
    *("font-family", "font-variant", "text-transform", "letter-spacing"),
)
_PAGE = ("page-width", "page-height", *_MARGINS, "column-count", "background-color", "border")
_UNSET = {"0mm", "100%", "1", "auto", "none", "normal", "transparent", "#ffffff"}
# Each with the values that turn it off.
_SWITCHES = {
    "bold": (f"{_FO}font-weight", {"normal", "100", "200", "300", "400", "500"}),
    "italic": (f"{_FO}font-style", {"normal"}),
    "underlined": (f"{STYLE}text-underline-style", {"none"}),
    "struck": (f"{STYLE}text-line-through-style", {"none"}),
    "hidden": (f"{TEXT}display", {"true", "condition"}),
}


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
        self._fonts = {
            face.get(f"{STYLE}name", "").lower(): _family(face)
            for root in (shared, part)
            if root is not None
            for face in root.iterfind(f"{OFFICE}font-face-decls/*")
        }
        self._declared: dict[_Element, tuple[dict[str, str], dict[str, str]]] = {}
        self._default = Look()
        for style in named:
            if (style.tag, style.get(f"{STYLE}family")) == (f"{STYLE}default-style", "paragraph"):
                self._default = self._applied(style, self._default)

    def paragraph(self, name: str) -> tuple[str, Look, Look]:
        """Return a paragraph's named style, that style's look, and the paragraph's own."""
        direct = self._automatic.get(("paragraph", name))
        if direct is not None:
            name = direct.get(f"{STYLE}parent-style-name", "")
        base = self._inherited("paragraph", name, self._default)
        named = self._named.get(("paragraph", name))
        shown = None if named is None else named.get(f"{STYLE}display-name")
        look = base if direct is None else self._applied(direct, base)
        return shown or name.replace("_20_", " ") or "Standard", base, look

    def span(self, name: str, outer: Look) -> Look:
        """Return the look of text in a character style."""
        if (direct := self._automatic.get(("text", name))) is None:
            return self._inherited("text", name, outer)
        parent = direct.get(f"{STYLE}parent-style-name", "")
        return self._applied(direct, self._inherited("text", parent, outer))

    def _inherited(self, family: str, name: str, look: Look) -> Look:
        chain: list[_Element] = []
        while (style := self._named.get((family, name))) is not None:
            chain.append(style)
            limits.NESTING.check(len(chain), "a style's line of parents")
            name = style.get(f"{STYLE}parent-style-name", "")
        for style in reversed(chain):
            look = self._applied(style, look)
        return look

    def _applied(self, style: _Element, look: Look) -> Look:
        if style not in self._declared:
            properties = self._properties(style)
            self._declared[style] = properties, _details(properties, _DETAILS)
        properties, details = self._declared[style]
        return replace(look, details=look.details | details, **dict(_changes(properties, look)))

    def _properties(self, style: _Element) -> dict[str, str]:
        properties = {
            str(name): str(value).strip().lower()
            for kind in ("paragraph", "text")
            for element in style.iterchildren(f"{STYLE}{kind}-properties")
            for name, value in element.items()
            if (name, value) != (f"{_FO}background-color", "transparent") or kind == "text"
        }
        if font := properties.get(f"{STYLE}font-name"):
            properties[f"{_FO}font-family"] = self._fonts.get(font) or font
        return properties


def page_setup(shared: _Element) -> tuple[str, ...]:
    """Describe the first page style, in phrases such as `page-width 210mm`."""
    master = shared.find(f"{OFFICE}master-styles/{STYLE}master-page")
    wanted = None if master is None else master.get(f"{STYLE}page-layout-name")
    properties = {
        str(name): str(value).strip().lower()
        for layout in shared.iterfind(f"{OFFICE}automatic-styles/{STYLE}page-layout")
        if layout.get(f"{STYLE}name") == wanted
        for part in layout.iterfind(f"{STYLE}page-layout-properties")
        for element in (part, *part.iterfind(f"{STYLE}columns"))
        for name, value in element.items()
    }
    return tuple(f"{name} {value}" for name, value in _details(properties, _PAGE).items() if value)


def _details(properties: dict[str, str], names: Sequence[str]) -> dict[str, str]:
    """Spell some properties in one way, since Writer saves lengths in its own unit."""
    details = {}
    for name in names:
        shorthand = properties.get(f"{_FO}margin") if name in _MARGINS else None
        if (value := properties.get(_FO + name, shorthand)) is None:
            continue
        if (length := _LENGTH.fullmatch(value)) and length[3] != "%":
            points = float(length[1] + length[2]) * _POINTS[length[3]]
            value = f"{round(points / _POINTS['mm'])}mm"
        details[name] = "" if value in _UNSET else value.strip("'\"")
    return details


def _family(face: _Element) -> str:
    return face.get(f"{_SVG}font-family", "").lower().strip("'\"")


def _by_name(styles: Sequence[_Element]) -> dict[tuple[str, str], _Element]:
    return {
        (style.get(f"{STYLE}family", ""), style.get(f"{STYLE}name", "")): style
        for style in styles
        if style.tag == f"{STYLE}style"
    }


def _changes(properties: dict[str, str], look: Look) -> Iterator[tuple[str, Any]]:
    for field, (name, off) in _SWITCHES.items():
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
