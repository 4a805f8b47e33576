"""Blocks of cells, and how Excel spells them."""

from __future__ import annotations

import re
from collections.abc import Iterable, Iterator
from itertools import product
from typing import Final

from msgspec import Struct
from msgspec.structs import replace

LAST_ROW: Final = 1_048_576
LAST_COLUMN: Final = 16_384

_CELL = re.compile("([A-Za-z]{1,3})([0-9]{1,7})")
_CORNER = r"\$?([A-Za-z]{1,3})?\$?([0-9]{1,7})?"
_BLOCK = re.compile(rf"{_CORNER}(:{_CORNER})?")
_QUALIFIED = re.compile(r"(?:'((?:[^'\[\]]|'')+)'|([^'!,()\[\]\s]+))!([$A-Za-z0-9:]+)(?:, ?|$)")
_NEEDS_NO_QUOTES = re.compile(r"(?![A-Za-z]{1,3}[0-9]+$)[^\W\d][\w.]*")


class Area(Struct, frozen=True):
    """A rectangle of cells. Rows and columns count from 1, and both ends are inside it."""

    sheet: str
    top: int
    left: int
    bottom: int
    right: int

    def __str__(self) -> str:
        sheet = self.sheet
        if not _NEEDS_NO_QUOTES.fullmatch(sheet):
            sheet = "'{}'".format(sheet.replace("'", "''"))
        first = f"{sheet}!${letters(self.left)}${self.top}"
        return first if self.size == 1 else f"{first}:${letters(self.right)}${self.bottom}"

    @property
    def size(self) -> int:
        """How many cells it has."""
        return (self.bottom - self.top + 1) * (self.right - self.left + 1)

    def cells(self) -> Iterator[tuple[int, int]]:
        """Yield the row and column of each cell, row by row."""
        return product(range(self.top, self.bottom + 1), range(self.left, self.right + 1))

    def holds(self, cell: tuple[int, int]) -> bool:
        """Whether a row and column are inside it."""
        return self.top <= cell[0] <= self.bottom and self.left <= cell[1] <= self.right

    def overlaps(self, other: Area) -> bool:
        """Whether the two share a cell."""
        return (
            self.sheet == other.sheet
            and max(self.top, other.top) <= min(self.bottom, other.bottom)
            and max(self.left, other.left) <= min(self.right, other.right)
        )


def letters(column: int) -> str:
    """Return a column's name: `AB` for 28."""
    name = ""
    while column > 0:
        column, remainder = divmod(column - 1, 26)
        name = chr(ord("A") + remainder) + name
    return name


def parse_cell(text: str) -> tuple[int, int] | None:
    """Read `B2` as a row and a column."""
    match = _CELL.fullmatch(text)
    return (int(match[2]), _number(match[1])) if match else None


def parse_block(sheet: str, text: str) -> Area | None:
    """Read `B2`, `$B$2:$C$9`, `B:B` or `2:2` as cells of a sheet."""
    if not (match := _BLOCK.fullmatch(text)):
        return None
    column, row, colon, last_column, last_row = match.groups()
    if not colon:
        last_column, last_row = column, row
    alike = bool(column) == bool(last_column) and bool(row) == bool(last_row)
    if not alike or not ((column or row) if colon else (column and row)):
        return None
    left, right = sorted((_number(column), _number(last_column))) if column else (1, LAST_COLUMN)
    top, bottom = sorted((int(row), int(last_row))) if row else (1, LAST_ROW)
    on_the_grid = top >= 1 and bottom <= LAST_ROW and right <= LAST_COLUMN
    return Area(sheet, top, left, bottom, right) if on_the_grid else None


def parse(ref: str | None) -> tuple[Area, ...]:
    """Read a reference or a union of them. Anything else, such as a name, has no areas."""
    text = (ref or "").strip().removeprefix("=")
    if text.startswith("(") and text.endswith(")"):
        text = text[1:-1]
    areas, position = [], 0
    while position < len(text):
        match = _QUALIFIED.match(text, position)
        area = match and parse_block(match[2] or match[1].replace("''", "'"), match[3])
        if match is None or area is None:
            return ()
        areas.append(area)
        position = match.end()
    return tuple(areas)


def spell(areas: Iterable[Area]) -> str | None:
    """Write areas as Excel would, joining those that continue each other."""
    joined: list[Area] = []
    for area in areas:
        if joined and _continues(joined[-1], area):
            joined[-1] = replace(joined[-1], bottom=area.bottom, right=area.right)
        else:
            joined.append(area)
    text = ",".join(map(str, joined))
    return f"({text})" if len(joined) > 1 else text or None


def _continues(a: Area, b: Area) -> bool:
    below = (a.left, a.right, a.bottom + 1) == (b.left, b.right, b.top)
    beside = (a.top, a.bottom, a.right + 1) == (b.top, b.bottom, b.left)
    return a.sheet == b.sheet and (below or beside)


def _number(name: str) -> int:
    number = 0
    for letter in name.upper():
        number = number * 26 + ord(letter) - ord("A") + 1
    return number
