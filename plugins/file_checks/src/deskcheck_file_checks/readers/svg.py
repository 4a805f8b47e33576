"""An SVG drawing as it looks, whichever way an editor wrote it down.

Each shape has its own style and what it inherits, from attributes or from `style`, less the
defaults. What it refers to, such as a gradient, stands in place of the reference. A style sheet is
kept as text, and not applied.
"""

from __future__ import annotations

import re
from collections.abc import Iterator
from itertools import groupby
from typing import Any

import tinycss2
from lxml.etree import _Element as Element
from tinycss2.color3 import RGBA, parse_color

from deskcheck import Malformed, limits
from deskcheck.reading import parse_xml

Fields = dict[str, Any]

_SVG = "{http://www.w3.org/2000/svg}"
_INKSCAPE = "{http://www.inkscape.org/namespaces/inkscape}"
_SODIPODI = "{http://sodipodi.sourceforge.net/DTD/sodipodi-0.dtd}"
_FOREIGN_KEPT = {
    "{http://www.w3.org/1999/xlink}href": "href",
    f"{_INKSCAPE}label": "label",
    f"{_INKSCAPE}groupmode": "mode",
    f"{_SODIPODI}insensitive": "locked",
}
_ONLY_BY_REFERENCE = {"defs", "metadata"}
_GROUPS = {"svg", "g", "a"}
_OF_TEXT = re.compile("font|text-|(letter|word)-spacing|line-height|writing-mode|direction|white-")
_INHERITED = re.compile(f"fill|stroke|marker|color|visibility|paint-order|{_OF_TEXT.pattern}")
_COLOURS = {"fill", "stroke", "color", "stop-color", "flood-color"}
_GEOMETRY = {"d", "points", "transform", "gradientTransform", "viewBox", "stroke-dasharray"}
_NAMES = {"id", "label", "class", "href"}
_UNSET = ("normal", "auto", "")
_DEFAULTS = {
    **dict.fromkeys(("opacity", "fill-opacity", "stroke-opacity", "stop-opacity"), 1),
    **dict.fromkeys(("x", "y", "rx", "ry", "stroke-dashoffset", "letter-spacing"), 0),
    **dict.fromkeys(("stroke", "stroke-dasharray", "marker", "filter", "text-decoration"), "none"),
    "word-spacing": 0,
    "stroke-width": 1,
    "stroke-miterlimit": 4,
    "stroke-linecap": "butt",
    "stroke-linejoin": "miter",
    "fill-rule": "nonzero",
    "display": "inline",
    "font-weight": 400,
    "visibility": "visible",
    "text-anchor": "start",
    "text-align": "start",
    "direction": "ltr",
    "writing-mode": "lr-tb",
    "vector-effect": "none",
    "color": "#000000",
}
_NUMBER = re.compile(r"[-+]?(?:\d{1,30}(?:\.\d*)?|\.\d+)(?:[eE][-+]?\d{1,2})?")
_REFERENCE = re.compile(r"""url\(["']?#([^"')]+)["']?\)""")
_DIGITS = 3  # beyond which editors differ, as they convert between units


def read_svg(data: bytes) -> Fields:
    """Return the drawing: nested `children`, each with its `kind`, and the bottom one first."""
    root = parse_xml(data)
    if _kind(root) != "svg":
        raise Malformed("it is not an SVG drawing")
    drawing = _Reader(root).node(root, {"fill": "#000000"}, depth=1)
    return {key: value for key, value in drawing.items() if key not in {"id", "version"}}


