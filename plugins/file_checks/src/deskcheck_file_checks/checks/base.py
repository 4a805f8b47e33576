"""What all kinds of check share: their fields, and the two things that each can do."""

from __future__ import annotations

import re
from collections.abc import Callable, Iterable, Iterator, Sequence
from typing import Annotated, Any, Literal

from msgspec import Meta, Struct

from deskcheck import BadEvidence, Outcome
from deskcheck.pointers import segments
from deskcheck_file_checks.changes.model import NOTHING, Change, Step, steps_of
from deskcheck_file_checks.subject import Files, Subject

Text = Annotated[str, Meta(min_length=1)]
Count = Annotated[int, Meta(ge=0)]
Seen = tuple[bool, str, str]
"""Whether a check holds, what it expected, and what it observed."""


class Check(
    Struct,
    frozen=True,
    kw_only=True,
    forbid_unknown_fields=True,
    omit_defaults=True,
    tag_field="kind",
    tag=lambda name: re.sub("(?<!^)(?=[A-Z])", "_", name).lower(),
):
    """One thing that must hold.

    Attributes:
        id: Its name in verdicts.
        description: What it wants, without giving the answer away.
        weight: Its share, relative to the other checks'.
        role: By default it is a goal, unless it holds at the start. One that is `optional` is not
            scored, and only allows the changes that make it hold.
    """

    id: Text | None = None
    description: Text | None = None
    weight: Annotated[float, Meta(gt=0, le=1e9)] = 1
    role: Literal["guard", "veto", "optional"] | None = None

    @property
    def kind(self) -> str:
        """Its kind, as a task file spells it."""
        return str(self.__struct_config__.tag)

    def judge(self, files: Files) -> Outcome:
        """Say whether it holds. A file that it cannot read raises `BadEvidence`."""
        raise NotImplementedError

    def parts(self, files: Files | None = None) -> Iterator[FileCheck]:
        """Yield the checks on files that it is made of. Given a state, only those that apply."""
        raise NotImplementedError

    def holds(self, files: Files) -> bool:
        """Whether it holds. It does not of a file that it cannot read."""
        try:
            return self.judge(files).earned == 1
        except BadEvidence:
            return False


class FileCheck(Check, frozen=True, kw_only=True):
    """A check on `file`, which lies below the home folder unless it starts at `/` or a drive."""

    file: Text

    def __post_init__(self) -> None:
        machine_path(self.file)
        for step in segments(getattr(self, "pointer", "")):
            if is_unclosed_selector(step):
                raise ValueError(f"the selector {step} is not closed: write a / within it as ~1")

    @property
    def path(self) -> str:
        """Its file's machine path."""
        return machine_path(self.file)

    @property
    def model(self) -> str | None:
        """The view whose typed model it reads, if it does not read the file as stored."""
        return getattr(self, "view", None)

    def judge(self, files: Files) -> Outcome:
        """Say whether it holds."""
        within = getattr(self, "pointer", getattr(self, "table", None))
        place = f"{self.file}, {within}" if within else self.file
        try:
            return Outcome(*self._look(files(self.path, self.model)), place)
        except BadEvidence as error:
            raise type(error)(str(error), where=self.file) from error

    def parts(self, files: Files | None = None) -> Iterator[FileCheck]:
        """Yield itself."""
        yield self

    def unexplained(self, changes: list[Change]) -> list[Change]:
        """Return those of its file's changes that are no part of what it asks for."""
        return changes

    def _look(self, subject: Subject) -> Seen:
        raise NotImplementedError


class Counting(FileCheck, frozen=True, kw_only=True):
    """A check that counts things, and holds the count to exactly one bound."""

    equals: Count | None = None
    at_least: Count | None = None
    at_most: Count | None = None

    def __post_init__(self) -> None:
        super().__post_init__()
        if [self.equals, self.at_least, self.at_most].count(None) != 2:
            raise ValueError("give exactly one of equals, at_least and at_most")
        if self.at_least == 0:
            raise ValueError("at_least = 0 holds of every count: raise it")

    def _compare(self, count: int, things: str) -> Seen:
        if self.at_least is not None:
            met, bound = count >= self.at_least, f"at least {self.at_least}"
        elif self.at_most is not None:
            met, bound = count <= self.at_most, f"at most {self.at_most}"
        else:
            met, bound = count == self.equals, f"exactly {self.equals}"
        return met, f"{bound} of {things}", f"{count} of them"


def applying(checks: Iterable[Check], files: Files) -> list[FileCheck]:
    """Return the checks on files that may account for a state's changes."""
    meant = (check for check in checks if check.role != "optional" or check.holds(files))
    return [part for check in meant for part in check.parts(files)]


def are_met(checks: Iterable[Check], files: Files) -> bool:
    """Whether all of some checks hold that have to."""
    return all(check.role == "optional" or check.holds(files) for check in checks)


def members(changes: list[Change], pointer: str, fits: Callable[[Any], bool]) -> list[Step]:
    """Return the members of the list at a pointer that came or went, and that fit a test."""
    depth = len(steps_of(pointer))
    within = (each for each in changes if len(each.path) > depth and each.lies_under(pointer))
    steps = dict.fromkeys(each.path[depth] for each in within)
    return [step for step in steps if step.is_whole and fits(step.value)]


def former(changes: list[Change], pointer: str) -> list[Any]:
    """Return the members that the list at a pointer had, if it is among the changed."""
    depth = len(steps_of(pointer))
    lists = (each.path[depth - 1].old for each in changes if each.lies_under(pointer))
    return held if isinstance(held := next(lists, None), list) else []


def without(changes: list[Change], steps: Iterable[Step]) -> list[Change]:
    """Return the changes that are not in any of some members."""
    left_out = set(steps)
    return [each for each in changes if left_out.isdisjoint(each.path)]


def came(steps: Iterable[Step]) -> list[Step]:
    """Return those of some members that were added."""
    return [step for step in steps if step.old is NOTHING]


def went(steps: Iterable[Step]) -> list[Step]:
    """Return those that were removed."""
    return [step for step in steps if step.new is NOTHING]


def net(steps: Sequence[Step]) -> list[Step]:
    """Return as many of some members as a count rose or fell by. Swapping one is no part of it."""
    added, removed = came(steps), went(steps)
    return added[len(removed) :] + removed[len(added) :]


def is_unclosed_selector(step: str) -> bool:
    """Whether a pointer's segment looks like the start of a selector that a slash cut short."""
    return step.startswith("[") and "=" in step and "]" not in step


def machine_path(file: str) -> str:
    """Return the machine path that a task file means.

    Raises:
        ValueError: It is not a path that a task may use.
    """
    spelt = file.replace("\\", "/")
    path = spelt if re.match("~/|/|[A-Za-z]:/", spelt) else f"~/{spelt}"
    if {"", ".", ".."} & {*path.split("/")[1:]} or "\0" in path:
        raise ValueError(f"{file!r} should name a file, with no empty, '.' or '..' step")
    return path
