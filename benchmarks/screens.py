"""How well OCR reads a calculator's readout, beside RapidOCR's own defaults on the same pictures.

Needs the `ocr` extra of deskcheck-screens. The pictures are drawn, in Pillow's own font.
"""

import sys
import time
from collections.abc import Callable
from itertools import product

from rapidocr import RapidOCR

from deskcheck_screens.ocr import read_lines
from deskcheck_screens.proofs import draw_screenshot

READOUTS = ("0", "6", "9", "0.5", "-17", "929", "5.41", "1,234.56", "5.409356725", "6,636.556")
SIZE = (336, 300)


def measure(name: str, read: Callable[[bytes], list[str]]) -> None:
    """Report how many readouts are read exactly, large and small, in light and dark."""
    cases = [
        (text, draw_screenshot(SIZE, [text] if large else ["Menu", text], dark=dark)[0])
        for text, large, dark in product(READOUTS, (True, False), (True, False))
    ]
    read(cases[0][1])  # loads the models
    began = time.process_time()
    right = sum(text in read(picture) for text, picture in cases)
    each = (time.process_time() - began) / len(cases) * 1000
    sys.stdout.write(f"{name:20} {right} of {len(cases)} exact, {each:.0f} CPU ms a picture\n")


if __name__ == "__main__":
    defaults = RapidOCR(params={"Global.log_level": "error"})
    measure("cropped lines", lambda picture: [line.text for line in read_lines(picture)])
    measure("RapidOCR's defaults", lambda picture: list(defaults(picture).txts or ()))
