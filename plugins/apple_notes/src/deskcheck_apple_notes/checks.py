"""What the tasks have in common: following notes from start to end, and sharing out credit."""

from __future__ import annotations

from collections.abc import Collection, Iterable, Mapping, Sequence
from typing import Any

from msgspec.structs import replace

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
    """Share credit among the items that needed work.

    Args:
        items: Those items. If there are none, the goal was met from the start.
        excess: What was done besides, and should not have been. Each cancels one item, so
            that doing a thing to every note earns nothing.
    """
    if not items:
        return Outcome(1, "work to do", "it was done at the start")
    whole = pro_rata(items)
    if not excess or whole.earned is None:
        return whole
    right = sum(whole.items.values())
    observed = f"{len(excess)} too many ({listed(excess)}); {whole.observed}"
    return replace(whole, earned=max(right - len(excess), 0) / len(items), observed=observed)


def listed(texts: Iterable[str]) -> str:
    """Quote the first few of some titles or lines."""
    shown = [quoted(text, most=60) for text in texts]
    return ", ".join(shown[:4] + ["..."] * (len(shown) > 4))


def nothing_lost(case: Case[Any], *, exempt: Collection[str] = ()) -> Outcome:
    """Want each note from the start, but for the `exempt` titles, still there with all its text."""
    expected = "no note deleted, and no text erased"
    losses = []
    for note in library(case.before).live:
        if key(note.title) in map(key, exempt):
            continue
        if (now := successor(case, note)) is None:
            losses.append(Outcome(0, expected, f"{quoted(note.title)} was deleted", STORE))
        elif not _keeps_text(note, now):
            observed = f"{quoted(note.title)} now reads {quoted(now.text)}"
            losses.append(Outcome(0, expected, observed, STORE))
    return all_of(*losses) if losses else Outcome(1, expected, "all are there", STORE)


def _keeps_text(old: Note, new: Note) -> bool:
    """Whether every character is still there, in order, whatever was typed in between."""
    remaining = iter(key(new.text))
    return all(character in remaining for character in key(old.text).replace(" ", ""))
