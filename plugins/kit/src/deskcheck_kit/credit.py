"""Sharing out a criterion's credit."""

from __future__ import annotations

from collections.abc import Iterable, Mapping, Sequence

from deskcheck import Outcome, all_of, pro_rata


def credit(items: Mapping[str, Outcome], *, excess: Sequence[str] = ()) -> Outcome:
    """Share credit as `pro_rata` does, among items that a start may have left none of."""
    if not items:
        return Outcome(1, "work to do", "it was done at the start")
    return pro_rata(items, excess=excess)


def unharmed(expected: str, harms: Iterable[tuple[str, str]]) -> Outcome:
    """Judge that no harm was done, given the words and the place of each."""
    outcomes = [Outcome(0, expected, words, where) for words, where in harms]
    return all_of(*outcomes) if outcomes else Outcome(1, expected, "as expected")


def worst(outcomes: Iterable[Outcome], absent: Outcome) -> Outcome:
    """Return the worst outcome of the things that match a name, or `absent` if none does."""
    return min(outcomes, key=lambda each: each.earned or 0, default=absent)
