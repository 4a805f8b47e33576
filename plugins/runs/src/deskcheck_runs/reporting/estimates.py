"""Means over tasks, with 95% intervals.

The interval is Gaffke's, which needs only that the values are bounded (Learned-Miller and Thomas,
arXiv:1905.06208). It moves smoothly with them, is Clopper and Pearson's where each is 0 or 1, and
nears Student's as tasks are added.
"""

from __future__ import annotations

import math
from collections.abc import Sequence
from statistics import fmean

from msgspec import Struct
from scipy.special import betaincinv  # type: ignore[import-untyped]

_TAIL = 0.025


class Estimate(Struct, frozen=True):
    """A mean over so many tasks, and its interval."""

    value: float
    low: float
    high: float
    tasks: int


def estimate(by_task: Sequence[float], least: float = 0) -> Estimate | None:
    """Estimate a figure that lies from `least` to 1, given its value on each task."""
    if not by_task:
        return None
    low, high = _quantile([*by_task, least], _TAIL), _quantile([*by_task, 1], 1 - _TAIL)
    return Estimate(fmean(by_task), low, high, len(by_task))


def pass_at_k(runs: int, passes: int, k: int) -> float:
    """Return the chance that at least one of k runs, drawn without replacement, passed."""
    return 1 - math.comb(runs - passes, k) / math.comb(runs, k)


def pass_all_k(runs: int, passes: int, k: int) -> float:
    """Return the chance that all k passed."""
    return math.comb(passes, k) / math.comb(runs, k)


def _quantile(values: Sequence[float], share: float) -> float:
    """Return a quantile of the mean of some values, whose weights are uniformly random.

    It is that of the beta distribution with the same range, mean and variance. The exact one, of a
    B-spline, takes quadratic time and is within 0.04.
    """
    least, span = min(values), max(values) - min(values)
    if span == 0:
        return least
    scaled = [(value - least) / span for value in values]
    mean = fmean(scaled)
    variance = fmean([(value - mean) ** 2 for value in scaled]) / (len(values) + 1)
    size = mean * (1 - mean) / variance - 1
    return least + span * float(betaincinv(mean * size, (1 - mean) * size, share))
