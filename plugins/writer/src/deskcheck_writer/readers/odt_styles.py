"""OpenDocument's styles, resolved to how text and pages look (ODF 1.3, part 3, 16 and 20)."""

from __future__ import annotations

import re
from collections.abc import Iterator, Sequence
from typing import Any

from lxml.etree import _Element
from msgspec.structs import replace

from deskcheck import limits, sight
from deskcheck_writer.readers.looks import PAPER, PATTERN, Look, Setting

DRAW = "{urn:oasis:names:tc:opendocument:xmlns:drawing:1.0}"
OFFICE = "{urn:oasis:names:tc:opendocument:xmlns:office:1.0}"
STYLE = "{urn:oasis:names:tc:opendocument:xmlns:style:1.0}"
TEXT = "{urn:oasis:names:tc:opendocument:xmlns:text:1.0}"
_SVG = "{urn:oasis:names:tc:opendocument:xmlns:svg-compatible:1.0}"

Properties = dict[str, str]
"""Values in lower case, by their names without a namespace."""

_MARGINS = ("margin-left", "margin-right", "margin-top", "margin-bottom")
_BOX = ("border", "border-left", "border-right", "border-top", "border-bottom", "shadow")

# What is only compared, for each kind of thing.
_TEXT_DETAILS = (
    *("font-family", "font-variant", "text-transform", "letter-spacing", "text-position"),
    *("text-scale", "text-rotation-angle", "text-outline", "text-shadow", "font-relief"),
    *("text-overline-style", "text-emphasize", "text-combine", "text-blinking", *_BOX),
)
_PARAGRAPH_DETAILS = (
    *("text-indent", "auto-text-indent", "line-height", "line-height-at-least", "line-spacing"),
    *("break-before", "break-after", "drop-cap", "writing-mode", *_MARGINS, *_BOX),
)
_SECTION_DETAILS = ("column-count", "writing-mode", *_MARGINS)
_PAGE = ("page-width", "page-height", "margin-gutter", "layout-grid-mode")
_PAGE_DETAILS = (*_PAGE, *_SECTION_DETAILS, *_BOX)

_POINTS = {"pt": 1, "in": 72, "cm": 72 / 2.54, "mm": 72 / 25.4, "pc": 12, "px": 0.75}
_QUANTITY = re.compile(r"([-+]?(?:[0-9]{1,6}(?:\.[0-9]*)?|\.[0-9]+))(pt|in|cm|mm|pc|px|%)")
_COLOUR = re.compile(r"#[0-9a-f]{6}")
_SIDES = {"start": "left", "end": "right"}
_UNSET = re.compile(r"-?0(?:mm|%)?(?: 100%)?|1|100%|auto|none|normal|false")
_LEFT_TO_RIGHT = {"page", "lr", "lr-tb"}
_USUAL_SCRIPT = 0.58  # the size of raised text, which is as legible as its line
# Each with the values that turn it off.
_SWITCHES = {
    "bold": ("font-weight", {"normal", "100", "200", "300", "400", "500"}),
    "italic": ("font-style", {"normal"}),
    "underlined": ("text-underline-style", {"none"}),
    "struck": ("text-line-through-style", {"none"}),
    "hidden": ("display", {"true", "condition"}),
}


