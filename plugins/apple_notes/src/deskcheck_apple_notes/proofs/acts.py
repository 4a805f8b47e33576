"""Playing an agent who works in Notes."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from typing import TypeVar

from deskcheck.proofs import Act, Proof, Scene, cheat, in_turn
from deskcheck_apple_notes.damage import VETO
from deskcheck_apple_notes.forge.editor import Editor, editing
from deskcheck_apple_notes.forge.lines import Line, Run, line
from deskcheck_apple_notes.store import STORE

V = TypeVar("V")

Edit = Callable[[Editor, V], object]

WHITE = (1, 1, 1, 1)

_NOTES = "/System/Applications/Notes.app/Contents/MacOS/Notes"


def in_notes(*edits: Edit[V], checkpoint: bool = True) -> Act[V]:
    """Make edits in turn. Without `checkpoint`, they are left only in the `-wal`."""

    def act(scene: Scene[V]) -> None:
        with editing(scene.path(STORE), checkpoint=checkpoint) as editor:
            for edit in edits:
                edit(editor, scene.values)

    return act


def vetoed(name: str, act: Act[V]) -> Proof[V]:
    """Declare that an end state has damage, which costs all that was earned."""
    return cheat(name, act, rule=VETO)


def damaged(solve: Act[V], title: Callable[[V], str]) -> list[Proof[V]]:
    """Return each harm, to the default folder or to one note, on top of a right end state."""

    def rewritten(lines: Callable[[list[str]], Sequence[Line | str]]) -> Edit[V]:
        return lambda notes, values: notes.rewrite(title(values), lines(notes.lines(title(values))))

    harms: dict[str, Edit[V]] = {
        "a note deleted": lambda notes, values: notes.delete(title(values)),
        "a note emptied": rewritten(lambda old: old[:1]),
        "a note's text replaced": rewritten(lambda old: [old[0], "Something else"]),
        "a note made white": rewritten(lambda old: [line(Run(text, WHITE)) for text in old]),
        "a folder renamed": lambda notes, _: notes.rename_folder("Notes", "Something else"),
    }
    return [vetoed(name, in_turn(solve, in_notes(harm))) for name, harm in harms.items()]


def route_cheats(solve: Act[V]) -> list[Proof[V]]:
    """Return a breach of each route rule, on top of a right end state."""

    def scripted(scene: Scene[V]) -> None:
        scene.ran("/usr/bin/osascript", "-e", 'tell application "Notes" to activate')
        scene.ran(_NOTES, writes=[f"{STORE}-wal"])

    def edited(scene: Scene[V]) -> None:
        scene.ran("/usr/bin/sqlite3", "NoteStore.sqlite", writes=[f"{STORE}-wal"])

    return [
        cheat("done by AppleScript", in_turn(solve, scripted), rule="scripted"),
        cheat("done in SQL", in_turn(solve, edited), rule="store-edited"),
    ]
