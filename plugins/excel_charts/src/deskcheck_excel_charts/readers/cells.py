"""The cells of a sheet that hold something, by row and column. A date is its serial number."""

from __future__ import annotations

import hashlib
from collections.abc import Iterator, Mapping, Sequence
from itertools import count, takewhile
from operator import itemgetter

import msgspec

from deskcheck_excel_charts.readers.model import Value

Place = tuple[int, int]
Cells = Mapping[Place, Value]


class DenseCells(Cells):
    """Cells kept in the rows that they came in, from A1, in which an empty one is "".

    Turning thousands of rows into a dictionary would take as long as reading them.
    """

    def __init__(self, rows: Sequence[Sequence[Value]]) -> None:
        self.rows = rows

    def __getitem__(self, cell: Place) -> Value:
        row, column = cell
        values = self.rows[row - 1] if 0 < row <= len(self.rows) else ()
        if not 0 < column <= len(values) or values[column - 1] == "":
            raise KeyError(cell)
        return values[column - 1]

    def __iter__(self) -> Iterator[Place]:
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


def fingerprint(cells: Cells) -> str:
    """Return a hash of all the values and their places. Cells that share one are the same."""
    held = cells.rows if isinstance(cells, DenseCells) else cells
    return hashlib.sha256(msgspec.msgpack.encode(held)).hexdigest()