class Styles:
    """The styles that one part of a document can name.

    Args:
        shared: The root that holds the named styles.
        part: The root whose automatic styles apply.
    """

    def __init__(self, shared: _Element, part: _Element) -> None:
        self._shared = shared
        self._named = _by_name(shared.findall(f"{OFFICE}styles/*"))
        self._automatic = _by_name(part.findall(f"{OFFICE}automatic-styles/*"))
        self._fonts = {
            face.get(f"{STYLE}name", "").lower(): face.get(f"{_SVG}font-family", "").lower()
            for root in (shared, part)
            for face in root.iterfind(f"{OFFICE}font-face-decls/*")
        }
        defaults = f"{OFFICE}styles/{STYLE}default-style[@{STYLE}family='paragraph']"
        self._default = self._applied(shared.findall(defaults), Look())

    def paragraph(self, name: str) -> tuple[str, Look, Look]:
        """Return a paragraph's named style, that style's look, and the paragraph's own."""
        chain = self._chain("paragraph", name)
        direct = chain[-1:] if ("paragraph", name) in self._automatic else []
        if direct:
            name = chain.pop().get(f"{STYLE}parent-style-name", "")
        base = self._applied(chain, self._default)
        shown = chain[-1].get(f"{STYLE}display-name") if chain else None
        return shown or name.replace("_20_", " ") or "Standard", base, self._applied(direct, base)

    def span(self, name: str, outer: Look) -> Look:
        """Return the look of text in a character style."""
        return self._applied(self._chain("text", name), outer)

    def area(self, family: str, name: str) -> Properties:
        """Return the properties of a table, a row, a cell, a section or a drawing."""
        return _declared(self._chain(family, name), family)

    def section(self, name: str, outer: Setting) -> Setting:
        """Return what lies around the paragraphs of a section."""
        area = self.area("section", name)
        ground = fill(area) or outer.ground
        found = _details(area, _SECTION_DETAILS) | {"on": ground * (ground != outer.ground)}
        look = outer.look.having({f"section {n}": v for n, v in found.items() if v})
        return Setting(outer.place, ground, look)

    def page_style(self, family: str, name: str) -> str | None:
        """Return the page style that a paragraph or a table starts, if it starts one."""
        names = (each.get(f"{STYLE}master-page-name") for each in self._chain(family, name)[::-1])
        return next((each for each in names if each is not None), None)

    def page(self, master: _Element) -> tuple[tuple[str, ...], str]:
        """Describe a page style, in phrases such as `page-width 210mm`, and give its colour."""
        layouts = self._chain("", master.get(f"{STYLE}page-layout-name", ""))
        properties = _declared(layouts, "page-layout")
        backdrop = self.area("drawing-page", master.get(f"{DRAW}style-name", ""))
        ground = fill(backdrop) or fill(properties) or PAPER
        found = _details(properties, _PAGE_DETAILS) | {"on": "" if ground == PAPER else ground}
        for numbering in self._shared.iterfind(f"{OFFICE}styles/{TEXT}linenumbering-configuration"):
            found["lines"] = "" if numbering.get(f"{TEXT}number-lines") == "false" else "numbered"
        return tuple(f"{name} {value}" for name, value in found.items() if value), ground

    def _chain(self, family: str, name: str) -> list[_Element]:
        """Return a style's ancestors, and then itself."""
        chain: list[_Element] = []
        style = self._automatic.get((family, name), self._named.get((family, name)))
        while style is not None:
            chain.insert(0, style)
            limits.NESTING.check(len(chain), "a style's line of parents")
            style = self._named.get((family, style.get(f"{STYLE}parent-style-name", "")))
        return chain

    def _applied(self, styles: Sequence[_Element], look: Look) -> Look:
        for style in styles:
            text, paragraph = _declared([style], "text"), _declared([style], "paragraph", "graphic")
            font = text.get("font-name", "")
            if families := self._fonts.get(font) or font or text.get("font-family"):
                text["font-family"] = families.partition(",")[0]  # the rest are fallbacks
            changes = dict(_text_changes(text, look))
            if "background-color" in paragraph or "fill" in paragraph:
                changes["shading"] = fill(paragraph)
            if side := paragraph.get("text-align"):
                changes["alignment"] = _SIDES.get(side, side)
            found = _details(text, _TEXT_DETAILS) | _details(paragraph, _PARAGRAPH_DETAILS)
            look = replace(look.having(found), **changes)
        return look


