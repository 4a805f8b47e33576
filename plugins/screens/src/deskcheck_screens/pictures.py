"""Opening and measuring a picture that an agent saved."""

from __future__ import annotations

import io
import warnings

from PIL import Image, UnidentifiedImageError

from deskcheck import Malformed, OverLimit
from deskcheck.reading import parsing
from deskcheck_screens.model import Box, Screenshot

MAX_PIXELS = 40_000_000
"""More than an 8K display has."""

_FORMATS = ("PNG", "JPEG", "TIFF", "BMP", "GIF")
_OPAQUE = 250
_POINTS_PER_INCH = 72
_MOST_SCALE = 3
_MARKS = (b"ASCII\0\0\0Screenshot", b"UserComment>Screenshot<")


def open_picture(data: bytes) -> Image.Image:
    """Decode a picture of a bounded size, in one of the formats that screenshot tools save."""
    with parsing("a picture"), warnings.catch_warnings(action="ignore"):
        try:
            picture = Image.open(io.BytesIO(data), formats=_FORMATS)
        except UnidentifiedImageError:
            raise Malformed(f"it is not a picture ({', '.join(_FORMATS)})") from None
        if picture.width * picture.height > MAX_PIXELS:
            raise OverLimit(f"the picture has more than {MAX_PIXELS:,} pixels")
        picture.load()
        return picture


def read_screenshot(data: bytes) -> Screenshot:
    """Measure a picture."""
    picture = open_picture(data)
    with parsing("a picture"):
        colour = picture.convert("RGBA")
    window = opaque_part(colour)
    comments = [picture.info.get(key) for key in ("exif", "xmp")]
    return Screenshot(
        format=picture.format or "",
        width=picture.width,
        height=picture.height,
        scale=_scale(picture),
        window=window,
        blank=colour.getcolors(1) is not None,
        marked=any(mark in each for each in comments if isinstance(each, bytes) for mark in _MARKS),
    )


def opaque_part(picture: Image.Image) -> Box:
    """Return the box around what cannot be seen through in an RGBA picture."""
    solid = picture.getchannel("A").point(lambda alpha: 255 * (alpha >= _OPAQUE))
    left, top, right, bottom = solid.getbbox() or (0, 0, 0, 0)
    return Box(left, top, right - left, bottom - top)


def _scale(picture: Image.Image) -> int:
    dpi = float(picture.info.get("dpi", (0, 0))[0])
    scales = range(1, _MOST_SCALE + 1)
    return next((scale for scale in scales if abs(dpi - scale * _POINTS_PER_INCH) < 1), 1)
