"""Checks on the lines of a text."""

# ruff: noqa: D102 - `FileCheck` says what its methods do

from __future__ import annotations

from itertools import zip_longest
from typing import Annotated

from msgspec import Meta

from deskcheck import Absent
from deskcheck_file_checks.changes.model import Change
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
from deskcheck_file_checks.subject import Subject, shown, worded

Line = Annotated[str, Meta(pattern=r"\A[^\r\n]*\Z")]
Lines = Annotated[list[Line], Meta(min_length=1)]

LINES = "/lines"
"""Where the changes to a text lie."""


class LinesPresent(FileCheck, frozen=True, kw_only=True):
    """Each of `lines` is a line of the file."""

    lines: Lines

    def _look(self, subject: Subject) -> Seen:
        held = set(subject.lines())
        missing = [line for line in self.lines if line not in held]
        observed = f"it lacks {shown(missing)}" if missing else "all are there"
        if subject.kind is None:
            observed = "there is no such file"
        return not missing, f"the lines {shown(self.lines)}", observed

    def unexplained(self, changes: list[Change]) -> list[Change]:
        lacking = {*worded(self.lines)}.difference(former(changes, LINES))
        added = came(members(changes, LINES, lacking.__contains__))
        return without(changes, {step.new: step for step in added}.values())  # each once


class LinesAbsent(FileCheck, frozen=True, kw_only=True):
    """None of `lines` is a line of the file."""

    lines: Lines

    def _look(self, subject: Subject) -> Seen:
        held = set(subject.lines())
        found = [line for line in self.lines if line in held]
        observed = f"it has {shown(found)}" if found else "none is there"
        return not found, f"none of the lines {shown(self.lines)}", observed

    def unexplained(self, changes: list[Change]) -> list[Change]:
        return without(changes, went(members(changes, LINES, set(worded(self.lines)).__contains__)))


class LinesEqual(FileCheck, frozen=True, kw_only=True):
    """The file has `lines`, in that order, and no others. Blank ones are not compared."""

    lines: list[Line]

    def _look(self, subject: Subject) -> Seen:
        if subject.kind is None:
            raise Absent("there is no such file")
        for wanted, found in zip_longest(worded(self.lines), worded(subject.lines())):
            if wanted != found:
                expected, observed = (
                    "the end of the file" if each is None else f"the line {shown(each)}"
                    for each in (wanted, found)
                )
                return False, expected, observed
        return True, f"just the lines {shown(self.lines)}", "just those"

    def unexplained(self, changes: list[Change]) -> list[Change]:
        return []


class LineCount(Counting, frozen=True, kw_only=True):
    """So many lines are `exact`, or hold `contains`."""

    exact: Line | None = None
    contains: Text | None = None

    def __post_init__(self) -> None:
        super().__post_init__()
        if (self.exact is None) == (self.contains is None):
            raise ValueError("give exactly one of exact and contains")

    def _look(self, subject: Subject) -> Seen:
        if self.contains is not None:
            count = sum(self.contains in line for line in subject.lines())
            return self._compare(count, f"the lines that hold {shown(self.contains)}")
        count = sum(line == self.exact for line in subject.lines())
        return self._compare(count, f"the line {shown(self.exact)}")

    def unexplained(self, changes: list[Change]) -> list[Change]:
        def fits(line: str) -> bool:
            return self.contains in line if self.contains else [line] == worded([self.exact or ""])

        return without(changes, net(members(changes, LINES, fits)))
