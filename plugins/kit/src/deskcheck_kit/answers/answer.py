"""What one line says after its label."""

from __future__ import annotations

import re
from collections.abc import Collection
from datetime import date
from decimal import Decimal
from functools import cached_property

from msgspec import Struct

from deskcheck.text import plain
from deskcheck_kit.answers.dates import read_dates, without_dates
from deskcheck_kit.answers.numbers import Mark, Number, read_numbers
from deskcheck_kit.answers.units import SYMBOLS

_YIELDS = re.compile("=|->|[\u2192\u2248]")


class Answer(Struct, frozen=True, dict=True):
    """An answer to one question.

    Attributes:
        text: Exactly what was typed, for when code points are the task. Only its ends are trimmed.
        mark: The decimal mark of the note that it is in.
    """

    text: str
    mark: Mark = "."

    @cached_property
    def plain(self) -> str:
        """Its text, without what typography and autocorrect did to it."""
        return plain(self.text)

    @cached_property
    def numbers(self) -> list[Number]:
        """Its numbers, in order. The parts of a date are none."""
        return read_numbers(without_dates(self.plain), self.mark)

    @cached_property
    def dates(self) -> list[date | None]:
        """Its dates, in order. None stands for one that names no day, or could name two."""
        return read_dates(self.plain)

    def fields(self, separator: str = "|") -> list[Answer]:
        """Return its parts, leaving out an empty one at the end."""
        parts = self.text.removesuffix(separator).split(separator)
        return [Answer(part.strip(), self.mark) for part in parts]

    def mentions(self, *phrases: str) -> bool:
        """Whether it has any of the phrases as whole words, in any case."""
        choices = "|".join(re.escape(plain(phrase)) for phrase in phrases)
        return bool(re.search(rf"(?<!\w)(?:{choices})(?!\w)", self.plain, re.IGNORECASE))

    def says(self, *phrases: str) -> bool:
        """Whether one of the phrases stands alone in it, between numbers or punctuation.

        Case and spaces do not matter. Other words beside it are not read, so they undo it.
        """
        parts = re.split(r"(?<!\w)-|-(?!\w)|[^\w\s?-]|[\d_]", self.plain.casefold())
        return not {"".join(part.split()) for part in parts}.isdisjoint(
            "".join(phrase.casefold().split()) for phrase in phrases
        )

    def results(
        self, unit: str | None = None, given: Collection[Decimal | int] = ()
    ) -> list[Number]:
        """Return its numbers without the question's own, which working may repeat.

        One of those that is put forward in the answer's `unit` is a result all the same.
        """
        if unit is not None and unit not in SYMBOLS:
            raise ValueError(f"{unit!r} is not one of the units {', '.join(sorted(SYMBOLS))}")
        working_ends = max((sign.start() for sign in _YIELDS.finditer(self.plain)), default=0)

        def is_working(number: Number) -> bool:
            is_in_other_unit = number.unit not in {None, unit}
            return number.value in given and (number.start < working_ends or is_in_other_unit)

        return [number for number in self.numbers if not is_working(number)]

    def is_number(
        self,
        key: Decimal | int,
        *,
        within: Decimal | int | str = 0,
        unit: str | None = None,
        given: Collection[Decimal | int] = (),
    ) -> bool:
        """Whether it gives `key` and no other number.

        It may be `within` a tolerance, and may leave out the `unit` but not have another.
        The question's own numbers are `given`, as for `results`.
        """
        results = self.results(unit, given)
        return bool(results) and all(
            number.near(key, within) and (unit is None or number.unit in {None, unit})
            for number in results
        )

    def is_date(self, key: date) -> bool:
        """Whether it gives `key` and no other date."""
        return set(self.dates) == {key}


def same_text(typed: str, wanted: str) -> bool:
    """Whether text is what was wanted, allowing typography and a capital at a word's start."""
    words, wanted_words = plain(typed).split(" "), plain(wanted).split(" ")
    return len(words) == len(wanted_words) and all(
        word in {other, other[:1].upper() + other[1:]}
        for word, other in zip(words, wanted_words, strict=True)
    )