def _by_name(styles: Sequence[_Element]) -> dict[tuple[str, str], _Element]:
    """Index styles by family and name. A page layout has no family."""
    return {
        (style.get(f"{STYLE}family", ""), style.get(f"{STYLE}name", "")): style
        for style in styles
        if style.tag in {f"{STYLE}style", f"{STYLE}page-layout"}
    }


def _declared(styles: Sequence[_Element], *kinds: str) -> Properties:
    """Return the properties of some kinds that some styles set, the last of them winning."""
    found: Properties = {}
    for style in styles:
        for group in style.iterchildren(*(f"{{*}}{kind}-properties" for kind in kinds)):
            own = _attributes(group)
            if "background-color" in own and "fill" not in own:
                found.pop("fill", None)
            found |= own
            for part in group.iterchildren("{*}columns", "{*}drop-cap", "{*}background-image"):
                inner = _attributes(part)
                found["column-count"] = inner.get("column-count") or found.get("column-count", "1")
                if "lines" in inner:
                    found["drop-cap"] = inner["lines"]
                if "href" in inner or part.find("{*}binary-data") is not None:
                    found["fill"] = "bitmap"
    return found


def _details(properties: Properties, names: Sequence[str]) -> dict[str, str]:
    """Spell some properties in one way, since Writer saves lengths in its own unit."""
    found = {}
    for name in names:
        value = properties.get(name, properties.get("margin") if name in _MARGINS else None)
        if value is None or (name in _MARGINS and value == "100%"):  # of what it inherits
            continue
        if (length := _QUANTITY.fullmatch(value)) and length[2] != "%":
            millimetres = float(length[1]) * _POINTS[length[2]] / _POINTS["mm"]
            value = f"{round(millimetres, 1 if name == 'letter-spacing' else 0):g}mm"
        is_unset = _UNSET.fullmatch(value) or (name == "writing-mode" and value in _LEFT_TO_RIGHT)
        found[name] = "" if is_unset else value.strip("'\"")
    return found


def fill(properties: Properties) -> str | None:
    """Return the colour of an area, `PATTERN`, or None if what is behind it shows through."""
    kind = properties.get("fill")
    colour = properties.get("fill-color" if kind else "background-color", "")
    if kind not in {None, "solid", "none"}:
        return PATTERN
    if kind == "none" or not _COLOUR.fullmatch(colour):
        return PATTERN if kind == "solid" else None
    clearness = _share(properties.get("background-transparency", "0%"))
    opacity = _share(properties["opacity"]) if "opacity" in properties else 1 - clearness
    return sight.blend(colour, PAPER, opacity).lower() if opacity else None


def _text_changes(properties: Properties, look: Look) -> Iterator[tuple[str, Any]]:
    """Yield each field of a look that some text properties set, with its value."""
    for field, (name, off) in _SWITCHES.items():
        if name in properties:
            yield field, properties[name] not in off
    for field, name in (("colour", "color"), ("background", "background-color")):
        if name in properties:
            yield field, properties[name] if _COLOUR.fullmatch(properties[name]) else None
    if properties.get("use-window-font-color") == "true":
        yield "colour", None
    elif "color" in properties or "opacity" in properties:
        yield "opacity", _share(properties.get("opacity", "100%"))
    for name, base in (("font-size", 0), ("font-size-rel", look.points)):
        if size := _QUANTITY.fullmatch(properties.get(name, "")):
            unit = look.points / 100 if size[2] == "%" else _POINTS[size[2]]
            yield "points", round(base + float(size[1]) * unit, 1)
    if "text-position" in properties or "text-scale" in properties:
        height = _share(properties.get("text-position", "").partition(" ")[2]) / _USUAL_SCRIPT
        yield "scale", min(1, height, _share(properties.get("text-scale", "")) / _USUAL_SCRIPT)


def _attributes(element: _Element) -> Properties:
    return {str(n).rpartition("}")[2]: str(value).strip().lower() for n, value in element.items()}


def _share(percentage: str) -> float:
    found = _QUANTITY.fullmatch(percentage)
    return float(found[1]) / 100 if found else 1
