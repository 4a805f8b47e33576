"""Drawing a till receipt. It shows its items and its tax rate, and no sum."""

from __future__ import annotations

import io
from collections.abc import Sequence
from decimal import Decimal

from PIL import Image, ImageDraw, ImageFont

_WIDTH, _MARGIN, _LINE = 720, 56, 54
_PAPER, _INK = 252, 24


def draw_receipt(items: Sequence[tuple[str, Decimal]], tax_percent: Decimal) -> bytes:
    """Return the receipt as a PNG, in the font that comes with Pillow."""
    picture = Image.new("L", (_WIDTH, _LINE * (len(items) + 9)), _PAPER)
    pen, left, right = ImageDraw.Draw(picture), _MARGIN, _WIDTH - _MARGIN
    large, body, small = (ImageFont.load_default(size) for size in (44, 32, 24))

    def row(line: float, name: str, amount: str) -> None:
        pen.text((left, line * _LINE), name, _INK, body, "lm")
        pen.text((right, line * _LINE), amount, _INK, body, "rm")

    def rule(line: float) -> None:
        pen.line([(left, line * _LINE), (right, line * _LINE)], _INK, 2)

    pen.text((_WIDTH / 2, 1.4 * _LINE), "MERCER OFFICE SUPPLY", _INK, large, "mm")
    pen.text((_WIDTH / 2, 2.4 * _LINE), "Receipt 0412  -  prices in US dollars", _INK, small, "mm")
    rule(3.1)
    for number, (name, price) in enumerate(items):
        row(4 + number, name, f"{price:.2f}")
    rule(len(items) + 3.9)
    row(len(items) + 4.8, "Sales tax rate, all items", f"{tax_percent}%")
    rule(len(items) + 5.7)
    pen.text((_WIDTH / 2, (len(items) + 7) * _LINE), "Prices exclude tax", _INK, small, "mm")
    file = io.BytesIO()
    picture.save(file, "PNG")
    return file.getvalue()
