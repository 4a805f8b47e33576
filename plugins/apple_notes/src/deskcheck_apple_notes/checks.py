"""Following the notes from the start of an episode to its end."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Sequence
from typing import Generic, Self, TypeVar

from deskcheck import Case, Criterion, GraderError, Outcome, goal
from deskcheck.text import listed, plain, quoted
from deskcheck_apple_notes.readers.model import PLACEHOLDER, Note
from deskcheck_apple_notes.store import STORE, library
from deskcheck_kit.credit import credit
from deskcheck_kit.wording import in_order

V = TypeVar("V")


class Work(Generic[V]):
    """What the agent did in Notes. A task may extend it with what its goals share.

    Attributes:
        values: What the seed drew.
        before: What Notes held at the start.
        after: What it held at the end.
        added: The notes that the agent made and kept.
    """

    def __init__(self, case: Case[V]) -> None:
        self.values = case.values
        self.before, self.after = library(case.before), library(case.after)
        known = {note.id for note in self.before.notes}
        self.added = [note for note in self.after.live if note.id not in known]
        self._kept = {note.id: note for note in self.after.live}

    @classmethod
    def goal(
        cls, id: str, weight: int, description: str, judge: Callable[[Self], Outcome]
    ) -> Criterion[V]:
        """Declare a goal whose judge is given the work."""
        return goal(id, weight, description, lambda case: judge(case.shared(cls)))

    def original(self, title: str) -> Note:
        """Return the note that had a title at the start."""
        found = [note for note in self.before.live if key(note.title) == key(title)]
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

    def latest(self, note: Note) -> Note:
        """Return what a note has become, or if it was deleted what it was."""
        return self.successor(note) or note

    def marked(
        self, titles: Iterable[str], judge: Callable[[Note], Outcome], excess: Sequence[str] = ()
    ) -> Outcome:
        """Judge that the notes with these titles, and no others, got a mark such as a pin."""
        items, allowed = {}, {note.id for note in self.before.live if judge(note).earned}
        for title in titles:
            note = self.original(title)
            if note.id not in allowed:
                items[title] = judge(self.latest(note))
            allowed.add(self.latest(note).id)
        others = [n.title for n in self.after.live if n.id not in allowed and judge(n).earned]
        return credit(items, excess=[*others, *excess])


def key(text: str) -> str:
    """Reduce a name or a line to what stays the same through retyping and tagging."""
    return plain(text.replace(PLACEHOLDER, " ")).casefold().removesuffix(".")


def place(what: str) -> str:
    """Say where in the evidence a note or a folder is."""
    return f"{STORE}, {quoted(what)}"


def is_pinned(note: Note) -> Outcome:
    """Judge whether a note is pinned."""
    observed = "pinned" if note.pinned else "not pinned"
    return Outcome(note.pinned, "pinned", observed, place(note.title))


def unseen_in(note: Note) -> str:
    """Return a remark on a note's unreadable text, if any, to add to what was observed."""
    return f" (too pale or small to read: {listed(note.unseen)})" if note.unseen else ""


def _keeps_text(old: Note, new: Note) -> bool:
    """Whether every character is still there, in order, whatever was typed in between."""
    return in_order(key(old.text).replace(" ", ""), key(new.text))
