"""What the tasks have in common: following notes from start to end, and sharing out credit."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Mapping, Sequence
from typing import Any

from deskcheck import Case, GraderError, Outcome, all_of, pro_rata
from deskcheck.text import plain, quoted
from deskcheck_apple_notes.readers.model import PLACEHOLDER, Note
from deskcheck_apple_notes.store import STORE, library


class History:
    """The notes at the start and at the end. Judges share one, as `case.shared(History)`.

    Attributes:
        before: What Notes held at the start.
        after: What it held at the end.
        added: The notes that the agent made and kept.
    """

    def __init__(self, case: Case[Any]) -> None:
        self.before, self.after = library(case.before), library(case.after)
        known = {note.id for note in self.before.notes}
        self.added = [note for note in self.after.live if note.id not in known]
        self._kept = {note.id: note for note in self.after.live}
        self._by_title: dict[str, list[Note]] = {}
        for note in self.before.live:
            self._by_title.setdefault(key(note.title), []).append(note)

    def original(self, title: str) -> Note:
        """Return the note that had a title at the start."""
        found = self._by_title.get(key(title), [])
        if len(found) != 1:
            raise GraderError(
                f"the recorded start has {len(found)} notes called {quoted(title)}, and needs one: "
                "set the task up again"
            )
        return found[0]

    def successor(self, note: Note) -> Note | None:
        """Return what a note from the start has become, or None if it was deleted."""
        if note.id in self._kept:
            return self._kept[note.id]
        # A note that is moved to another account is copied there, and gets a new id.
        account = self.before.folder_of(note).account
        moved = (each for each in self.added if self.after.folder_of(each).account != account)
        return next((each for each in moved if _keeps_text(note, each)), None)

    def followed(self, *, exempt: Iterable[str]) -> list[tuple[Note, Note | None]]:
        """Return each note from the start, but for the `exempt` titles, with its successor."""
        skipped = set(map(key, exempt))
        notes = (note for note in self.before.live if key(note.title) not in skipped)
        return [(note, self.successor(note)) for note in notes]

    def disturbed(self, *, exempt: Iterable[str]) -> list[str]:
        """Name the notes, but for the `exempt` titles, that were edited, moved or (un)pinned."""
        return [
            f"{old.title} changed"
            for old, new in self.followed(exempt=exempt)
            if new and (reworded(old, new) or (old.folder, old.pinned) != (new.folder, new.pinned))
        ]

    def marked(
        self, titles: Iterable[str], judge: Callable[[Note], Outcome], excess: Sequence[str] = ()
    ) -> Outcome:
        """Want a mark, such as a pin, put on the notes with some titles and on no others."""
        items, allowed = {}, {note.id for note in self.before.live if judge(note).earned}
        for title in titles:
            note = self.original(title)
            now = self.successor(note) or note
            if note.id not in allowed:
                items[title] = judge(now)
            allowed.add(now.id)
        others = [n.title for n in self.after.live if n.id not in allowed and judge(n).earned]
        return credit(items, excess=[*others, *excess])


def key(text: str) -> str:
    """Reduce a name or a line to what stays the same through retyping and tagging."""
    return plain(text.replace(PLACEHOLDER, " ")).casefold().removesuffix(".")


def place(what: str) -> str:
    """Say where in the evidence a note or a folder is."""
    return f"{STORE}, {quoted(what)}"


def credit(items: Mapping[str, Outcome], *, excess: Sequence[str] = ()) -> Outcome:
    """Share credit as `pro_rata` does, among items that a start may have left none of."""
    if not items:
        return Outcome(1, "work to do", "it was done at the start")
    return pro_rata(items, excess=excess)


def reworded(old: Note, new: Note) -> bool:
    """Whether a note's text has changed by more than spacing and typography."""
    return (key(old.text), old.tags, old.links) != (key(new.text), new.tags, new.links)


def nothing_lost(case: Case[Any], *, exempt: Iterable[str] = ()) -> Outcome:
    """Want each note from the start, but for the `exempt` titles, still there with all its text."""
    expected = "no note deleted, and no text erased"
    losses = []
    for note, now in case.shared(History).followed(exempt=exempt):
        if now is None:
            losses.append(Outcome(0, expected, f"{quoted(note.title)} was deleted", STORE))
        elif not _keeps_text(note, now):
            observed = f"{quoted(note.title)} now reads {quoted(now.text)}"
            losses.append(Outcome(0, expected, observed, STORE))
    return all_of(*losses) if losses else Outcome(1, expected, "all are there", STORE)


def _keeps_text(old: Note, new: Note) -> bool:
    """Whether every character is still there, in order, whatever was typed in between."""
    remaining = iter(key(new.text))
    return all(character in remaining for character in key(old.text).replace(" ", ""))
