"""The fields of a task file."""

from __future__ import annotations

import re
from typing import Annotated, Literal

from msgspec import Meta, Struct

from deskcheck import System
from deskcheck_file_checks.checks import AnyCheck, Check, Text, machine_path


class Content(Struct, frozen=True, forbid_unknown_fields=True):
    """A file that is given in the task file itself: its `text`, or that it is `absent`."""

    text: str | None = None
    absent: bool = False

    def __post_init__(self) -> None:
        if (self.text is None) != self.absent:
            raise ValueError('give either text = "..." or absent = true')


State = Text | dict[str, Text | Content]
"""A folder that stands for the home folder, or each file with where its content comes from."""


class TaskFile(Struct, frozen=True, kw_only=True, forbid_unknown_fields=True):
    """A task file. `docs/task-files.md` explains the fields."""

    id: str | None = None
    title: Text | None = None
    instruction: Text
    difficulty: Literal[1, 2, 3, 4, 5] = 1
    platforms: Annotated[tuple[System, ...], Meta(min_length=1)] = ("linux", "macos", "windows")
    all_or_nothing: bool = False
    start: State = {}
    end: State | None = None
    changes: tuple[Text, ...] = ()
    checks: Annotated[list[AnyCheck], Meta(min_length=1, max_length=100)]

    def __post_init__(self) -> None:
        if self.id is not None and not re.fullmatch(
            "([a-z][a-z0-9_]*/)?[a-z0-9][a-z0-9_-]*", self.id
        ):
            raise ValueError("the id should be like shop/move-delivery, in lower case")
        if all(check.role for check in self.checks):
            raise ValueError("every check is a guard or a veto: add one for what is to be done")
        ids = [name for name, _ in self.named_checks]
        if repeated := [n for n, name in enumerate(ids) if name in ids[:n]]:
            raise ValueError(f"the id {ids[repeated[0]]} is taken - at `$.checks[{repeated[0]}]`")
        for files in (self.start, self.end, self.changes):
            for file in files if isinstance(files, dict | tuple) else ():
                machine_path(file)

    @property
    def named_checks(self) -> list[tuple[str, Check]]:
        """Each check, with its id or else one made from its place."""
        return [(c.id or f"check-{n}", c) for n, c in enumerate(self.checks, start=1)]
