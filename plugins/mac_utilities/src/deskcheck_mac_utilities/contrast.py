"""The contrast of two sRGB colours, as WCAG 2 defines it."""

from __future__ import annotations

AA = 4.5
"""The least ratio that normal text may have at level AA."""

_WEIGHTS = (0.2126, 0.7152, 0.0722)


def channels(colour: str) -> bytes:
    """Return the red, green and blue of a colour such as `#1A2B3C`."""
    return bytes.fromhex(colour.removeprefix("#"))


def ratio(first: str, second: str) -> float:
    """Return the contrast ratio, from 1 to 21, whichever colour is the lighter."""
    darker, lighter = sorted(map(_luminance, (first, second)))
    return (lighter + 0.05) / (darker + 0.05)


def _luminance(colour: str) -> float:
    shares = (channel / 255 for channel in channels(colour))
    linear = (s / 12.92 if s <= 0.04045 else ((s + 0.055) / 1.055) ** 2.4 for s in shares)
    return sum(weight * light for weight, light in zip(_WEIGHTS, linear, strict=True))
