"""Plugins that do one job for the core, and have no say in a verdict.

They are found by entry points of their own, so they serve whatever a `Registry` holds.
`docs/hooks.md` says what each must offer.
"""

from __future__ import annotations

from functools import cache
from typing import Any, Literal

import importlib_metadata


@cache
def backend(name: Literal["ui", "cluster", "desktop", "viewer", "mutator"]) -> Any:
    """Return what is installed for a job, or None."""
    found = importlib_metadata.entry_points(group="deskcheck.backends", name=name)
    return next((entry.load() for entry in found), None)
