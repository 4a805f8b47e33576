"""The pages that setup writes."""

from __future__ import annotations

import io
import zlib
from html import escape

from msgspec import Struct

from deskcheck import Dice
from deskcheck_onenote.readers.model import Line

Swatch = tuple[str, ...]
"""A picture of coloured tiles, as their colours row by row."""

_COLUMNS, _ROWS, _TILE = 4, 3, 60
_COLOURS = ("#b5452f", "#e8c547", "#3f7d4e", "#2d5d9f", "#f4f1ea", "#33302e", "#b98bd1")


class Draft(Struct, frozen=True, omit_defaults=True):
    """A page. Its last line is a reference, by which it is known after a move or a rename."""

    title: str
    lines: tuple[Line, ...]
    table: tuple[tuple[str, ...], ...] = ()
    swatches: tuple[Swatch, ...] = ()

    @property
    def reference(self) -> str:
        """The last line."""
        return f"Ref. {zlib.crc32(self.title.encode()):08X}"

    def body(self) -> str:
        """Return the HTML of its content. Graph drops the tags of list items, so it has none."""
        parts = [paragraph(line.text, *line.tags) for line in self.lines]
        if self.table:
            rows = ("".join(f"<td>{escape(cell)}</td>" for cell in row) for row in self.table)
            parts.append(f'<table border="1"><tr>{"</tr><tr>".join(rows)}</tr></table>')
        parts += [
            f'<img src="name:image{n}" alt="Tile sample"/>' for n in range(len(self.swatches))
        ]
        return "".join([*parts, paragraph(self.reference)])

    def images(self) -> dict[str, bytes]:
        """Return its pictures as PNGs, by the names that `body` gives them."""
        return {f"image{n}": _png(swatch) for n, swatch in enumerate(self.swatches)}


def note(title: str, *lines: str) -> Draft:
    """Draft a page of plain lines."""
    return Draft(title, tuple(map(Line, lines)))


def paragraph(text: str, *tags: str) -> str:
    """Write a paragraph, with its tags."""
    tagged = f' data-tag="{",".join(tags)}"' if tags else ""
    return f"<p{tagged}>{escape(text)}</p>"


def document(title: str, body: str) -> str:
    """Write a whole page."""
    head = f'<head><title>{escape(title)}</title><meta charset="utf-8"/></head>'
    return f"<!DOCTYPE html><html>{head}<body>{body}</body></html>"


def draw_swatch(dice: Dice) -> Swatch:
    """Draw a picture."""
    return tuple(dice.choice(_COLOURS) for _ in range(_COLUMNS * _ROWS))


def _png(swatch: Swatch) -> bytes:
    from PIL import Image

    tiles = Image.frombytes("RGB", (_COLUMNS, _ROWS), bytes.fromhex("".join(c[1:] for c in swatch)))
    file = io.BytesIO()
    tiles.resize((_COLUMNS * _TILE, _ROWS * _TILE), Image.Resampling.NEAREST).save(file, "PNG")
    return file.getvalue()
