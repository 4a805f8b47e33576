"""Spelling a change's place as a pointer that holds for every right run."""

from __future__ import annotations

from collections.abc import Sequence
from contextlib import suppress
from glob import escape as literally
from typing import Any

from deskcheck import BadEvidence
from deskcheck.pointers import escape
from deskcheck_file_checks.changes.model import NOTHING, Change, Step
from deskcheck_file_checks.changes.names import selectors
from deskcheck_file_checks.subject import Subject


class Places:
    """Names members by what they hold, which survives their being moved, or else by their index.

    Args:
        old: The version that changes are from.
        new: The one that they lead to.
        others: The other right versions.
    """

    def __init__(self, old: Subject, new: Subject, others: Sequence[Subject]) -> None:
        self._old, self._new, self._others = old, new, others
        self._segments: dict[Step, str] = {}

    def pointer(self, path: Sequence[Step]) -> str:
        """Return the pointer to where some steps lead."""
        pointer = ""
        for step in (step for step in path if step.key != "" or step is not path[0]):
            if step not in self._segments:
                name = self.selector(pointer, step) if isinstance(step.key, int) else None
                self._segments[step] = escape(name or str(step.key))
            pointer += f"/{self._segments[step]}"
        return pointer

    def selector(self, within: str, step: Step) -> str | None:
        """Return a selector that names one member of the list at a pointer, and no other."""
        sides = (self._old, step.old), (self._new, step.new)
        lists = [(_members(file, within), member is not NOTHING) for file, member in sides]
        elsewhere = [(_members(each, within), step.new is not NOTHING) for each in self._others]
        fallback = None
        for option in selectors(step.value, is_new=step.old is NOTHING):
            is_of_both = step.old is NOTHING or _count([step.old], option)
            if is_of_both and all(_count(held, option) == wanted for held, wanted in lists):
                if all(_count(held, option) == wanted for held, wanted in elsewhere):
                    return option
                fallback = fallback or option
        return fallback

    def pattern(self, change: Change) -> str:
        """Return what a task file would ignore, to leave a change free."""
        path = change.path
        if path[0].key == "tables" and len(path) > 3 and path[2].key == "rows":
            cell = "" if path[3].is_whole else f"/rows/*/{escape(str(path[4].key))}"
            return f"/tables/{escape(str(path[1].key))}{cell}"
        if path[-1].is_whole and isinstance(text := path[-1].value, str):
            return f"{self.pointer(path[:-1])}/{escape(literally(text))}"
        return self.pointer(path)


def values_at(pointer: str, files: Sequence[Subject]) -> list[Any]:
    """Return what each of some files has at a pointer, or `NOTHING`."""
    found = [NOTHING] * len(files)
    for number, file in enumerate(files):
        with suppress(BadEvidence):
            found[number] = file.value(pointer)
    return found


def _members(file: Subject, pointer: str) -> list[Any]:
    (found,) = values_at(pointer, [file])
    return found if isinstance(found, list) else []


def _count(members: Sequence[Any], selector: str) -> int:
    return sum(Step(0, NOTHING, member).is_named(selector) for member in members)
