"""Checks on whether a file is there."""

from __future__ import annotations

from deskcheck import Outcome
from deskcheck_file_checks.checks.base import Check, Subject


class FilePresent(Check, frozen=True, kw_only=True):
    """A regular file is there. A folder or a link of that name is not one."""

    def judge(self, subject: Subject) -> Outcome:
        """Look at the path alone."""
        return Outcome(subject.kind == "file", "a file", _found(subject), self.file)


class FileAbsent(Check, frozen=True, kw_only=True):
    """Nothing is there."""

    def judge(self, subject: Subject) -> Outcome:
        """Look at the path alone."""
        return Outcome(subject.kind is None, "no such file", _found(subject), self.file)


def _found(subject: Subject) -> str:
    kinds = {None: "no such file", "other": "a pipe or a device"}
    return kinds.get(subject.kind, f"a {subject.kind}")
