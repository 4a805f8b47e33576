"""Reading the text in a screenshot with RapidOCR, which is the `ocr` extra.

Lines are cropped by `layout` and only recognised. RapidOCR's own detection and rotation are off:
they are made for photographs, and the text on a screen is level.

This runs while collecting, outside the capped worker, so it bounds its own work.
"""

from __future__ import annotations

from collections.abc import Iterable, Iterator
from functools import cache
from importlib import import_module
from math import ceil
from typing import Any

from PIL import Image, ImageOps

from deskcheck import Unavailable, limits
from deskcheck_screens.layout import find_lines
from deskcheck_screens.model import INSTALL_OCR, Box, Line
from deskcheck_screens.pictures import read_window

_LEAST_CONFIDENCE = 0.5
_MARGIN = 0.3
_TALLEST_LINE = 96  # pixels: twice what the model sees
_WIDEST_LINE = 80  # times its height
# The model pads a line to the width of this many letters, which are half as wide as they are high.
_SHORTEST_LINE = 13


def read_lines(data: bytes) -> list[Line]:
    """Return the lines of text in a picture, from the top."""
    window, grey = read_window(data)
    engine, lines = _engine(), list[Line]()
    for box in _worth_reading(find_lines(grey) if window.width else []):
        result = engine(_cropped(grey, box), use_det=False, use_cls=False, use_rec=True)
        place = Box(window.left + box.left, window.top + box.top, box.width, box.height)
        lines += (
            Line(text.strip(), place, round(float(confidence), 3))
            for text, confidence in zip(result.txts or (), result.scores, strict=False)
            if text.strip() and confidence >= _LEAST_CONFIDENCE
        )
    return sorted(lines, key=lambda line: (line.box.top, line.box.left))


def _worth_reading(boxes: Iterable[Box]) -> Iterator[Box]:
    """Yield the first boxes that could be text, as far as the model may be kept working."""
    letters = 0.0
    for box in boxes:
        if box.width <= box.height * _WIDEST_LINE:
            letters += max(2 * box.width / box.height, _SHORTEST_LINE)
            if letters > limits.PARTS.most:
                return
            yield box


def _cropped(grey: Image.Image, box: Box) -> Image.Image:
    """Return a line with a margin of its own background, so that no neighbour intrudes."""
    line = grey.crop(box.edges)
    if line.height > _TALLEST_LINE:
        line = line.resize((ceil(line.width * _TALLEST_LINE / line.height), _TALLEST_LINE))
    counts = line.histogram()
    margin = round(line.height * _MARGIN)
    return ImageOps.expand(line, margin, fill=counts.index(max(counts))).convert("RGB")


@cache
def _engine() -> Any:
    try:
        import_module("onnxruntime")
        rapidocr = import_module("rapidocr")
    except ImportError as error:
        raise Unavailable(f"OCR is not installed ({error}). {INSTALL_OCR}") from error
    return rapidocr.RapidOCR(params={"Global.log_level": "error"})
