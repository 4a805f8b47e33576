"""A document's styles, and the lengths, colours and formats in them."""

from __future__ import annotations

import re
from typing import Final

from deskcheck import limits
from deskcheck_excel_charts.readers.appearance import CM_PER_POINT, WHITE, Look
from deskcheck_excel_charts.readers.colours import translucent
from deskcheck_excel_charts.readers.markup import NOTHING, Node, to_number
from deskcheck_excel_charts.readers.model import INVISIBLE, Box, Font, Line, NumberFormat

Style = dict[str, str]

_LENGTH = re.compile(r"(-?[0-9.]{1,20})(cm|mm|in|pt)")
_COLOUR = re.compile("#[0-9A-F]{6}")
_CENTIMETRES: Final = {"cm": 1, "mm": 0.1, "in": 2.54, "pt": CM_PER_POINT}
_AXIS_DATES: Final = {"year": "yyyy", "month": "mm", "day": "dd", "hours": "hh"}
_CELL_DATES: Final = {"year": "yy", "month": "m", "day": "d", "hours": "h", "text-content": "@"}
_NUMERALS: Final = {"number", "scientific-number", "fraction"}
_MOST_DECIMALS: Final = 20


class Styles:
    """The styles in some lists of them, of which the later take precedence."""

    def __init__(self, *lists: Node) -> None:
        self._nodes = {
            name: s for each in lists for s in each.children() if (name := s.get("name"))
        }

    def of(self, node: Node) -> Style:
        """Return what an element's own style sets."""
        style = self._nodes.get(node.get("style-name") or "", NOTHING)
        return {k: v for part in (style, *style.children()) for k, v in part.attributes.items()}

    def look(self, name: str | None) -> Look:
        """Return how a cell of some style looks."""
        style = self._inherited("Default") | self._inherited(name)
        number = self._nodes.get(style.get("data-style-name", ""), NOTHING)
        number = self._nodes.get((number / "map").get("apply-style-name") or "", number)
        text = font(style | (number / "text-properties").attributes)
        return Look(
            None if style.get("use-window-font-color") == "true" else text.colour,
            _colour(style, "background-color") or WHITE,
            text.size,
            "".join(map(_cell_code, number.children())) or ('""' if number else "General"),
        )

    def number_format(self, style: Style) -> NumberFormat | None:
        """Return the format that a style sets in place of the cells', as a code like Excel's."""
        node = self._nodes.get(style.get("data-style-name", ""))
        if not node or style.get("link-data-style-to-source") != "false":
            return None
        return NumberFormat("".join(map(_axis_code, node.children())) or '""')

    def _inherited(self, name: str | None) -> Style:
        found: Style = {}
        for _ in range(limits.NESTING.most):
            if not (style := self._nodes.get(name or "")):
                break
            for part in (style, *style.children()):
                found = part.attributes | found
            name = style.get("parent-style-name")
        return found


def centimetres(length: str | None) -> float | None:
    """Read a length such as `6.2988in`."""
    if not (match := _LENGTH.fullmatch(length or "")) or (number := to_number(match[1])) is None:
        return None
    return round(number * _CENTIMETRES[match[2]], 3)


def box(node: Node) -> Box:
    """Return the place and size that an element states."""
    return Box(*(centimetres(node.get(name)) or 0 for name in ("x", "y", "width", "height")))


def fill(style: Style, usual: str | None = None) -> str | None:
    """Return a style's fill, in the `usual` colour if it names none."""
    kind = style.get("fill", "solid")
    paint = _colour(style, "fill-color") or usual if kind == "solid" else kind
    return translucent(paint, _opacity(style.get("opacity")))


def line(style: Style, usual: str | None = None) -> Line:
    """Return a style's line, in the `usual` colour if it names none."""
    if style.get("stroke") == "none":
        return Line(INVISIBLE)
    return Line(
        translucent(_colour(style, "stroke-color") or usual, _opacity(style.get("stroke-opacity"))),
        _points(style.get("stroke-width")),
        "dash" if style.get("stroke") == "dash" else None,
    )


def font(style: Style) -> Font:
    """Return the size and colour of a style's text."""
    return Font(size=_points(style.get("font-size")), colour=_colour(style, "color"))


def _points(length: str | None) -> float | None:
    found = centimetres(length)
    return found and round(found / CM_PER_POINT, 2)


def _colour(style: Style, name: str) -> str | None:
    colour = style.get(name, "").upper()
    return colour if _COLOUR.fullmatch(colour) else None


def _opacity(text: str | None) -> float:
    if text is None or (number := to_number(text.removesuffix("%"))) is None:
        return 1
    return number / 100 if text.endswith("%") else number


def _axis_code(part: Node) -> str:
    """Write one part of an axis' number style as Excel would, without its literal text."""
    if part.name in _NUMERALS:
        return _digits(part)
    return _AXIS_DATES.get(part.name) or "%" * ("%" in part.text)


def _cell_code(part: Node) -> str:
    """Write one part of a cell's number style as Excel would."""
    if part.name in {"text", "currency-symbol"}:
        return "%" if part.text.strip() == "%" else '"{}"'.format(part.text.replace('"', ""))
    if part.name in _NUMERALS:
        return _digits(part, thousands=len(str(part.integer("display-factor", default=1))) // 3)
    return _CELL_DATES.get(part.name, "")


def _digits(part: Node, thousands: int = 0) -> str:
    if (places := part.number("decimal-places")) is None:
        return "General"
    return f"0.{'0' * int(min(places, _MOST_DECIMALS))}".rstrip(".") + "," * thousands
