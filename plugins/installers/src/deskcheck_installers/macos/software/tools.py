"""Running a Mac's own tools during setup, and doing without them on a folder."""

from __future__ import annotations

import logging
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from typing import Any

from msgspec import Struct

from deskcheck import Instance, Machine, Stage, Unavailable, UsageError
from deskcheck.needs import Need
from deskcheck.reading import decode_text
from deskcheck.text import quoted
from deskcheck_installers.macos.evidence.probes import in_session, is_root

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
    if done.status != 0:
        raise Unavailable(
            f"`{argv[0]}` ended with status {done.status}, saying "
            f"{quoted(decode_text(done.stderr or done.stdout).strip(), most=400)}: "
            "`deskcheck doctor` lists what setup needs"
        )
    return done.stdout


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
    files = {}
    for path, info in machine.walk(folder):
        if info.kind == "file":
            with machine.open(path) as stream:
                files[path.removeprefix(f"{folder}/")] = File(stream.read(), info.mode)
    return files


def place(stage: Stage[Any], files: Files, folder: str) -> None:
    """Claim a folder, and fill it."""
    stage.claim(folder)
    for path, file in files.items():
        stage.write(f"{folder}/{path}", file.content, mode=file.mode)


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


def need_tools(*programs: str) -> Need:
    """Need the programs with which setup makes a task's software."""
    return Need(
        f"the tools {', '.join(programs)}",
        "They come with macOS: put /usr/bin and /usr/sbin on the search path.",
        lambda machine: all(map(machine.which, programs)),
        ("macos",),
    )


NEED_ROOT = Need(
    "root, with Full Disk Access",
    "Run deskcheck with sudo and --home /Users/NAME, from a program that has Full Disk Access.",
    lambda machine: is_root(machine) if machine.live else None,
    ("macos",),
)
