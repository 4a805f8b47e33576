"""Running a Mac's own tools during setup, and doing without them on a folder."""

from __future__ import annotations

import logging
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from typing import Any

from msgspec import Struct

from deskcheck import Instance, Machine, Stage, UsageError
from deskcheck_kit.apps import output
from deskcheck_kit.mac import in_session

_log = logging.getLogger("deskcheck")

_WORKSHOP = "~/Library/Caches/deskcheck-build"
_TOOL_SECONDS = 300


class File(Struct, frozen=True):
    """A file to be placed."""

    content: bytes
    mode: int = 0o644


Files = Mapping[str, File]
"""Files by their path below some folder."""


def run(machine: Machine, *argv: str, as_user: bool = False) -> bytes:
    """Run a tool that must succeed, and return what it printed."""
    done = machine.run(in_session(machine, argv) if as_user else argv, timeout=_TOOL_SECONDS)
    return output(done, "`deskcheck doctor` lists what setup needs")


def read(machine: Machine, path: str) -> bytes:
    """Return a file's bytes."""
    with machine.open(path) as stream:
        return stream.read()


def on_reset(stage: Stage[Any], *argv: str, as_user: bool = False) -> None:
    """Have `reset` run a command. The task's `undo` must be this module's."""
    stage.on_reset({"argv": argv, "as_user": as_user})


def undo(machine: Machine, _: Instance[Any], step: Any) -> None:
    """Run a command from `on_reset`. It may fail, since the agent may have done the same."""
    machine.run(in_session(machine, step["argv"]) if step["as_user"] else step["argv"])


@contextmanager
def workshop(stage: Stage[Any]) -> Iterator[str]:
    """Yield an empty folder to build in, and leave nothing in it for the agent to find."""
    stage.claim(_WORKSHOP)
    stage.machine.make_folder(_WORKSHOP)
    try:
        yield _WORKSHOP
    finally:
        stage.machine.remove(_WORKSHOP)


def unpack(machine: Machine, files: Files, folder: str) -> None:
    """Write files below a folder that setup has claimed."""
    for path, file in files.items():
        machine.write(f"{folder}/{path}", file.content, mode=file.mode)


def gather(machine: Machine, folder: str) -> dict[str, File]:
    """Read the files below a folder."""
    return {
        path.removeprefix(f"{folder}/"): File(read(machine, path), info.mode)
        for path, info in machine.walk(folder)
        if info.kind == "file"
    }


def report_stand_in(what: str, lacking: str) -> None:
    """Tell the operator that a folder gets something that can be graded but not used."""
    _log.warning("%s is a stand-in, for grading only: a folder has no %s", what, lacking)


def lacks(stage: Stage[Any], what: str, *, found: bool, fix: str) -> bool:
    """Whether a prerequisite needs a stand-in, which only a folder can do with.

    Raises:
        UsageError: A live machine lacks it.
    """
    if not found and stage.machine.live:
        raise UsageError(f"the machine lacks {what}. {fix}")
    if not found:
        _log.warning("the folder lacks %s, and gets a stand-in that is for grading only", what)
    return not found
