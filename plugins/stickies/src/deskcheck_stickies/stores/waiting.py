"""Waiting for an app to go."""

from __future__ import annotations

import time
from collections.abc import Callable

_PAUSE_SECONDS = 0.5


def has_stopped(is_running: Callable[[], bool], *, seconds: float) -> bool:
    """Ask until the app has stopped or the time is up, and return whether it has stopped."""
    for _ in range(round(seconds / _PAUSE_SECONDS)):
        if not is_running():
            return True
        time.sleep(_PAUSE_SECONDS)
    return not is_running()
