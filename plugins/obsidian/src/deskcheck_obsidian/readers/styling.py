"""Whether text can be read inside an HTML element, on the page of the default light theme."""

from __future__ import annotations

import re
from html import unescape

from msgspec import Struct

from deskcheck import sight
from deskcheck_kit import css

PAPER = "#FFFFFF"

_UNDRAWN = {"script", "style", "template", "iframe", "noscript", "title", "dialog"}
_ATTRIBUTE = re.compile(r"""([\w-]++)(?:\s*+=\s*+("[^"]*"|'[^']*'|\S+))?""")
_QUANTITY = re.compile(r"([-+]?(?:\d{1,9}(?:\.\d*)?|\.\d+))([a-z%]*)")
_POINTS = {"px": 0.75, "pt": 1, "pc": 12, "in": 72, "cm": 28.35, "mm": 2.835, "rem": 12, "": 0.75}
_SHARES = {"em": 1, "%": 0.01, "ex": 0.5, "ch": 0.5, "vw": 0.6, "vh": 0.6}
_SWITCHED_OFF = re.compile(
    r"display:none|(?:content-)?visibility:(?:hidden|collapse)"
    r"|clip:rect\([01px,]*\)|clip-path:(?:inset\((?:[5-9]\d|100)%\)|circle\(0\w*\))"
)
_SCALE = re.compile(r"scale[xy]?\(([^,)]*)")
_SHIFT = re.compile(r"translate[xy]?\(([^,)]*)")
_OFFSETS = ("left", "right", "top", "bottom", "margin-left", "margin-top", "text-indent")
_EXTENTS = ("width", "height", "max-width", "max-height")
_OFF_THE_PAGE = 600  # points: wider than a note's column of text


class Ink(Struct, frozen=True):
    """How text is drawn at some place in a note."""

    colour: str = "#222222"
    background: str = PAPER
    opacity: float = 1
    points: float = 12
    is_displayed: bool = True

    @property
    def flaw(self) -> str | None:
        """Why such text cannot be read, if it cannot."""
        if not self.is_displayed:
            return "in an element that is not displayed"
        if self.points < sight.SMALLEST_POINTS:
            return "too small to read"
        drawn = sight.blend(self.colour, self.background, self.opacity)
        return None if sight.is_legible(drawn, self.background) else "too faint to read"

    def within(self, element: str, attributes: str) -> Ink:
        """Return the ink inside an element, given its name and the rest of its opening tag."""
        style = _declarations(attributes.lower())
        fill = style.get("background-color") or style.get("background", "")
        background = painted(fill, self.background) or self.background
        colour = style.get("-webkit-text-fill-color") or style.get("color", "")
        scale = _SCALE.search(style.get("transform", ""))
        points = _length(style.get("font-size", ""), self.points)
        is_off = element in _UNDRAWN or _is_put_away(style)
        return Ink(
            colour=painted(colour, background) or self.colour,
            background=background,
            opacity=self.opacity * _share(style.get("opacity", "")),
            points=(self.points if points is None else points) * _share(scale[1] if scale else ""),
            is_displayed=self.is_displayed and not is_off,
        )


def painted(colour: str, background: str) -> str | None:
    """Return what a CSS colour, or the theme's page, shows as on a background."""
    is_page = re.match(r"var\(--background-(?:primary|secondary)", colour)
    return PAPER if is_page else css.painted(colour, background, in_browser=True)


def _declarations(attributes: str) -> dict[str, str]:
    """Return an element's inline style, with the attributes that stand for one."""
    values = {name: unescape(value.strip("\"'")) for name, value in _ATTRIBUTE.findall(attributes)}
    style = {"color": values.get("color", ""), "display": "none" if "hidden" in values else ""}
    return style | css.declarations(re.sub("![^;]*", "", values.get("style", "")))


def _is_put_away(style: dict[str, str]) -> bool:
    """Whether a style turns its element off, crops it to nothing, or moves it off the page."""
    if any(_SWITCHED_OFF.fullmatch(f"{n}:{value}".replace(" ", "")) for n, value in style.items()):
        return True
    shifts = [*(style.get(n, "") for n in _OFFSETS), *_SHIFT.findall(style.get("transform", ""))]
    if any(abs(_length(shift, 12) or 0) > _OFF_THE_PAGE for shift in shifts):
        return True
    extents = (_length(style.get(name, ""), _OFF_THE_PAGE) for name in _EXTENTS)
    is_tiny = any(each is not None and each < sight.SMALLEST_POINTS for each in extents)
    return is_tiny and style.get("overflow") in {"hidden", "clip"}


def _length(value: str, whole: float) -> float | None:
    """Return a length in points. A relative one is a share of `whole`."""
    if (found := _QUANTITY.fullmatch(value)) is None:
        return None
    unit = _SHARES[found[2]] * whole if found[2] in _SHARES else _POINTS.get(found[2])
    return None if unit is None else float(found[1]) * unit


def _share(value: str) -> float:
    found = _QUANTITY.fullmatch(value.strip())
    return abs(float(found[1])) / (100 if found[2] else 1) if found else 1