class _Reader:
    def __init__(self, root: Element) -> None:
        self._by_id = {each.get("id"): each for each in root.iter() if each.get("id")}
        self._room = limits.Budget(limits.RECORDS.of("shapes"), "the drawing")

    def node(self, element: Element, inherited: Fields, depth: int) -> Fields:
        limits.NESTING.check(depth, "the drawing")
        self._room.spend()
        kind, fields = _kind(element), self._fields(element, inherited, depth)
        passed_on = {key: value for key, value in fields.items() if _INHERITED.match(key)}
        if kind == "text":
            return {"kind": kind, **self._text(element, fields, depth)}
        own = {k: v for k, v in fields.items() if not (kind in _GROUPS and k in passed_on)}
        shown = [each for each in element if _kind(each) not in {None, *_ONLY_BY_REFERENCE}]
        contents = {
            "text": (element.text or "").strip(),
            "children": [self.node(each, passed_on, depth + 1) for each in shown],
        }
        seen = _seen({key: value for key, value in own.items() if not _OF_TEXT.match(key)})
        return {"kind": kind, **seen, **{key: value for key, value in contents.items() if value}}

    def _fields(self, element: Element, inherited: Fields, depth: int) -> Fields:
        """Return an element's attributes and style, over what it inherits."""
        named = ((_FOREIGN_KEPT.get(key, key), value) for key, value in element.items())
        written = {key: value for key, value in named if not key.startswith("{")}
        for each in tinycss2.parse_blocks_contents(written.pop("style", "")):
            if each.type == "declaration" and not each.name.startswith("-"):
                written[each.lower_name] = tinycss2.serialize(each.value).strip()
        own = {k: self._value(k, v, depth) for k, v in written.items() if v != "inherit"}
        return inherited | own

    def _value(self, key: str, text: str, depth: int) -> object:
        found = _REFERENCE.match(f"url({text})" if key == "href" else text)
        if found and (target := self._by_id.get(found[1])) is not None:
            return _unnamed(self.node(target, {}, depth + 1))
        if key in _COLOURS and isinstance(colour := parse_color(text), RGBA):
            channels = colour if colour.alpha < 1 else colour[:3]
            return "#" + "".join(f"{round(255 * min(max(c, 0), 1)):02x}" for c in channels)
        if key in _GEOMETRY:
            words = re.findall(f"{_NUMBER.pattern}|[A-Za-z]+", text)
            return " ".join(str(_number(word)) for word in words)
        return text if key in _NAMES else _number(text.strip(" '\""))

    def _text(self, element: Element, fields: Fields, depth: int) -> Fields:
        """Return a text's words and style. Where that varies, it has `runs` of each style."""
        style = {key: value for key, value in fields.items() if _INHERITED.match(key)}
        pieces = groupby(self._pieces(element, style, depth), key=lambda piece: _seen(piece[0]))
        runs = [look | {"text": "".join(text for _, text in same)} for look, same in pieces]
        words = "".join(run["text"] for run in runs)
        own = _seen({key: value for key, value in fields.items() if key not in style})
        whole = own | (runs[0] if len(runs) == 1 else {"runs": runs}) | {"text": words.strip()}
        if "\n" not in whole["text"]:
            whole.pop("line-height", None)
        return whole

    def _pieces(self, element: Element, style: Fields, depth: int) -> Iterator[tuple[Fields, str]]:
        limits.NESTING.check(depth, "the drawing")
        if (element.text or "").strip("\n\t"):
            yield style, element.text or ""
        for number, span in enumerate(element):
            fields = self._fields(span, style, depth)
            look = {k: v for k, v in fields.items() if _INHERITED.match(k) or k == "opacity"}
            if number and span.get(f"{_SODIPODI}role") == "line":
                yield look, "\n"
            yield from self._pieces(span, look, depth + 1)
            if (span.tail or "").strip("\n\t"):
                yield style, span.tail or ""


def _kind(element: Element) -> str | None:
    """Return an SVG element's name, or None for an editor's own."""
    name = str(element.tag).removeprefix(_SVG)
    return None if name.startswith("{") else name


def _seen(fields: Fields) -> Fields:
    """Leave out the defaults, and the details of a fill or a stroke that is not drawn."""
    unseen = tuple(
        f"{paint}-" for paint in ("fill", "stroke") if fields.get(paint, "none") == "none"
    )
    return {
        key: value
        for key, value in fields.items()
        if not key.startswith(unseen) and value not in (_DEFAULTS.get(key), *_UNSET)
    }


def _unnamed(node: Fields) -> Fields:
    """Drop the ids from what is referred to, which editors make up."""
    children = [_unnamed(child) for child in node.get("children", ())]
    rest = {key: value for key, value in node.items() if key != "id"}
    return rest | {"children": children} if children else rest


def _number(text: str) -> object:
    if not _NUMBER.fullmatch(numeral := text.removesuffix("px")):
        return text
    number = round(float(numeral), _DIGITS)
    return int(number) if number.is_integer() and abs(number) < 2**53 else number
