"""What several of this family's tasks ask of a board."""

from __future__ import annotations

import re
from collections.abc import Iterable, Sequence
from typing import Any

from deskcheck import Case, Outcome
from deskcheck.text import plain, quoted
from deskcheck_stickies import board
from deskcheck_stickies.readers.model import Note, Style

FLAGS = ("floating", "translucent")


def outcome(case: Case[Any], earned: float, expected: str, observed: str) -> Outcome:
    """Return an outcome that names the board's store as its evidence."""
    return Outcome(earned, expected, observed, board.store(case.os).PATH)


def successors(case: Case[Any]) -> dict[Note, Note | None]:
    """Return what became of each note of the start. One that was typed again is the same note."""
    before, after = (board.read(state, case.os).written for state in (case.before, case.after))
    by_id, old_ids = {note.id: note for note in after}, {note.id for note in before}

    def retyped(title: str) -> Note | None:
        copies = [new for new in after if new.id not in old_ids and plain(new.title) == title]
        return case.one_of(f"note {quoted(title)}", copies) if copies else None

    return {old: by_id.get(old.id) or retyped(plain(old.title)) for old in before}


def colour(case: Case[Any], note: Note | None, wanted: str) -> Outcome:
    """Judge a note's colour."""
    found = "no such note" if note is None else note.colour or "no colour recorded"
    return outcome(case, found == wanted, wanted, found)


def only(case: Case[Any], note: Note | None, notes: Sequence[Note], flag: str) -> Outcome:
    """Judge whether a note has one of the `FLAGS`, and no other of some notes has it."""
    flagged = [each for each in notes if getattr(each, flag)]
    expected = f"only {quoted(note.title)} {flag}" if note else f"one note {flag}"
    titles = ", ".join(quoted(each.title) for each in flagged) or "no note"
    return outcome(case, flagged == [note], expected, f"{titles} {flag}")


def kept(case: Case[Any], expected: str, faults: list[str], notes: Iterable[Note]) -> Outcome:
    """Judge that nothing else changed: there are no `faults`, and none of `notes` is new."""
    known = {*case.shared(successors).values()}
    faults = faults + [f"{quoted(note.title)} was added" for note in notes if note not in known]
    return outcome(case, not faults, expected, "; ".join(faults) or expected)


def styling(note: Note, style: Style) -> dict[str, list[bool]]:
    """Return each line as it reads, and whether each of its characters but spaces has a style."""
    styled, lines = note.styled(style), {}
    for line in re.finditer(r"\S.*", note.text):
        places = (place for place in range(*line.span()) if not note.text[place].isspace())
        lines[plain(line[0])] = [place in styled for place in places]
    return lines


def styled_lines(note: Note, style: Style) -> set[str]:
    """Return the lines of which any part has a style."""
    return {line for line, marks in styling(note, style).items() if any(marks)}
