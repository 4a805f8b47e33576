"""Checks on the rows of a SQLite table."""

# ruff: noqa: D102 - `FileCheck` says what its methods do

from __future__ import annotations

from collections.abc import Callable
from functools import partial
from typing import Annotated

import msgspec
from msgspec import Meta

from deskcheck.pointers import escape
from deskcheck_file_checks.changes.model import Change, Step
from deskcheck_file_checks.checks.base import (
    Counting,
    FileCheck,
    Seen,
    Text,
    came,
    former,
    members,
    net,
    went,
    without,
)
from deskcheck_file_checks.subject import Subject, shown

# No bool: SQLite stores 0 and 1, so a row would always seem absent.
Cells = dict[str, str | int | float | None]


class _OnRows(FileCheck, frozen=True, kw_only=True):
    """A check on the rows of `table` that have every value in `where`."""

    table: Text
    where: Annotated[Cells, Meta(min_length=1)]


class RowPresent(_OnRows, frozen=True):
    """There is such a row."""

    def _look(self, subject: Subject) -> Seen:
        count = subject.count_rows(self.table, self.where)
        return count > 0, f"a row with {shown(self.where)}", f"{count} of them"

    def unexplained(self, changes: list[Change]) -> list[Change]:
        if any(_fits(self.where, row) for row in former(changes, _rows_of(self.table))):
            return changes
        return _unexplained(self.table, self.where, changes, lambda rows: came(rows)[:1])


class RowAbsent(_OnRows, frozen=True):
    """There is no such row."""

    def _look(self, subject: Subject) -> Seen:
        count = subject.count_rows(self.table, self.where)
        return count == 0, f"no row with {shown(self.where)}", f"{count} of them"

    def unexplained(self, changes: list[Change]) -> list[Change]:
        return _unexplained(self.table, self.where, changes, went)


class RowCount(Counting, frozen=True, kw_only=True):
    """So many rows of `table` have every value in `where`."""

    table: Text
    where: Cells = msgspec.field(default_factory=dict)

    def _look(self, subject: Subject) -> Seen:
        things = f"the rows with {shown(self.where)}" if self.where else "the rows"
        return self._compare(subject.count_rows(self.table, self.where), things)

    def unexplained(self, changes: list[Change]) -> list[Change]:
        return _unexplained(self.table, self.where, changes, net)


def _unexplained(
    table: str,
    where: Cells,
    changes: list[Change],
    accounts_for: Callable[[list[Step]], list[Step]],
) -> list[Change]:
    """Leave out some rows that came or went, and the cells by which a row came to match."""

    def is_edit(change: Change) -> bool:
        if not (change.lies_under(pointer) and len(change.path) > 4):
            return False
        row, cell = change.path[3:5]
        return not row.is_whole and cell.key in where and fits(row.new)

    pointer, fits = _rows_of(table), partial(_fits, where)
    left = without(changes, accounts_for(members(changes, pointer, fits)))
    return [each for each in left if not is_edit(each)]


def _rows_of(table: str) -> str:
    return f"/tables/{escape(table)}/rows"


def _fits(where: Cells, row: dict[str, object]) -> bool:
    return all(row.get(column) == value for column, value in where.items())
