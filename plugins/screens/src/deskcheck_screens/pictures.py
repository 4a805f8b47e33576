"""Measuring a picture that an agent saved."""

from __future__ import annotations

from PIL import Image

from deskcheck.reading import open_picture, parsing
from deskcheck_screens.model import Box, Screenshot

_OPAQUE = 250
_SOLID = [255 * (alpha >= _OPAQUE) for alpha in range(256)]
_POINTS_PER_INCH = 72
_RETINA_SCALES = (2, 3)
_MARKS = (b"ASCII\0\0\0Screenshot", b"UserComment>Screenshot<")


def read_screenshot(data: bytes) -> Screenshot:
    """Measure a picture."""
    picture = open_picture(data)
    colour = _in_colour(picture)
    comments = [picture.info.get(key) for key in ("exif", "xmp")]
    return Screenshot(
        format=picture.format or "",
        width=picture.width,
        height=picture.height,
        scale=_scale(picture),
        window=_opaque_part(colour),
        blank=colour.getcolors(1) is not None,
        marked=any(mark in each for each in comments if isinstance(each, bytes) for mark in _MARKS),
    )


def read_window(data: bytes) -> tuple[Box, Image.Image]:
    """Return where a picture's opaque part lies, and that part in grey."""
    colour = _in_colour(open_picture(data))
    window = _opaque_part(colour)
    return window, colour.convert("L").crop(window.edges)


def _in_colour(picture: Image.Image) -> Image.Image:
    with parsing("a picture"):
        return picture if picture.mode == "RGBA" else picture.convert("RGBA")


def _opaque_part(colour: Image.Image) -> Box:
    left, top, right, bottom = colour.getchannel("A").point(_SOLID).getbbox() or (0, 0, 0, 0)
    return Box(left, top, right - left, bottom - top)


def _scale(picture: Image.Image) -> int:
    """Go by the resolution, which a file may give as anything at all."""
    try:
        dpi = float(picture.info["dpi"][0])
    except (LookupError, TypeError, ValueError):
        return 1
    return next((scale for scale in _RETINA_SCALES if abs(dpi - scale * _POINTS_PER_INCH) < 1), 1)
