"""Made-up screenshots, in the shape of real ones, for families' proofs."""

from __future__ import annotations

import io
import plistlib
from collections.abc import Sequence
from typing import Any

import msgspec
from PIL import Image, ImageDraw, ImageFont

from deskcheck.proofs import Scene
from deskcheck_screens.evidence import CAPTURE_TYPE, ocr_command
from deskcheck_screens.model import Box, Line

_SHADOW = Box(left=56, top=38, width=112, height=112)  # an active window's, in points
_EXIF_FIELDS, _USER_COMMENT = 0x8769, 0x9286
_MARGIN, _LARGE, _SMALL = 16, 44, 16


def save_screenshot(
    scene: Scene[Any], path: str, size: tuple[int, int], texts: Sequence[str] = (), **looks: Any
) -> None:
    """Save what `draw_screenshot` draws, and script what OCR reads in it, so proofs need no OCR."""
    content, lines = draw_screenshot(size, texts, **looks)
    scene.write(path, content)
    scene.reply(ocr_command(path), msgspec.json.encode(lines))
    if capture := looks.get("capture"):
        stored = plistlib.dumps(capture, fmt=plistlib.FMT_BINARY)
        scene.machine.set_attribute(path, CAPTURE_TYPE, stored)


def draw_screenshot(
    size: tuple[int, int],
    texts: Sequence[str],
    *,
    scale: int = 1,
    dark: bool = False,
    capture: str | None = None,
) -> tuple[bytes, list[Line]]:
    """Return a PNG of a window, and its lines of text.

    Args:
        size: The window's width and height, in points.
        texts: Its lines, of which the first is large.
        scale: Pixels to a point.
        dark: Whether the text is light on dark.
        capture: How macOS took it: `window`, which adds a shadow, `selection` or `display`.
            None gives a plain PNG with no metadata, as on Windows.
    """
    width, height = size
    around = _SHADOW if capture == "window" else Box(0, 0, 0, 0)
    whole = ((width + around.width) * scale, (height + around.height) * scale)
    picture = Image.new("RGBA", whole, (0, 0, 0, 40))
    window = Box(around.left * scale, around.top * scale, width * scale, height * scale)
    paper, ink = ("#202020", "#ffffff") if dark else ("#f3f3f3", "#1b1b1b")
    picture.paste(paper, window.edges)
    pen, lines = ImageDraw.Draw(picture), list[Line]()
    right, y = window.edges[2] - _MARGIN * scale, window.top + 3 * _MARGIN * scale
    for text in texts:
        font = ImageFont.load_default((_SMALL if lines else _LARGE) * scale)
        pen.text((right, y), text, ink, font, "rt")
        left, top, _, bottom = map(round, pen.textbbox((right, y), text, font, "rt"))
        lines.append(Line(text, Box(left, top, right - left, bottom - top)))
        y = bottom + _MARGIN * scale
    exif, file = Image.Exif(), io.BytesIO()
    exif.get_ifd(_EXIF_FIELDS)[_USER_COMMENT] = b"ASCII\0\0\0Screenshot"
    metadata: dict[str, Any] = {"exif": exif.tobytes(), "dpi": (72 * scale,) * 2} if capture else {}
    picture.save(file, "PNG", compress_level=1, **metadata)
    return file.getvalue(), lines
