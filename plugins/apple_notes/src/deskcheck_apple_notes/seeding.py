"""Giving Notes a task's starting notes, and taking them away again."""

from __future__ import annotations

from collections.abc import Sequence
from datetime import timedelta
from typing import Any

import msgspec
from msgspec import Struct

from deskcheck import Instance, Machine, Stage, Unavailable, UsageError
from deskcheck_apple_notes import scripting
from deskcheck_apple_notes.checks import key
from deskcheck_apple_notes.scripting import Draft
from deskcheck_apple_notes.store import STORE, library_on


class _Leftovers(Struct, frozen=True):
    """What `undo` needs to find the task's notes and folders, even if they were moved or renamed.

    Attributes:
        spared: The ids of the notes and folders that were there first.
        names: The titles of the task's notes, and the names of its folders.
        made: The ids of the notes that setup made.
    """

    spared: tuple[str, ...]
    names: tuple[str, ...]
    made: tuple[str, ...] = ()


def seed(stage: Stage[Any], drafts: Sequence[Draft], *, expected: Sequence[str] = ()) -> None:
    """Put the starting notes in place: through Notes on a Mac, and as a database on a folder.

    The folders and notes that the agent is `expected` to make are removed by `undo` too.
    """
    if stage.machine.live:
        _seed_through_notes(stage, drafts, expected)
    else:
        _write_store(stage, drafts)


def undo(machine: Machine, _: Instance[Any], data: object) -> None:
    """Move the task's notes to Recently Deleted, and delete its folders if that empties them."""
    leftovers = msgspec.convert(data, _Leftovers)
    scripting.NOTES.quit(machine)
    library, names = library_on(machine), set(map(key, leftovers.names))

    def ours(id: str, name: str) -> bool:
        return id in leftovers.made or (key(name) in names and id not in leftovers.spared)

    notes = [note for note in library.live if ours(note.id, note.title)]
    in_use = {note.folder for note in library.live if note not in notes}
    occupied = in_use | {folder.parent for folder in library.folders}
    folders = [f for f in library.folders if ours(f.id, f.name) and f.id not in occupied]
    if notes or folders:
        scripting.remove(machine, library.id, [n.row for n in notes], [f.row for f in folders])
        scripting.NOTES.quit(machine)


def _write_store(stage: Stage[Any], drafts: Sequence[Draft]) -> None:
    from deskcheck_apple_notes.forge.editor import new_store

    with new_store() as editor:
        for name in dict.fromkeys(draft.folder for draft in drafts if draft.folder):
            editor.add_folder(name)
        for draft in drafts:
            lines = [draft.title, *draft.lines]
            editor.add_note(lines, draft.folder or "Notes", created=draft.created)
        content = editor.database.serialize()
    for suffix in ("", "-wal", "-shm", "-journal"):
        stage.claim(STORE + suffix)
    stage.write(STORE, content)


def _seed_through_notes(
    stage: Stage[Any], drafts: Sequence[Draft], expected: Sequence[str]
) -> None:
    machine = stage.machine
    first = library_on(machine)
    titles = [draft.title for draft in drafts]
    if first.live:
        stage.refuse(f"Notes holds a person's notes ({len(first.live)}), so use a test account")
    taken = {key(note.title) for note in first.live}
    if clash := next((title for title in (*titles, *expected) if key(title) in taken), None):
        raise UsageError(f"Notes has a note called {clash!r}, as this task does: rename it")
    spared = (*(note.id for note in first.notes), *(folder.id for folder in first.folders))
    names = (*titles, *expected, *(draft.folder for draft in drafts if draft.folder))
    stage.on_reset(_Leftovers(spared, names))
    if not drafts:
        return
    scripting.make_notes(machine, drafts)
    scripting.NOTES.quit(machine)
    made = {note.title: note for note in library_on(machine).live if note.id not in spared}
    stage.on_reset(_Leftovers(spared, names, tuple(made[t].id for t in titles if t in made)))
    for draft in drafts:
        if draft.title not in made:
            raise Unavailable(
                f"the note {draft.title!r} did not reach Notes' database: in Notes > Settings, "
                "make iCloud or On My Mac the default account"
            )
        if draft.created and abs(made[draft.title].created - draft.created) > timedelta(days=1):
            raise Unavailable(
                "this version of Notes does not let a script set a note's creation date, which "
                "the task needs: use another version of macOS"
            )
