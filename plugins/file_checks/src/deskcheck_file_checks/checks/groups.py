"""Checks that are made of others, and the list of all kinds."""

# ruff: noqa: D102 - `Check` says what its methods do

from __future__ import annotations

from collections.abc import Iterator
from typing import Annotated, get_args

from msgspec import Meta

from deskcheck import BadEvidence, Outcome, all_of
from deskcheck_file_checks.checks import files, lines, rows, values
from deskcheck_file_checks.checks.base import Check, FileCheck
from deskcheck_file_checks.subject import Files, shown


class _Group(Check, frozen=True, kw_only=True):
    checks: Annotated[list[AnyCheck], Meta(min_length=1, max_length=2_000)]

    def __post_init__(self) -> None:
        if any(each.role or each.weight != 1 for each in self.checks):
            raise ValueError("only the whole has a weight and a role: take them out of its checks")

    def parts(self, files: Files | None = None) -> Iterator[FileCheck]:
        for check in self.checks:
            yield from check.parts(files)

    def _outcomes(self, files: Files) -> Iterator[Outcome]:
        for check in self.checks:
            try:
                yield check.judge(files)
            except BadEvidence as error:
                wanted = shown(check.value) if hasattr(check, "value") else wording(check)
                yield Outcome(0, wanted, str(error), error.where)


class AllOf(_Group, frozen=True):
    """Every one of `checks` holds."""

    def judge(self, files: Files) -> Outcome:
        return all_of(*self._outcomes(files))


class AnyOf(_Group, frozen=True):
    """At least one of `checks` holds."""

    def judge(self, files: Files) -> Outcome:
        outcomes = list(self._outcomes(files))
        best = next((each for each in outcomes if each.earned == 1), all_of(*outcomes))
        expected = ", or ".join(dict.fromkeys(each.expected for each in outcomes))
        return Outcome(best.earned, expected, best.observed, best.where)

    def parts(self, files: Files | None = None) -> Iterator[FileCheck]:
        """Only the way that was taken may change anything."""
        taken = [check for check in self.checks if files and check.holds(files)]
        for check in taken or self.checks:
            yield from check.parts(files)


AnyCheck = (
    files.FilePresent
    | files.FolderPresent
    | files.FileAbsent
    | files.BytesEqual
    | lines.LinesPresent
    | lines.LinesAbsent
    | lines.LinesEqual
    | lines.LineCount
    | values.ValueEquals
    | values.ValueAbsent
    | values.TextEquals
    | values.TextContains
    | values.MemberCount
    | values.MembersInOrder
    | rows.RowPresent
    | rows.RowAbsent
    | rows.RowCount
    | AllOf
    | AnyOf
)
KINDS: dict[str, type[Check]] = {kind.__struct_config__.tag: kind for kind in get_args(AnyCheck)}


def wording(check: Check) -> str:
    """Return what a check wants, without the answer."""
    names = " and ".join(dict.fromkeys(part.file for part in check.parts()))
    return check.description or f"{check.kind} holds of {names}"
