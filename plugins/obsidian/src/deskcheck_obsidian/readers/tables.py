"""The lists that come with a task: CSV files, and text with one entry to a line."""

from __future__ import annotations

import csv
import io

from deskcheck import Malformed
from deskcheck.reading import decode_text, parsing
from deskcheck_obsidian.readers.vault import composed


def read_columns(names: tuple[str, ...], data: bytes) -> list[tuple[str, ...]]:
    """Return the named columns of a CSV file, whichever order and separator it has."""
    text = composed(decode_text(data))
    for separator in ",;\t":
        with parsing("CSV"):
            stored = list(csv.reader(io.StringIO(text), delimiter=separator))
        rows = [row for cells in stored if any(row := [cell.strip() for cell in cells])]
        header = [cell.lower() for cell in rows[0]] if rows else []
        if set(names) <= set(header):
            return [_picked(names, header, row) for row in rows[1:]]
    raise Malformed(f"its first row must name the columns {', '.join(names)}")


def _picked(names: tuple[str, ...], header: list[str], row: list[str]) -> tuple[str, ...]:
    cells = dict(zip(header, row, strict=False))
    if not all(name in cells for name in names) or any(row[len(header) :]):
        raise Malformed(f"the row that starts {row[0]!r} does not fit the header")
    return tuple(cells[name] for name in names)


def read_lines(data: bytes) -> list[str]:
    """Return the lines that are not blank, trimmed."""
    text = composed(decode_text(data))
    return [line.strip() for line in text.splitlines() if line.strip()]
