"""Changes among lines of text and rows of tables, whose order is not compared."""

from __future__ import annotations

from collections import Counter
from collections.abc import Iterator, Mapping

from deskcheck_file_checks import checks
from deskcheck_file_checks.checks import Cells, Check, RowAbsent, RowCount, RowPresent
from deskcheck_file_checks.diff.noise import is_noise, steady_part
from deskcheck_file_checks.readers.model import Frame, Unread


def line_changes(file: str, before: list[str], after: list[str]) -> Iterator[Check]:
    """Yield checks for the lines that came, went or were repeated."""
    old, new = Counter(before), Counter(after)
    changed = [line for line in old | new if old[line] != new[line] and line.strip()]
    steady = [line for line in changed if not is_noise("", line)]
    if added := [line for line in steady if line not in old]:
        yield checks.LinesPresent(file=file, lines=added)
    if removed := [line for line in steady if line not in new]:
        yield checks.LinesAbsent(file=file, lines=removed)
    for line in steady:
        if line in old and line in new:
            yield checks.LineCount(file=file, exact=line, equals=new[line])
    parts = (steady_part(line).strip() for line in changed if is_noise("", line))
    for part in filter(None, dict.fromkeys(parts)):
        yield checks.LineCount(file=file, contains=part, equals=sum(part in line for line in after))


def row_changes(
    file: str, before: Mapping[str, Frame], after: Mapping[str, Frame]
) -> Iterator[Check]:
    """Yield checks for the rows that came or went, and for each table's new size."""
    for name, table in after.items():
        old, new = _rows(before[name]) if name in before else [], _rows(table)
        if old is None or new is None:
            continue
        yield from (RowPresent(file=file, table=name, where=row) for row in _only(new, old))
        yield from (RowAbsent(file=file, table=name, where=row) for row in _only(old, new))
        yield RowCount(file=file, table=name, equals=len(new))


def _rows(table: Frame) -> list[Cells] | None:
    """Return the rows without noise, or a key that only says in which order they were added."""
    if isinstance(table["rows"], Unread):
        return None
    serial = table["primary_key"] if len(table["primary_key"]) == 1 < len(table["columns"]) else []
    return [
        {
            column: cell
            for column, cell in zip(table["columns"], row, strict=True)
            if not (cell is None or is_noise(column, cell))
            and not (column in serial and isinstance(cell, int))
        }
        for row in table["rows"]
    ]


def _only(rows: list[Cells], others: list[Cells]) -> list[Cells]:
    known = {tuple(row.items()) for row in others}
    distinct = dict.fromkeys(tuple(row.items()) for row in rows if row)
    return [dict(cells) for cells in distinct if cells not in known]
