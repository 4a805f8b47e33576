"""The three built-in ways to turn criteria into a score."""

from __future__ import annotations

import math
from collections.abc import Callable
from typing import Literal

from msgspec import Struct


class Credit(Struct, frozen=True):
    """What one goal or guard earned, from 0 to 1, after any finding that scales it."""

    id: str
    kind: Literal["goal", "guard"]
    weight: float
    earned: float


class Scorecard(Struct, frozen=True):
    """What a policy scores. The core itself applies vetoes, disqualification and the cap.

    Attributes:
        credits: One for each goal and guard. Their weights add up to 100.
        cap: The most that the findings allow.
    """

    credits: tuple[Credit, ...]
    cap: float = 1.0

    def total(self, kind: Literal["goal", "guard"]) -> float:
        """Return the weighted sum of the goals, or of the guards, out of 1."""
        return math.fsum(c.weight * c.earned for c in self.credits if c.kind == kind) / 100

    @property
    def is_perfect(self) -> bool:
        """Whether everything was earned, and nothing caps it."""
        return self.cap == 1 and all(credit.earned == 1 for credit in self.credits)


def gated(card: Scorecard) -> float:
    """Pay guards no more than the goals have earned, and in full once every goal is met."""
    goals, guards = card.total("goal"), card.total("guard")
    done = all(credit.earned == 1 for credit in card.credits if credit.kind == "goal")
    return goals + (guards if done else min(guards, goals))


def catalog(card: Scorecard) -> float:
    """Take the plain weighted sum."""
    return card.total("goal") + card.total("guard")


def strict(card: Scorecard) -> float:
    """Give all or nothing."""
    return float(card.is_perfect)


POLICIES: dict[str, Callable[[Scorecard], float]] = {
    "gated": gated,
    "catalog": catalog,
    "strict": strict,
}
