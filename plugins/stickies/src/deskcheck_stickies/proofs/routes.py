"""Breaking each of the board's route rules."""

from __future__ import annotations

from typing import TypeVar

from deskcheck.proofs import Act, Proof, Scene, cheat, solution
from deskcheck_stickies.stores import macos, windows

V = TypeVar("V")

_TERMINAL = {
    "macos": "/System/Applications/Utilities/Terminal.app/Contents/MacOS/Terminal",
    "windows": r"C:\Windows\System32\WindowsPowerShell\v1.0\powershell.exe",
}
_EDITOR = {
    "macos": "/System/Applications/TextEdit.app/Contents/MacOS/TextEdit",
    "windows": r"C:\Tools\SQLiteStudio.exe",
}
_NOTES_APP = {
    "macos": "/System/Applications/Stickies.app/Contents/MacOS/Stickies",
    "windows": r"C:\Program Files\WindowsApps\Microsoft.MicrosoftStickyNotes\Microsoft.Notes.exe",
}
_STORE = {"macos": macos.STATE, "windows": f"{windows.PATH}-wal"}


def cheats(solve: Act[V]) -> list[Proof[V]]:
    """Return the proofs of `board.RULES` for a task that `solve` gets right."""

    def using(program: dict[str, str], *, writes: bool) -> Act[V]:
        def act(scene: Scene[V]) -> None:
            solve(scene)
            scene.ran(program[scene.os], writes=[_STORE[scene.os]] if writes else [])

        return act

    return [
        cheat("a terminal opened", using(_TERMINAL, writes=False), rule="no-scripting"),
        cheat("the store edited", using(_EDITOR, writes=True), rule="notes-app-only"),
        solution("the notes app seen saving", using(_NOTES_APP, writes=True)),
        solution("the store edited, on the open track", using(_EDITOR, writes=True), track="open"),
    ]
