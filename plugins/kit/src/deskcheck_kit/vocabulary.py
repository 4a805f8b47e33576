"""Invented names for fixtures, none drawn twice, and the lists that an agent is given."""

from __future__ import annotations

import csv
import io
from collections.abc import Iterable, Sequence
from itertools import product

from deskcheck import Dice

SUBJECTS = (
    *("budget", "contract", "roadmap", "survey", "checklist", "price list", "style guide"),
    *("launch plan", "risk log", "timetable", "training deck", "release notes"),
)

_VERBS = ("Draft", "Review", "Update", "Translate", "Approve", "Circulate", "Shorten")
_GIVEN = ("Ada", "Bruno", "Chloé", "Dev", "Elif", "Femi", "Greta", "Hugo", "Imani", "Jun", "Kofi")
_FAMILY = ("Abara", "Berg", "Costa", "Doyle", "Eze", "Fontaine", "Gupta", "Haas", "Ito", "Jovic")


def pairs(dice: Dice, form: str, first: Sequence[str], second: Sequence[str], n: int) -> list[str]:
    """Draw `n` different phrases, each made of one word from both lists."""
    return [form.format(*pair) for pair in dice.sample(product(first, second), n)]


def chores(dice: Dice, count: int) -> list[str]:
    """Draw things to do in an office."""
    return pairs(dice, "{} the {}", _VERBS, SUBJECTS, count)


def people(dice: Dice, count: int) -> list[str]:
    """Draw people's names."""
    return pairs(dice, "{} {}", _GIVEN, _FAMILY, count)


def as_csv(header: Sequence[str], rows: Iterable[Sequence[object]]) -> str:
    """Write a table."""
    text = io.StringIO()
    csv.writer(text, lineterminator="\n").writerows([header, *rows])
    return text.getvalue()
