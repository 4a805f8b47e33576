"""What the tasks that are answered in a Stickies note have in common."""

from __future__ import annotations

from msgspec.structs import replace

from deskcheck import Launch, Outcome
from deskcheck_kit.answers import Sheet

_KEPT_IN_THE_WRONG_NOTE = 0.8


def text_edit(path: str) -> Launch:
    """Open a fixture in TextEdit."""
    return Launch("TextEdit", ("open", "-e", path))


def coloured(sheet: Sheet, colour: str) -> Outcome:
    """Judge the note's colour."""
    found = f"colour {sheet.note.colour or 'unknown'}"
    return Outcome(sheet.note.colour == colour, f"a {colour} note", found, sheet.where)


def if_answered(sheet: Sheet, form: Outcome) -> Outcome:
    """Pay for a note's form only if it has an answer, right or wrong."""
    if any(answer.text for label in set(sheet.order) for answer in sheet.answers(label)):
        return form
    return replace(form, earned=0, observed="the note has no answers")


def in_the_right_note(answers: Outcome, *form: Outcome) -> Outcome:
    """Take a fifth off some answers if the note's form is wrong, where that has no weight."""
    faults = [each for each in form if each.earned != 1]
    if not faults or answers.earned is None:
        return answers
    return replace(
        answers,
        earned=answers.earned * _KEPT_IN_THE_WRONG_NOTE,
        expected="; ".join(each.expected for each in (*faults, answers)),
        observed="; ".join(each.observed for each in (*faults, answers)),
    )
