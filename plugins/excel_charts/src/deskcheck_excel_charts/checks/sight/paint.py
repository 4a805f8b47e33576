"""Blending fills with their backgrounds, and telling whether a mark or a text shows on them.

A background is known only as the shades that it may have: a gradient has several. A thing counts
as unseen only if it shows on none of them, so doubt is always in the agent's favour.
"""

from __future__ import annotations

import re
from collections.abc import Iterable
from itertools import product
from typing import Final

from deskcheck import sight
from deskcheck_excel_charts.readers.appearance import BLACK, WHITE
from deskcheck_excel_charts.readers.model import INVISIBLE, Font

Ground = tuple[str, ...]
"""The shades that a background may have."""

_COLOUR = re.compile("(#[0-9A-F]{6})([0-9A-F]{2})?")
_ANY_SHADE: Final = (BLACK, WHITE)
_MOST_SHADES: Final = 16


def laid(paint: str | None, ground: Ground) -> Ground:
    """Return the shades of a fill on a background. One that is not known may have any."""
    if paint == INVISIBLE:
        return ground
    if not (colours := _COLOUR.findall(paint or "")):
        return _ANY_SHADE
    mixed = (
        sight.blend(colour, shade, int(alpha or "FF", 16) / 255)
        for colour, alpha in colours
        for shade in ground
    )
    return either(mixed, ground if INVISIBLE in (paint or "") else ())


def either(*grounds: Iterable[str]) -> Ground:
    """Return a background that may be any of several."""
    shades = tuple(dict.fromkeys(shade for ground in grounds for shade in ground))
    return shades if len(shades) <= _MOST_SHADES else _ANY_SHADE


def is_opaque(fill: str) -> bool:
    """Whether black on white could no longer be read through a fill."""
    pairs = zip(laid(fill, (BLACK,)), laid(fill, (WHITE,)), strict=False)
    return INVISIBLE not in fill and not any(sight.is_legible(*pair) for pair in pairs)


def why_unseen(ground: Ground, *paints: str | None) -> str | None:
    """Say why a mark does not show in any of its paints, such as its fill and its outline."""
    for paint, under in product(paints, ground):
        if any(sight.stands_out(shade, under) for shade in laid(paint, (under,))):
            return None
    paint = next((each for each in paints if each != INVISIBLE), None)
    return f"is {_named(paint)} on {' and '.join(ground)}" if paint else "has no fill and no line"


def why_unread(font: Font | None, ground: Ground, ink: str | None = None) -> str | None:
    """Say why text cannot be read, given the colour that it has if its font sets none."""
    font = font or Font()
    if font.size is not None and font.size < sight.SMALLEST_POINTS:
        return f"{font.size:g} pt high"
    if (colour := font.colour or ink) == INVISIBLE:
        return "in letters with no fill"
    ground = laid(font.fill or INVISIBLE, ground)
    if any(sight.is_legible(shade, under) for under in ground for shade in laid(colour, (under,))):
        return None
    return f"{_named(colour)} on {' and '.join(ground)}"


def flaw(subject: str, *whys: str | None) -> str:
    """Word the first reason why something does not show. With none, the flaw is empty."""
    return next((f"{subject} {why}" for why in whys if why), "")


def _named(paint: str | None) -> str:
    if (match := _COLOUR.fullmatch(paint or "")) and match[2]:
        return f"{match[1]}, {1 - int(match[2], 16) / 255:.0%} transparent,"
    return paint or "automatic"
