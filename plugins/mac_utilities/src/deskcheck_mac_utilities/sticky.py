"""What the tasks that are answered in a Stickies note have in common."""

from __future__ import annotations

from collections.abc import Callable
from typing import Generic, TypeVar

from msgspec import Struct
from msgspec.structs import replace

from deskcheck import Case, Criterion, Outcome, goal, mean_of
from deskcheck_kit.answers.sheet import Labels, Sheet
from deskcheck_stickies import answers

V = TypeVar("V")


_KEPT_IN_THE_WRONG_NOTE = 0.8


class AnswerNote(Struct, Generic[V], frozen=True):
    """The note that a task asks for: its colour, its lines' labels at a seed, and any title."""

    colour: str
    labels: Callable[[V], Labels]
    title: str | None = None

    def find(self, case: Case[V]) -> Sheet:
        """Return the note that the agent wrote."""
        return answers.find(case, self.title, self.labels(case.values))

    def goal(
        self, id: str, weight: int, description: str, judge: Callable[[Sheet, V], Outcome]
    ) -> Criterion[V]:
        """Declare a goal whose judge is given that note and the seed's values."""
        return goal(id, weight, description, lambda c: judge(c.shared(self.find), c.values))

    def form(self, sheet: Sheet, *more: Outcome) -> Outcome:
        """Pay for the title, the colour and `more`, if the note has an answer, right or wrong."""
        form = mean_of(*self._looks(sheet), *more)
        if any(answer.text for label in set(sheet.order) for answer in sheet.answers(label)):
            return form
        return replace(form, earned=0, observed="the note has no answers")

    def docked(self, sheet: Sheet, result: Outcome) -> Outcome:
        """Take a fifth off a result for a wrong title or colour, where those have no weight."""
        faults = [each for each in self._looks(sheet) if each.earned != 1]
        if not faults or result.earned is None:
            return result
        return replace(
            result,
            earned=result.earned * _KEPT_IN_THE_WRONG_NOTE,
            expected="; ".join(each.expected for each in (*faults, result)),
            observed="; ".join(each.observed for each in (*faults, result)),
        )

    def _looks(self, sheet: Sheet) -> list[Outcome]:
        right, found = sheet.note.colour == self.colour, f"colour {sheet.note.colour or 'unknown'}"
        colour = Outcome(right, f"a {self.colour} note", found, sheet.where)
        return [sheet.heading(), colour] if self.title else [colour]
