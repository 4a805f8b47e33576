"""Keeping inside a service's limits on requests."""

from __future__ import annotations

import time
from bisect import bisect_right
from collections.abc import Sequence
from pathlib import Path

from msgspec import Struct

_MOST_STALE_ENTRIES = 1_000


class Clock:
    """The time, and the way to wait."""

    def now(self) -> float:
        """Return the seconds since the epoch."""
        return time.time()

    def sleep(self, seconds: float) -> None:
        """Wait."""
        time.sleep(seconds)


class SkippingClock(Clock):
    """Moves only when waited on, so that proofs meet every limit and pause in no time."""

    def __init__(self) -> None:
        self._now = time.time()

    def now(self) -> float:
        """Return the time that all the waiting has led to."""
        return self._now

    def sleep(self, seconds: float) -> None:
        """Move on."""
        self._now += seconds


class Limit(Struct, frozen=True):
    """At most so many requests in any stretch of so many seconds."""

    requests: int
    seconds: float


class Ledger:
    """When recent requests were made.

    Args:
        limits: What they must keep within.
        file: Shares the record between processes, since setup and grading are separate ones.
    """

    def __init__(self, limits: Sequence[Limit], file: Path | None = None) -> None:
        self._limits = limits
        self._file = file
        self._longest = max(limits, key=lambda limit: limit.seconds, default=Limit(1, 0))
        self._times: list[float] = []

    def wait(self, now: float) -> float:
        """Return the seconds until every limit allows another request."""
        times = self._recent(now)
        return max((_wait(limit, times, now, 1) for limit in self._limits), default=0)

    def wait_for_room(self, now: float, requests: int) -> float:
        """Return the seconds until the longest limit has room for so many requests."""
        return _wait(self._longest, self._recent(now), now, requests)

    def note(self, now: float) -> None:
        """Record a request."""
        if self._file is None:
            self._times.append(now)
            return
        self._file.parent.mkdir(mode=0o700, parents=True, exist_ok=True)
        with self._file.open("a", encoding="utf-8") as file:
            file.write(f"{now:.3f}\n")

    def _recent(self, now: float) -> list[float]:
        if self._file is not None and self._file.exists():
            entries = self._file.read_text("utf-8", "replace").split()
            self._times = sorted(float(e) for e in entries if e.replace(".", "", 1).isdecimal())
        stale = bisect_right(self._times, now - self._longest.seconds)
        del self._times[:stale]
        if self._file is not None and stale > _MOST_STALE_ENTRIES:
            self._file.write_text("".join(f"{each:.3f}\n" for each in self._times), "utf-8")
        return self._times


def _wait(limit: Limit, times: Sequence[float], now: float, requests: int) -> float:
    blocking = limit.requests - min(requests, limit.requests) + 1
    return max(0, times[-blocking] + limit.seconds - now) if len(times) >= blocking else 0
