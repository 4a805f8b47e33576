"""Means over tasks, with 95% intervals that treat a task's runs as one cluster."""

from __future__ import annotations

import math
from collections.abc import Sequence
from statistics import NormalDist, fmean, variance

from msgspec import Struct

_Z = NormalDist().inv_cdf(0.975)
_T_EXACT = (12.706, 4.303, 3.182, 2.776)  # for 1 to 4 degrees of freedom


class Estimate(Struct, frozen=True):
    """A mean over so many tasks, and its interval."""

    value: float
    low: float
    high: float
    tasks: int


def share(by_task: Sequence[float], runs: int) -> Estimate | None:
    """Estimate a figure from 0 to 1, given its value on each task and the runs behind them.

    This is Wilson's interval at the effective sample size: the number of independent runs that
    would give the variance seen between tasks, and at most the number made. Where tasks do not
    vary, each counts as one run, so that a clean sweep of three tasks does not look certain.
    """
    if not by_task:
        return None
    count, mean = len(by_task), fmean(by_task)
    spread = variance(by_task) / count if count > 1 else 0
    if spread < 1e-18:
        return Estimate(mean, *_wilson(mean, count), count)
    size = mean * (1 - mean) / spread * (_Z / t_quantile(count - 1)) ** 2
    return Estimate(mean, *_wilson(mean, min(size, runs)), count)


def difference(by_task: Sequence[float]) -> Estimate:
    """Estimate a paired difference from -1 to 1 by Student's t, given its value on each task."""
    count, mean = len(by_task), fmean(by_task)
    spread = variance(by_task) / count if count > 1 else 0
    if spread < 1e-18:
        low, high = (2 * end - 1 for end in _wilson((mean + 1) / 2, count))
        return Estimate(mean, low, high, count)
    margin = t_quantile(count - 1) * math.sqrt(spread)
    return Estimate(mean, max(mean - margin, -1), min(mean + margin, 1), count)


def pass_at_k(runs: int, passes: int, k: int) -> float:
    """Return the chance that at least one of k runs, drawn without replacement, passed."""
    return 1 - math.comb(runs - passes, k) / math.comb(runs, k)


def pass_all_k(runs: int, passes: int, k: int) -> float:
    """Return the chance that all k passed."""
    return math.comb(passes, k) / math.comb(runs, k)


def t_quantile(freedom: int) -> float:
    """Return Student's 97.5% point, to three places (Abramowitz and Stegun, 26.7.5)."""
    if freedom <= len(_T_EXACT):
        return _T_EXACT[freedom - 1]
    z = _Z
    terms = (
        (z**3 + z) / 4,
        (5 * z**5 + 16 * z**3 + 3 * z) / 96,
        (3 * z**7 + 19 * z**5 + 17 * z**3 - 15 * z) / 384,
        (79 * z**9 + 776 * z**7 + 1482 * z**5 - 1920 * z**3 - 945 * z) / 92160,
    )
    return z + math.fsum(term / freedom**power for power, term in enumerate(terms, start=1))


def _wilson(mean: float, size: float) -> tuple[float, float]:
    centre = mean * size + _Z**2 / 2
    margin = _Z * math.sqrt(max(mean * (1 - mean), 0) * size + _Z**2 / 4)
    low, high = ((centre + side) / (size + _Z**2) for side in (-margin, margin))
    return max(min(low, mean), 0.0), min(max(high, mean), 1.0)
