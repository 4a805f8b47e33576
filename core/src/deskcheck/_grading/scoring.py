"""From outcomes and findings to a score: what binds under every policy."""

from __future__ import annotations

from collections.abc import Callable, Mapping, Sequence
from typing import Any

from msgspec import Struct

from deskcheck._grading.policies import Credit, Scorecard
from deskcheck._tasks.outcome import Outcome
from deskcheck._tasks.rules import Cap, Disqualify, Effect, Scale
from deskcheck._tasks.task import Task

_DIGITS = 9


class Tally(Struct, frozen=True, order=True):
    """The least and the most that a score can be, given what could not be told.

    Attributes:
        low: The score if all that is untold was lost.
        high: The score if all of it was earned.
        untold: Whether something untold stands in the way of a score.
    """

    low: float
    high: float
    untold: bool = False


def tally(
    task: Task[Any],
    outcomes: Mapping[str, Outcome],
    effects: Sequence[Effect],
    policy: Callable[[Scorecard], float],
) -> Tally:
    """Score one set of outcomes, under the effects of the findings that count."""
    cap = min((effect.score for effect in effects if isinstance(effect, Cap)), default=1.0)
    scales = [effect for effect in effects if isinstance(effect, Scale)]

    def score(if_untold: float) -> float | None:
        """Return the policy's score, or None if something overrides every policy."""
        credits = []
        for criterion in task.criteria:
            own = [scale for scale in scales if scale.criterion == criterion.id]
            earned = _scaled(outcomes[criterion.id], own, if_untold)
            if criterion.kind != "veto":
                credits.append(Credit(criterion.id, criterion.kind, criterion.weight, earned))
            elif earned < 1:
                return None
        card = Scorecard(tuple(credits), cap)
        if task.all_or_nothing and not card.is_perfect:
            return None
        return _tidy(min(policy(card), cap), perfect=card.is_perfect)

    if any(isinstance(effect, Disqualify) for effect in effects) or (high := score(1)) is None:
        return Tally(0.0, 0.0)
    if all(outcome.earned is not None for outcome in outcomes.values()):
        return Tally(high, high)
    return Tally(score(0) or 0.0, high, untold=True)


def _scaled(outcome: Outcome, scales: Sequence[Scale], if_untold: float) -> float:
    """Apply each scale once, however many findings call for it."""

    def factor(item: str | None) -> float:
        return min((scale.factor for scale in scales if scale.item == item), default=1.0)

    earned = float(if_untold if outcome.earned is None else outcome.earned)
    for item, share in outcome.items.items():
        earned -= share * (1 - factor(item)) / len(outcome.items)
    return max(earned, 0.0) * factor(None)


def _tidy(score: float, *, perfect: bool) -> float:
    """Drop the noise of binary fractions, without rounding a loss up to a pass."""
    rounded = float(round(score, _DIGITS))
    return score if rounded == 1 and not perfect else rounded
