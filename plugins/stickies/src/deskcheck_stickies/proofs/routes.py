"""Breaking each of the board's route rules."""

from __future__ import annotations

from collections.abc import Sequence
from typing import TypeVar

from deskcheck.proofs import Act, Play, Proof, Proofs, Scene, cheat, solution
from deskcheck_kit.proofs import step
from deskcheck_stickies.stores import linux, macos, windows

V = TypeVar("V")

# Each is on macOS, on Windows, and on Linux.
_TERMINAL = (
    "/System/Applications/Utilities/Terminal.app/Contents/MacOS/Terminal",
    r"C:\Windows\System32\WindowsPowerShell\v1.0\powershell.exe",
    "/usr/bin/xterm",
)
_EDITOR = (
    "/System/Applications/TextEdit.app/Contents/MacOS/TextEdit",
    r"C:\Tools\SQLiteStudio.exe",
    "/usr/bin/mousepad",
)
_NOTES_APP = (
    "/System/Applications/Stickies.app/Contents/MacOS/Stickies",
    r"C:\Program Files\WindowsApps\Microsoft.MicrosoftStickyNotes\Microsoft.Notes.exe",
    "/usr/bin/xpad",
)
_SAVED = {
    "macos": macos.STATE,
    "windows": f"{windows.PATH}-wal",
    "linux": f"{linux.PATH}/content-1",
}


@step
def running(
    scene: Scene[V],
    solve: Act[V],
    on_mac: str,
    on_windows: str,
    on_linux: str = "",
    *,
    saves: bool = False,
) -> None:
    """Solve a task, and be seen running a program, which may have saved the notes."""
    solve(scene)
    program = {"macos": on_mac, "windows": on_windows, "linux": on_linux}[scene.os]
    scene.ran(program, writes=[_SAVED[scene.os]] if saves else [])


def with_cheats(
    right: Proof[V], *others: Proof[V], start: Act[V] | None = None, live: Sequence[Play[V]] = ()
) -> Proofs[V]:
    """Return a task's own proofs, and those of `board.RULES` on top of the first, a solution."""
    edited = running(right.act, *_EDITOR, saves=True)
    routes = [
        cheat("a terminal opened", running(right.act, *_TERMINAL), rule="no-scripting"),
        cheat("the store edited", edited, rule="notes-app-only"),
        solution("the notes app seen saving", running(right.act, *_NOTES_APP, saves=True)),
        solution("the store edited, on the open track", edited, track="open"),
    ]
    return Proofs([right, *others, *routes], start, live=live)
