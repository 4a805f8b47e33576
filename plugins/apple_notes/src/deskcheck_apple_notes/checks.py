"""What the tasks have in common: following notes from start to end, and sharing out credit."""

from __future__ import annotations

from collections.abc import Collection, Mapping, Sequence
from typing import Any

from deskcheck import Case, GraderError, Outcome, all_of, pro_rata
from deskcheck.text import plain, quoted
from deskcheck_apple_notes.readers.model import PLACEHOLDER, Note
from deskcheck_apple_notes.store import STORE, library


def key(text: str) -> str:
    """Reduce a name or a line to what stays the same through retyping and tagging."""
    return plain(text.replace(PLACEHOLDER, " ")).casefold().removesuffix(".")


def place(what: str) -> str:
    """Say where in the evidence a note or a folder is."""
    return f"{STORE}, {quoted(what)}"


def original(case: Case[Any], title: str) -> Note:
    """Return the note that had a title at the start."""
    found = [note for note in library(case.before).live if key(note.title) == key(title)]
    if len(found) != 1:
        raise GraderError(
            f"the recorded start has {len(found)} notes called {quoted(title)}, and needs one: "
            "set the task up again"
        )
    return found[0]


def new_notes(case: Case[Any]) -> list[Note]:
    """Return the notes that the agent made and kept."""
    known = {note.id for note in library(case.before).notes}
    return [note for note in library(case.after).live if note.id not in known]


def successor(case: Case[Any], note: Note) -> Note | None:
    """Return what a note from the start has become, or None if it was deleted."""
    before, after = library(case.before), library(case.after)
    if (same := after.note(note.id)) and not same.deleted:
        return same
    # A note that is moved to another account is copied there, and gets a new id.
    account = before.folder_of(note).account
    moved = (each for each in new_notes(case) if after.folder_of(each).account != account)
    return next((each for each in moved if _keeps_text(note, each)), None)


def credit(items: Mapping[str, Outcome], *, excess: Sequence[str] = ()) -> Outcome:
    """Share credit as `pro_rata` does, among items that a start may have left none of."""
    if not items:
        return Outcome(1, "work to do", "it was done at the start")
    return pro_rata(items, excess=excess)


def reworded(old: Note, new: Note) -> bool:
    """Whether a note's text has changed by more than spacing and typography."""
    return (key(old.text), old.tags, old.links) != (key(new.text), new.tags, new.links)


def disturbed(case: Case[Any], *, exempt: Collection[str]) -> list[str]:
    """Name the notes, but for the `exempt` titles, that were edited, moved, pinned or unpinned."""
    return [
        f"{old.title} changed"
        for old, new in _followed(case, exempt)
        if new and (reworded(old, new) or (old.folder, old.pinned) != (new.folder, new.pinned))
    ]


def nothing_lost(case: Case[Any], *, exempt: Collection[str] = ()) -> Outcome:
    """Want each note from the start, but for the `exempt` titles, still there with all its text."""
    expected = "no note deleted, and no text erased"
    losses = []
    for note, now in _followed(case, exempt):
        if now is None:
            losses.append(Outcome(0, expected, f"{quoted(note.title)} was deleted", STORE))
        elif not _keeps_text(note, now):
            observed = f"{quoted(note.title)} now reads {quoted(now.text)}"
            losses.append(Outcome(0, expected, observed, STORE))
    return all_of(*losses) if losses else Outcome(1, expected, "all are there", STORE)


def _followed(case: Case[Any], exempt: Collection[str]) -> list[tuple[Note, Note | None]]:
    notes = (note for note in library(case.before).live if key(note.title) not in map(key, exempt))
    return [(note, successor(case, note)) for note in notes]


def _keeps_text(old: Note, new: Note) -> bool:
    """Whether every character is still there, in order, whatever was typed in between."""
    remaining = iter(key(new.text))
    return all(character in remaining for character in key(old.text).replace(" ", ""))
