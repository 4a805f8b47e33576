"""Drawing the mock-up whose colours the agent samples."""

from __future__ import annotations

import io
from collections.abc import Mapping

from PIL import Image, ImageDraw, ImageFont
from PIL.PngImagePlugin import PngInfo

_COLUMNS = 3
_WIDTH, _HEIGHT, _CAPTION, _GAP, _TOP = 280, 170, 34, 30, 70
_PAPER, _INK, _RULE = "#FFFFFF", "#222222", "#BBBBBB"
_PERCEPTUAL = b"\0"


def picture(pairs: Mapping[str, tuple[str, str]]) -> bytes:
    """Return a PNG, tagged as sRGB, with a captioned card for each text and background colour.

    The letters' strokes are thick, so that a sample from inside one is the exact colour.
    """
    rows = -(-len(pairs) // _COLUMNS)
    size = _GAP + _COLUMNS * (_WIDTH + _GAP), _TOP + rows * (_CAPTION + _HEIGHT + _GAP)
    image = Image.new("RGB", size, _PAPER)
    pen = ImageDraw.Draw(image)
    pen.text((_GAP, _GAP), "Text styles, version 3", _INK, ImageFont.load_default(26), "lt")
    caption, sample = ImageFont.load_default(20), ImageFont.load_default(124)
    for index, (name, (text, background)) in enumerate(pairs.items()):
        row, column = divmod(index, _COLUMNS)
        left = _GAP + column * (_WIDTH + _GAP)
        top = _TOP + row * (_CAPTION + _HEIGHT + _GAP) + _CAPTION
        pen.text((left, top - 10), name, _INK, caption, "ls")
        pen.rectangle((left, top, left + _WIDTH, top + _HEIGHT), background, _RULE)
        middle = left + _WIDTH // 2, top + _HEIGHT // 2
        pen.text(middle, "Abc", text, sample, "mm", stroke_width=2, stroke_fill=text)
    chunks, file = PngInfo(), io.BytesIO()
    chunks.add(b"sRGB", _PERCEPTUAL)
    image.save(file, "PNG", pnginfo=chunks, dpi=(72, 72), compress_level=1)
    return file.getvalue()
