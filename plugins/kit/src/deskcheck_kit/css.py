"""Inline CSS. A family that reads its colours depends on coloraide."""

from __future__ import annotations

import re
from functools import lru_cache

from deskcheck import sight
from deskcheck.reading import parsing

_IMPORTANT = re.compile(r"!\s*important\s*\Z", re.IGNORECASE)


def declarations(style: str) -> dict[str, str]:
    """Return the value of each property that a `style` attribute sets."""
    pairs = (each.partition(":") for each in style.split(";"))
    return {name.strip(): _IMPORTANT.sub("", value).strip() for name, _, value in pairs}


@lru_cache(maxsize=256)
def painted(value: str, background: str, *, in_browser: bool = False) -> str | None:
    """Return what a colour shows as on a background, or None if the value is no colour.

    A browser also takes the colour that starts a longer value, and clips one that is too vivid.
    """
    if not value:
        return None
    from coloraide import Color

    if (found := Color.match(value, fullmatch=not in_browser)) is None:
        return None
    with parsing("a colour"):  # huge numbers overflow
        colour = found.color.convert("srgb")
        solid = colour.to_string(hex=True, alpha=False, fit="clip" if in_browser else True)
    return sight.blend(solid, background, colour.alpha(nans=False))
