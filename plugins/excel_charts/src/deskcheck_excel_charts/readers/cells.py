"""The cells of a sheet that hold something, by row and column. A date is its serial number."""

from __future__ import annotations

import hashlib
from collections.abc import Iterator, Mapping, Sequence
from functools import cached_property
from itertools import count, takewhile
from operator import itemgetter

import msgspec

from deskcheck_excel_charts.readers.model import Value

Cells = Mapping[tuple[int, int], Value]


class DenseCells(Cells):
    """Cells kept in the rows that they came in, from A1, in which an empty one is "".

    Turning thousands of rows into a dictionary would take as long as reading them.
    """

    def __init__(self, rows: Sequence[Sequence[Value]]) -> None:
        self.rows = rows

    @cached_property
    def fingerprint(self) -> str:
        """A hash of all the values and their places, however the file spelt them."""
        return hashlib.sha256(msgspec.msgpack.encode(self.rows)).hexdigest()

    def __getitem__(self, cell: tuple[int, int]) -> Value:
        row, column = cell
        values = self.rows[row - 1] if 0 < row <= len(self.rows) else ()
        if not 0 < column <= len(values) or values[column - 1] == "":
            raise KeyError(cell)
        return values[column - 1]

    def __iter__(self) -> Iterator[tuple[int, int]]:
        for row, values in enumerate(self.rows, 1):
            yield from ((row, column) for column, value in enumerate(values, 1) if value != "")

    def __len__(self) -> int:
        return sum(len(values) - values.count("") for values in self.rows)


def table_column(cells: Cells, column: int) -> list[Value]:
    """Return a column of the table at A1, from below its header to the last row of column A."""
    if isinstance(cells, DenseCells) and (1, column) in cells:
        keys, values = (list(map(itemgetter(c - 1), cells.rows[1:])) for c in (1, column))
        if all(keys) and all(values):  # no gap, which is quick to tell
            return values
    rows = takewhile(lambda row: (row, 1) in cells, count(2))
    return [cells.get((row, column)) for row in rows]


def includes(whole: Cells, part: Cells) -> bool:
    """Whether each of some cells is among others, in the same place and with the same value."""
    return whole is part or all(whole.get(cell) == value for cell, value in part.items())
