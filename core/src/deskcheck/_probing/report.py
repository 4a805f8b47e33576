"""All that a probe's file can hold.

No text is copied into it from the machine. Each is a fixed word, a version's digits, a name that an
installed plugin declares, or the part of a text that `Quoter` finds in the source code.
"""

from __future__ import annotations

from typing import Literal

from msgspec import Struct

from deskcheck._machines.paths import System

Kind = Literal["file", "folder", "command", "ui", "item"]
Step = Literal["needs", "parameters", "setup", "collect", "grade", "reset"]


class Reading(Struct, frozen=True, omit_defaults=True):
    """What came of one collector.

    Attributes:
        plugin: Whose it is.
        kind: An `item` is an API's reply or the like, or a command or UI tree that was not had.
        name: Its path or name, as far as the source code spells it.
        result: `read`, `absent` if there was no such file or window, or why it failed.
        status: A command's exit status.
        cause: The failure's message, as far as the source code spells it.
    """

    plugin: str
    kind: Kind
    name: str
    result: Literal["read", "absent", "unavailable", "over-limit", "malformed"]
    status: int | None = None
    cause: str | None = None


class Probed(Struct, kw_only=True):
    """What came of one task.

    Attributes:
        task: Its id, or `file` for one from a task file.
        status: `ok` if the start read as expected and scored 0, and was reset.
        step: Where it failed, or why it was skipped.
        cause: The message of that, as far as the source code spells it.
        at: The module and line that raised it.
        missing: What the machine lacks, or the parameters that were not given.
        unconfirmed: What `doctor` could not tell.
        apps: The version of each app that it needs, if that could be found.
        score: What doing nothing earned.
        unexpected: Each criterion that could not be told, or was wrong of an untouched start.
        collectors: What came of each, before and after.
    """

    task: str
    status: Literal["ok", "failed", "skipped"] = "failed"
    step: Step | None = None
    cause: str | None = None
    at: str | None = None
    missing: tuple[str, ...] = ()
    unconfirmed: tuple[str, ...] = ()
    apps: dict[str, str] = {}
    score: float | None = None
    unexpected: tuple[str, ...] = ()
    collectors: tuple[Reading, ...] = ()


class Probe(Struct, kw_only=True):
    """A probe's file.

    Attributes:
        format: The version of this structure.
        complete: False if the probe was stopped before its last task.
        machine: Its kind, such as `local` or `ssh`.
        systems: The version of its system, or of each that it stood for.
        language: The first part of its locale, on which the labels in a UI tree depend.
        python: The grader's version of Python.
        plugins: The version of the core and of each plugin.
        tasks: What came of each.
    """

    format: int = 1
    complete: bool = False
    machine: str
    systems: dict[System, str | None] = {}
    language: str | None = None
    python: str
    plugins: dict[str, str]
    tasks: list[Probed] = []
