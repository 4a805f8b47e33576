"""Checks on the rows of a SQLite table."""

from __future__ import annotations

from typing import Annotated

from msgspec import Meta, field

from deskcheck import Malformed, Outcome
from deskcheck_file_checks.checks.base import Check, Counting, Subject, Text, shown
from deskcheck_file_checks.readers.model import Unread

# No bool: SQLite stores 0 and 1, so a row would always seem absent.
Cells = dict[str, str | int | float | None]
SomeCells = Annotated[Cells, Meta(min_length=1)]


class RowPresent(Check, frozen=True, kw_only=True):
    """A row of `table` has every value in `where`."""

    table: Text
    where: SomeCells

    def judge(self, subject: Subject) -> Outcome:
        """Count the rows that match."""
        count, place = _count(subject, self.table, self.where), f"{self.file}, {self.table}"
        return Outcome(count > 0, f"a row with {shown(self.where)}", f"{count} of them", place)


class RowAbsent(Check, frozen=True, kw_only=True):
    """No row of `table` has every value in `where`."""

    table: Text
    where: SomeCells

    def judge(self, subject: Subject) -> Outcome:
        """Count the rows that match."""
        count, place = _count(subject, self.table, self.where), f"{self.file}, {self.table}"
        return Outcome(count == 0, f"no row with {shown(self.where)}", f"{count} of them", place)


class RowCount(Counting, frozen=True, kw_only=True):
    """So many rows of `table` have every value in `where`."""

    table: Text
    where: Cells = field(default_factory=dict)

    def judge(self, subject: Subject) -> Outcome:
        """Count the rows that match."""
        things = f"the rows with {shown(self.where)}" if self.where else "the rows"
        count = _count(subject, self.table, self.where)
        return self.compare(count, things, f"{self.file}, {self.table}")


def _count(subject: Subject, name: str, where: Cells) -> int:
    """Count matching rows. A table or column that is not there fails, as it may be misspelt."""
    if (content := subject.content) is None:
        return 0
    if content.format != "sqlite":
        raise Malformed(f"it is {content.format}, not a SQLite database")
    tables = content.view["tables"]
    if name not in tables:
        raise Malformed(f"it has no table {name}, only {shown([*tables])}")
    rows, columns = tables[name]["rows"], tables[name]["columns"]
    if isinstance(rows, Unread):
        raise Malformed(f"the table {name} was not read: {rows.reason}")
    if unknown := [column for column in where if column not in columns]:
        raise Malformed(f"the table {name} has no column {unknown[0]}, only {shown(columns)}")
    wanted = [(columns.index(column), value) for column, value in where.items()]
    return sum(all(row[index] == value for index, value in wanted) for row in rows)
