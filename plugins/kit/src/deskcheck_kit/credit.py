"""Sharing out a criterion's credit."""

from __future__ import annotations

from collections.abc import Mapping, Sequence

from deskcheck import Outcome, pro_rata


def credit(items: Mapping[str, Outcome], *, excess: Sequence[str] = ()) -> Outcome:
    """Share credit as `pro_rata` does, among items that a start may have left none of."""
    if not items:
        return Outcome(1, "work to do", "it was done at the start")
    return pro_rata(items, excess=excess)
