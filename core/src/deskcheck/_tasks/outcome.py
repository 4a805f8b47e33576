"""What a judge says of one criterion, and the ways to build it from parts."""

from __future__ import annotations

import math
from collections.abc import Iterable, Mapping, Sequence

from msgspec import Struct
from msgspec.structs import force_setattr

from deskcheck.text import listed

_MOST_SHOWN = 5


class Outcome(Struct, frozen=True):
    """How far one criterion was met, in words that a person can check.

    Attributes:
        earned: The share from 0 to 1 (a bool will do), or None if it cannot be told.
        expected: What was wanted. Like the next two, it is turned into text if it is not.
        observed: What was found.
        where: The place in the evidence.
        items: For a pro-rata criterion, what each item earned. A rule may scale one.
    """

    earned: float | None
    expected: str
    observed: str
    where: str = ""
    items: Mapping[str, float] = {}

    def __post_init__(self) -> None:
        if self.earned is not None and not 0 <= self.earned <= 1:
            raise ValueError(f"a criterion earns from 0 to 1, not {self.earned}")
        for field in ("expected", "observed", "where"):
            if not isinstance(value := getattr(self, field), str):
                force_setattr(self, field, str(value))


def all_of(*parts: Outcome) -> Outcome:
    """Earn what the weakest part earns, and report the parts that fell short."""
    told = [part.earned for part in parts if part.earned is not None]
    settled = len(told) == len(parts) or 0 in told
    return _summary(min(told) if settled else None, parts)


def mean_of(*parts: Outcome) -> Outcome:
    """Give each part an equal share, and report the parts that fell short."""
    told = [part.earned for part in parts if part.earned is not None]
    return _summary(math.fsum(told) / len(parts) if len(told) == len(parts) else None, parts)


def pro_rata(items: Mapping[str, Outcome], *, excess: Sequence[str] = ()) -> Outcome:
    """Give each named item an equal share.

    Args:
        items: Only those that needed work.
        excess: What was done besides, and should not have been. Each cancels one item, so
            that doing a thing to everything earns nothing.
    """
    if not items:
        raise ValueError("pro-rata credit needs at least one item")
    named = [
        Outcome(item.earned, f"{name}: {item.expected}", f"{name}: {item.observed}", item.where)
        for name, item in items.items()
    ]
    whole = mean_of(*named)
    tally = f"{sum(item.earned == 1 for item in named)} of {len(named)} right"
    earned = {name: float(item.earned) for name, item in items.items() if item.earned is not None}
    share = whole.earned
    if excess:
        tally += f", and {len(excess)} too many ({listed(excess)})"
        share = share and max(math.fsum(earned.values()) - len(excess), 0) / len(items)
    return Outcome(share, whole.expected, f"{tally}; {whole.observed}", whole.where, earned)


def _summary(earned: float | None, parts: Sequence[Outcome]) -> Outcome:
    telling = [part for part in parts if part.earned != 1] or parts
    return Outcome(
        earned,
        _listing(part.expected for part in telling),
        _listing(part.observed for part in telling),
        _listing(part.where for part in telling),
    )


def _listing(texts: Iterable[str]) -> str:
    distinct = list(dict.fromkeys(filter(None, texts)))
    if (rest := len(distinct) - _MOST_SHOWN) > 0:
        distinct[_MOST_SHOWN:] = [f"and {rest} more"]
    return "; ".join(distinct)
