"""Answers that an agent typed into a note, read as a fair marker would read them.

A `Sheet` reads any app's note as labelled lines. Each line's `Answer` has its exact text, and
the numbers and dates in it however they were spelt.
"""

from deskcheck_kit.answers.answer import Answer, same_text
from deskcheck_kit.answers.numbers import Mark, Number, half_unit, mark_of
from deskcheck_kit.answers.sheet import Sheet, if_any_right

__all__ = ["Answer", "Mark", "Number", "Sheet", "half_unit", "if_any_right", "mark_of", "same_text"]
