"""Credit for a set of answers that have no labels to tell which question each is for."""

from __future__ import annotations

from collections.abc import Sequence

from msgspec.structs import replace

from deskcheck import Outcome


def less_surplus(items: Outcome, surplus: Sequence[str]) -> Outcome:
    """Have each thing offered beyond a pro-rata criterion's items cancel one of them."""
    if not surplus or not items.earned:
        return items
    earned = max(0.0, sum(items.items.values()) - len(surplus)) / len(items.items)
    return replace(items, earned=earned, observed=f"surplus {', '.join(surplus)}; {items.observed}")
