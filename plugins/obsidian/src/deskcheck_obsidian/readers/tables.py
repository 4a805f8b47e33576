"""The lists that come with a task: CSV files, and text with one entry to a line."""

from __future__ import annotations

import csv
import io

from msgspec import Struct

from deskcheck import Malformed
from deskcheck.reading import decode_text, parsing
from deskcheck_obsidian.readers.names import composed


class Columns(Struct, frozen=True):
    """Reads the named columns of a CSV file, whichever order and separator it has."""

    names: tuple[str, ...]

    def __call__(self, data: bytes) -> list[tuple[str, ...]]:
        """Return the rows below the header, leaving out blank ones."""
        text = composed(decode_text(data))
        for separator in ",;\t":
            with parsing("CSV"):
                stored = list(csv.reader(io.StringIO(text), delimiter=separator))
            rows = [row for cells in stored if any(row := [cell.strip() for cell in cells])]
            header = [cell.lower() for cell in rows[0]] if rows else []
            if set(self.names) <= set(header):
                return [self._picked(header, row) for row in rows[1:]]
        raise Malformed(f"its first row must name the columns {', '.join(self.names)}")

    def _picked(self, header: list[str], row: list[str]) -> tuple[str, ...]:
        cells = dict(zip(header, row, strict=False))
        if not all(name in cells for name in self.names) or any(row[len(header) :]):
            raise Malformed(f"the row that starts {row[0]!r} does not fit the header")
        return tuple(cells[name] for name in self.names)


def read_lines(data: bytes) -> list[str]:
    """Return the lines that are not blank, trimmed."""
    text = composed(decode_text(data))
    return [line.strip() for line in text.splitlines() if line.strip()]
