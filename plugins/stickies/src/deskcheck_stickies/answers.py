"""The sticky note in which an agent writes its answers."""

from __future__ import annotations

from collections.abc import Callable
from typing import Any, Generic, TypeVar

from msgspec import Struct
from msgspec.structs import replace

from deskcheck import Absent, Case, Criterion, Outcome, goal, limits, mean_of
from deskcheck.text import quoted
from deskcheck_kit.answers import Sheet, mark_of
from deskcheck_kit.answers.sheet import Labels
from deskcheck_stickies import board
from deskcheck_stickies.readers.model import explain

V = TypeVar("V")

_KEPT_IN_THE_WRONG_NOTE = 0.8


def find(case: Case[Any], title: str | None, labels: Labels = ()) -> Sheet:
    """Return the note in which the agent answered.

    It is the new note with the title. Failing one, it is the new note that has any of the
    labels, so that a wrong title costs only its own credit. Of several, the worst is judged.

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


class AnswerNote(Struct, Generic[V], frozen=True):
    """The note that a task asks for: its title, its lines' labels and its colour, each optional."""

    title: str | None = None
    labels: Callable[[V], Labels] = lambda _: ()
    colour: str = ""

    def sheet(self, case: Case[V]) -> Sheet:
        """Return the note in which the agent answered, as `find` finds it."""
        return case.shared(self._find)

    def goal(
        self, id: str, weight: int, description: str, judge: Callable[[Sheet, V], Outcome]
    ) -> Criterion[V]:
        """Declare a goal whose judge is given that note and the seed's values."""
        return goal(id, weight, description, lambda c: judge(self.sheet(c), c.values))

    def form(self, sheet: Sheet, *more: Outcome) -> Outcome:
        """Judge the title, the colour and `more` in equal shares. A note with no answer earns 0."""
        form = mean_of(*self._title_and_colour(sheet), *more)
        if any(answer.text for label in set(sheet.order) for answer in sheet.answers(label)):
            return form
        return replace(form, earned=0, observed="the note has no answers")

    def docked(self, sheet: Sheet, result: Outcome) -> Outcome:
        """Take a fifth off a result for a wrong title or colour, where those have no weight."""
        faults = [each for each in self._title_and_colour(sheet) if each.earned != 1]
        if not faults or result.earned is None:
            return result
        return replace(
            result,
            earned=result.earned * _KEPT_IN_THE_WRONG_NOTE,
            expected="; ".join(each.expected for each in (*faults, result)),
            observed="; ".join(each.observed for each in (*faults, result)),
        )

    def _title_and_colour(self, sheet: Sheet) -> list[Outcome]:
        right, found = sheet.note.colour == self.colour, f"colour {sheet.note.colour or 'unknown'}"
        colour = Outcome(right, f"a {self.colour} note", found, sheet.where)
        return [sheet.heading(), colour] if self.title else [colour]

    def _find(self, case: Case[V]) -> Sheet:
        return find(case, self.title, self.labels(case.values))
