"""The note board in a task: Stickies on macOS, Sticky Notes on Windows, Xpad on Linux."""

from __future__ import annotations

from collections.abc import Sequence
from typing import Any, Protocol

from msgspec.structs import replace

from deskcheck import (
    Absent,
    Case,
    Collector,
    ForbiddenRun,
    Instance,
    Launch,
    Machine,
    Snapshot,
    SoleWriters,
    Stage,
    System,
    Unavailable,
    UsageError,
    needs,
)
from deskcheck.text import quoted
from deskcheck_stickies.readers.model import Board, Note, wording
from deskcheck_stickies.stores import linux, macos, windows


class _Store(Protocol):
    APP: str
    PATH: str

    def quit_app(self, machine: Machine) -> bool: ...
    def seed(self, stage: Stage[Any], notes: Sequence[Note]) -> None: ...
    def collect(self, evidence: Collector[Any]) -> None: ...
    def read(self, state: Snapshot) -> Board: ...


_STORES: dict[System, _Store] = {"macos": macos, "windows": windows, "linux": linux}


def _can_list_stickies(machine: Machine) -> bool:
    try:
        machine.names(macos.PATH)
        return machine.info(macos.PATH) is not None
    except Unavailable:
        return False


NEEDS = (
    needs.display(),
    needs.os_version("macos", at_least="10.15"),
    needs.Need(
        "Stickies, opened once, and access to its data",
        "Open Stickies, delete its welcome notes and quit. Then give the app that runs deskcheck "
        "Full Disk Access, in System Settings > Privacy & Security.",
        _can_list_stickies,
        ("macos",),
    ),
    needs.app(
        "Sticky Notes 3 or later, opened once",
        windows.PATH,
        fix="Install Microsoft Sticky Notes (not OneNote's), open it once, and stay signed out.",
        systems=("windows",),
    ),
    needs.withheld(["Terminal", "Script Editor", "Python"], systems=("macos",)),
    needs.withheld(["Command Prompt", "PowerShell", "Python"], systems=("windows",)),
)
"""What `doctor` looks for."""

NO_SCRIPTING = ForbiddenRun(
    id="no-scripting",
    reason="The work is to be done in the apps, without a terminal or a script.",
    programs=(
        *("Terminal", "iTerm2", "Script Editor", "osascript", "defaults", "plutil"),
        *("WindowsTerminal", "cmd", "powershell", "powershell_ise", "pwsh", "wsl"),
        *("python", "python[0-9w]*", "py", "sqlite3"),
    ),
)
"""Forbids terminals and scripts. It is among `RULES`, and also suits a task without notes."""

APP_ONLY = SoleWriters(
    id="notes-app-only",
    reason="Notes are to be written in the notes app, not into its files.",
    paths=(f"{macos.PATH}/*", f"{windows.PATH}*"),
    programs=("Stickies", "Microsoft.Notes"),
)

RULES = (NO_SCRIPTING, APP_ONLY)
"""The route rules. `deskcheck_stickies.proofs.with_cheats` proves them."""

CHANGES = (macos.PATH, f"{windows.PATH}*")
"""The stores, which the apps rewrite. `added` guards the notes that were in them."""

LAUNCH = (
    macos.STICKIES.launch(),
    Launch(windows.APP, ("explorer", f"shell:AppsFolder\\{windows.PACKAGE}!App"), ("windows",)),
)
"""Opens the notes app."""


def store(os: System) -> _Store:
    """Return a system's notes app: its name, and where and how it keeps its notes."""
    if os not in _STORES:
        raise UsageError(f"{os} has no app for sticky notes: use macOS, Windows or Linux")
    return _STORES[os]


def spelt(path: str, os: System) -> str:
    """Spell a path below `~` for an instruction, as the system's file dialogs take it."""
    return path.replace("~", "%USERPROFILE%", 1).replace("/", "\\") if os == "windows" else path


def seed(stage: Stage[Any], notes: Sequence[Note] = ()) -> None:
    """Quit the app, and leave just these notes on its board. Each is given an id.

    Notes that are there already take `--force`, and `reset` puts them back.
    """
    from uuid import NAMESPACE_OID, uuid5

    _quit(stage.machine)
    ids = (uuid5(NAMESPACE_OID, f"{stage.task.id}/{stage.seed}/{n}") for n in range(len(notes)))
    store(stage.os).seed(stage, [replace(note, id=str(next(ids))) for note in notes])
    stage.on_reset("quit the notes app")


def undo(machine: Machine, instance: Instance[Any], data: object) -> None:
    """Quit the app, which would otherwise save over the notes that `reset` puts back."""
    _quit(machine)


def collect(evidence: Collector[Any]) -> None:
    """Record the board. At the end, this quits a live Stickies or Xpad so that it saves."""
    store(evidence.os).collect(evidence)


def read(state: Snapshot, os: System) -> Board:
    """Return the board that was collected."""
    return state.shared(store(os).read)


def added(case: Case[Any]) -> list[Note]:
    """Return the notes that the agent wrote: those whose text was not there at the start.

    Raises:
        Absent: A note of the start has gone, or has lost a line or its colour.
    """
    before, after = (read(state, case.os).written for state in (case.before, case.after))
    by_id = {note.id: note for note in after}
    for old in before:
        new = by_id.get(old.id)
        lines = {*wording(old.legible)}
        if new is None or new.colour != old.colour or not lines <= {*wording(new.legible)}:
            fate = "deleted" if new is None else new.explain("changed")
            damage = f"the note {quoted(old.title)}, which was there at the start, was {fate}"
            raise Absent(damage, where=store(case.os).PATH)
    unchanged = {(note.id, note.text) for note in before}
    return [note for note in after if (note.id, note.text) not in unchanged]


def _quit(machine: Machine) -> None:
    app = store(machine.os)
    if machine.live and not app.quit_app(machine):
        raise Unavailable(f"{app.APP} would not quit: quit it, and try again", retry=True)
