"""The fields of a task file. `docs/task-files.md` explains them."""

from __future__ import annotations

import re
from collections.abc import Iterator
from typing import Annotated, Any, Literal

from msgspec import Meta, Struct

from deskcheck import Labels, System
from deskcheck_file_checks.checks.base import Check, FileCheck, Text, machine_path
from deskcheck_file_checks.checks.groups import AnyCheck
from deskcheck_file_checks.rest import Ignore

NOTHING_ELSE = "nothing-else"
"""The veto that format 2 adds."""

_ID = re.compile("([a-z][a-z0-9_]*/)?[a-z0-9][a-z0-9_-]*")
_EVERYWHERE: tuple[System, ...] = ("linux", "macos", "windows")

Systems = Annotated[tuple[System, ...], Meta(min_length=1)]
Words = Annotated[tuple[Text, ...], Meta(min_length=1)]


class _Table(Struct, frozen=True, kw_only=True, forbid_unknown_fields=True, omit_defaults=True):
    pass


class Content(_Table, frozen=True):
    """What the task file itself gives: a file's `text`, a `folder`, or that it is `absent`."""

    text: str | None = None
    absent: bool = False
    folder: bool = False

    def __post_init__(self) -> None:
        if (self.text is not None) + self.absent + self.folder != 1:
            raise ValueError('give one of text = "...", absent = true and folder = true')


State = Text | dict[str, Text | Content]
"""A folder that stands for the home folder, or each file with where its content comes from."""


class Run(_Table, frozen=True, kw_only=True):
    """An end state, and perhaps how it was reached."""

    end: State
    actions: Text | None = None
    seed: Literal[0] | None = None
    ran: tuple[Words, ...] = ()
    loses: tuple[Text, ...] = ()


class App(_Table, frozen=True, kw_only=True):
    """An app to open. The last six say how it first starts on a desktop."""

    command: Words
    name: Text | None = None
    package: Text | None = None
    systems: Systems = _EVERYWHERE
    like: Text | None = None
    window: str = ""
    maximised: bool = True
    environment: dict[str, str] = {}
    files: dict[str, str] = {}
    reads: tuple[Text, ...] = ()


class Program(_Table, frozen=True, kw_only=True):
    """Something that must be installed, on the search path or at a path, and its Debian package."""

    program: Text
    package: Text | None = None
    systems: Systems = _EVERYWHERE


class RouteRule(_Table, frozen=True, kw_only=True):
    """Programs that may not be run, or with `paths`, the only ones that may write those."""

    id: Text
    reason: Text
    programs: tuple[Text, ...] = ()
    arguments: tuple[Text, ...] = ()
    unless_under: tuple[Text, ...] = ()
    paths: tuple[Text, ...] = ()
    cap: Annotated[float, Meta(ge=0, le=1)] | None = None
    always: bool = False

    def __post_init__(self) -> None:
        if not (self.programs or self.arguments):
            raise ValueError("give the programs, or the arguments, that it is about")
        if self.paths and (self.arguments or self.unless_under):
            raise ValueError("a rule with paths takes only the programs that may write them")
        for path in self.paths:
            machine_path(path)


class _Labels(Labels, frozen=True, kw_only=True, forbid_unknown_fields=True):
    pass


class TaskFile(_Table, frozen=True, kw_only=True):
    """A task file, with one seed's values filled in."""

    format: Literal[1, 2]
    id: str | None = None
    title: Text | None = None
    revision: Annotated[int, Meta(ge=1)] = 1
    instruction: Text
    difficulty: Literal[1, 2, 3, 4, 5] = 1
    platforms: Systems = _EVERYWHERE
    labels: _Labels = _Labels()
    all_or_nothing: bool = False
    launch: App | tuple[App, ...] = ()
    needs: tuple[Program, ...] = ()
    rules: tuple[RouteRule, ...] = ()
    start: State = {}
    end: State | None = None
    right: dict[str, Run] = {}
    wrong: dict[str, Run] = {}
    idle: dict[str, Run] = {}
    changes: tuple[Text, ...] = ()
    ignore: tuple[Ignore, ...] = ()
    defaults: dict[str, Any] = {}
    watch: tuple[Text, ...] = ()
    checks: Annotated[list[AnyCheck], Meta(min_length=1, max_length=100)]

    def __post_init__(self) -> None:
        if self.id is not None and not _ID.fullmatch(self.id):
            raise ValueError("the id should be like shop/move-delivery, in lower case")
        if all(check.role for check in self.checks):
            raise ValueError("every check is a guard or a veto: add one for what is to be done")
        if self.format == 1 and (self.ignore or self.idle):
            raise ValueError("ignore and idle say what else may change: use format = 2")
        ids = [NOTHING_ELSE] * (self.format > 1)
        for number, (name, _) in enumerate(self.named_checks):
            if name in ids:
                raise ValueError(f"the id {name} is taken - at `$.checks[{number}]`")
            ids.append(name)
        ids += [rule.id for rule in self.rules]
        for name, run in self.wrong.items():
            if unknown := [each for each in run.loses if each not in ids]:
                raise ValueError(f"wrong.{name} loses {unknown[0]}: name one of {', '.join(ids)}")
        for files in (self.start, self.end, self.changes, self.watch, *self.ends):
            for file in files if isinstance(files, dict | tuple) else ():
                machine_path(file)

    @property
    def named_checks(self) -> list[tuple[str, Check]]:
        """Each check, with its id or else one made from its place."""
        return [(c.id or f"check-{n}", c) for n, c in enumerate(self.checks, start=1)]

    @property
    def apps(self) -> tuple[App, ...]:
        """What it launches."""
        return (self.launch,) if isinstance(self.launch, App) else self.launch

    @property
    def rights(self) -> dict[str, Run]:
        """The right runs, with `end` as the first."""
        return ({} if self.end is None else {"the end state": Run(end=self.end)}) | self.right

    @property
    def ends(self) -> list[State]:
        """The end state of each run of any kind."""
        return [run.end for runs in (self.rights, self.wrong, self.idle) for run in runs.values()]

    def parts(self) -> Iterator[FileCheck]:
        """Yield each check on a file."""
        for check in self.checks:
            yield from check.parts()
