"""Reading the text in a screenshot with RapidOCR, which is the `ocr` extra.

Lines are cropped by `layout` and only recognised. RapidOCR's own detection and rotation are off:
they are made for photographs, and the text on a screen is level.
"""

from __future__ import annotations

from functools import cache
from importlib import import_module
from typing import Any

from PIL import Image, ImageOps

from deskcheck import Unavailable
from deskcheck.reading import parsing
from deskcheck_screens.evidence import NEEDS_OCR
from deskcheck_screens.layout import find_lines
from deskcheck_screens.model import Box, Line
from deskcheck_screens.pictures import opaque_part, open_picture

_LEAST_CONFIDENCE = 0.5
_MARGIN = 0.3
_WIDEST_LINE = 80  # times its height


def read_lines(data: bytes) -> list[Line]:
    """Return the lines of text in a picture, from the top."""
    engine, picture = _engine(), open_picture(data)
    with parsing("a picture"):
        colour = picture.convert("RGBA")
    window = opaque_part(colour)
    if not window.width:
        return []
    grey = colour.crop(window.edges).convert("L")
    lines: list[Line] = []
    for box in find_lines(grey):
        if box.width > box.height * _WIDEST_LINE:
            continue
        result = engine(_cropped(grey, box), use_det=False, use_cls=False, use_rec=True)
        place = Box(window.left + box.left, window.top + box.top, box.width, box.height)
        lines += (
            Line(text.strip(), place, round(float(confidence), 3))
            for text, confidence in zip(result.txts or (), result.scores, strict=False)
            if text.strip() and confidence >= _LEAST_CONFIDENCE
        )
    return sorted(lines, key=lambda line: (line.box.top, line.box.left))


def _cropped(grey: Image.Image, box: Box) -> Image.Image:
    """Return a line with a margin of its own background, so that no neighbour intrudes."""
    line = grey.crop(box.edges)
    counts = line.histogram()
    margin = round(box.height * _MARGIN)
    return ImageOps.expand(line, margin, fill=counts.index(max(counts))).convert("RGB")


@cache
def _engine() -> Any:
    try:
        import_module("onnxruntime")
        rapidocr = import_module("rapidocr")
    except ImportError as error:
        raise Unavailable(f"OCR is not installed ({error}). {NEEDS_OCR.fix}") from error
    return rapidocr.RapidOCR(params={"Global.log_level": "error"})
