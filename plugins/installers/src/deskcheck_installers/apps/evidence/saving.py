"""Giving a running app time to save what was just changed in it."""

from __future__ import annotations

import time
from collections.abc import Iterable
from contextlib import suppress
from typing import Any

from deskcheck import Collector, Unavailable


def let_it_save(evidence: Collector[Any], locks: Iterable[str], *, seconds: float) -> None:
    """Wait, if one of the files that an app holds while it runs is there."""
    with suppress(Unavailable):  # collecting the profile records why
        is_due = evidence.phase == "after" and evidence.machine.live
        if is_due and any(map(evidence.machine.info, locks)):
            time.sleep(seconds)
