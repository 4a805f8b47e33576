"""Checks on the whole lines of a text file."""

from __future__ import annotations

from typing import Annotated

from msgspec import Meta

from deskcheck import Malformed, Outcome
from deskcheck_file_checks.checks.base import Check, Counting, Subject, Text, shown

Line = Annotated[str, Meta(pattern=r"\A[^\r\n]*\Z")]
Lines = Annotated[list[Line], Meta(min_length=1)]


class LinesPresent(Check, frozen=True, kw_only=True):
    """Each of `lines` is a line of the file."""

    lines: Lines

    def judge(self, subject: Subject) -> Outcome:
        """Name the lines that are missing."""
        held = set(_lines(subject))
        missing = [line for line in self.lines if line not in held]
        observed = f"it lacks {shown(missing)}" if missing else "all are there"
        if subject.kind is None:
            observed = "there is no such file"
        return Outcome(not missing, f"the lines {shown(self.lines)}", observed, self.file)


class LinesAbsent(Check, frozen=True, kw_only=True):
    """None of `lines` is a line of the file."""

    lines: Lines

    def judge(self, subject: Subject) -> Outcome:
        """Name the lines that are there."""
        held = set(_lines(subject))
        found = [line for line in self.lines if line in held]
        observed = f"it has {shown(found)}" if found else "none is there"
        return Outcome(not found, f"none of the lines {shown(self.lines)}", observed, self.file)


class LineCount(Counting, frozen=True, kw_only=True):
    """So many lines are `exact`, or hold `contains`."""

    exact: Line | None = None
    contains: Text | None = None

    def __post_init__(self) -> None:
        super().__post_init__()
        if (self.exact is None) == (self.contains is None):
            raise ValueError("give exactly one of exact and contains")

    def judge(self, subject: Subject) -> Outcome:
        """Count the lines."""
        lines = _lines(subject)
        if self.contains is not None:
            count = sum(self.contains in line for line in lines)
            return self.compare(count, f"the lines that hold {shown(self.contains)}", self.file)
        count = sum(line == self.exact for line in lines)
        return self.compare(count, f"the line {shown(self.exact)}", self.file)


def _lines(subject: Subject) -> list[str]:
    if (content := subject.content) is None:
        return []
    if content.lines is None:
        raise Malformed(f"it is {content.format}, not text")
    return content.lines
