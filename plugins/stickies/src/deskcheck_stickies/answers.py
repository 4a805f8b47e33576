"""Finding the sticky note in which an agent wrote its answers."""

from __future__ import annotations

from typing import Any

from deskcheck import Absent, Case, limits
from deskcheck.text import quoted
from deskcheck_kit.answers import Sheet, mark_of
from deskcheck_kit.answers.sheet import Labels
from deskcheck_stickies import board
from deskcheck_stickies.readers.model import explain


def find(case: Case[Any], title: str | None, labels: Labels = ()) -> Sheet:
    """Return the note in which the agent answered.

    It is the new note with that title. Failing one, it is the new note that has any of the labels,
    so that a wrong title costs only its own credit. Of several, the worst is judged.

    Raises:
        Absent: The agent wrote no such note.
    """
    where, mark = board.store(case.os).PATH, mark_of(case.after.facts.locale)
    notes = board.added(case)
    limits.TEXT_SIZE.check(sum(len(note.text) for note in notes), "the text of the new notes")
    sheets = [Sheet(note, title, labels, where=where, mark=mark) for note in notes]
    answering = [sheet for sheet in sheets if (sheet.order if labels else sheet.lines)]
    titled = [sheet for sheet in sheets if sheet.titled]
    candidates = [sheet for sheet in titled if sheet.lines] or titled or answering
    name = "note with the answers" if title is None else f"note {quoted(title)}"
    if not candidates:
        raise Absent(explain(notes, f"there is no {name}"), where=where)
    return case.one_of(name, candidates, where=where)
