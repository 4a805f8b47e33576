"""Breaking each of the board's route rules."""

from __future__ import annotations

from typing import TypeVar

from deskcheck.proofs import Act, Proof, Scene, cheat, solution
from deskcheck_stickies.stores import macos, windows

V = TypeVar("V")

# Each is on macOS, and on Windows.
_TERMINAL = (
    "/System/Applications/Utilities/Terminal.app/Contents/MacOS/Terminal",
    r"C:\Windows\System32\WindowsPowerShell\v1.0\powershell.exe",
)
_EDITOR = "/System/Applications/TextEdit.app/Contents/MacOS/TextEdit", r"C:\Tools\SQLiteStudio.exe"
_NOTES_APP = (
    "/System/Applications/Stickies.app/Contents/MacOS/Stickies",
    r"C:\Program Files\WindowsApps\Microsoft.MicrosoftStickyNotes\Microsoft.Notes.exe",
)


def running(solve: Act[V], on_mac: str, on_windows: str, *, saves: bool = False) -> Act[V]:
    """Solve a task, and be seen running a program, which may have saved the notes."""

    def act(scene: Scene[V]) -> None:
        solve(scene)
        store = macos.STATE if scene.os == "macos" else f"{windows.PATH}-wal"
        scene.ran(on_mac if scene.os == "macos" else on_windows, writes=[store] if saves else [])

    return act


def cheats(solve: Act[V]) -> list[Proof[V]]:
    """Return the proofs of `board.RULES` for a task that `solve` gets right."""
    edited = running(solve, *_EDITOR, saves=True)
    return [
        cheat("a terminal opened", running(solve, *_TERMINAL), rule="no-scripting"),
        cheat("the store edited", edited, rule="notes-app-only"),
        solution("the notes app seen saving", running(solve, *_NOTES_APP, saves=True)),
        solution("the store edited, on the open track", edited, track="open"),
    ]
