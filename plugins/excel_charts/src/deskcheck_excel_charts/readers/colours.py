"""Writing colours as the model has them, and the changes that Office makes to them."""

from __future__ import annotations

import colorsys
from collections.abc import Sequence

from deskcheck_excel_charts.readers.model import INVISIBLE

Rgb = Sequence[float]
"""The shares of red, green and blue, each from 0 to 1."""


def to_hex(rgb: Rgb) -> str:
    """Write a colour as `#RRGGBB`."""
    return "#" + "".join(f"{round(_clamped(share) * 255):02X}" for share in rgb)


def to_rgb(colour: str) -> Rgb:
    """Read `#RRGGBB`."""
    return [channel / 255 for channel in bytes.fromhex(colour[1:])]


def translucent(colour: str | None, opacity: float) -> str | None:
    """Return a plain colour at an opacity from 0 to 1. Of any other fill, only 0 is kept."""
    if not opacity > 0:
        return INVISIBLE
    is_plain = colour is not None and len(colour) == len("#RRGGBB") and colour.startswith("#")
    return f"{colour}{round(opacity * 255):02X}" if is_plain and opacity < 1 else colour


def adjusted(rgb: Rgb, *, lightness: float = 1, offset: float = 0, saturation: float = 1) -> Rgb:
    """Multiply a colour's lightness and saturation, and add an offset to its lightness."""
    hue, light, vividness = colorsys.rgb_to_hls(*rgb)
    light = _clamped(light * lightness + offset)
    return colorsys.hls_to_rgb(hue, light, _clamped(vividness * saturation))


def linear(share: float) -> float:
    """Return the amount of light that a share of sRGB stands for."""
    return share / 12.92 if share <= 0.04045 else float(((share + 0.055) / 1.055) ** 2.4)


def encoded(light: float) -> float:
    """Return the share of sRGB that stands for an amount of light."""
    light = _clamped(light)
    return light * 12.92 if light <= 0.0031308 else float(1.055 * light ** (1 / 2.4) - 0.055)


def _clamped(share: float) -> float:
    return 0 if share < 0 else min(share, 1)
