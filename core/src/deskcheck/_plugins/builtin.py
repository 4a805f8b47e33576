"""The core's own plugin, which owns the three policies."""

from __future__ import annotations

from deskcheck._grading.policies import POLICIES, Scorecard
from deskcheck.hookspecs import hookimpl


@hookimpl
def score(policy: str, card: Scorecard) -> float | None:
    """Score by `gated`, `catalog` or `strict`."""
    return POLICIES[policy](card) if policy in POLICIES else None
