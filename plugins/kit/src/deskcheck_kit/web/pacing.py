"""Keeping inside a service's limits on requests."""

from __future__ import annotations

import time
from collections.abc import Sequence
from pathlib import Path

from msgspec import Struct

# More requests than any service's limit counts.
_REMEMBERED = 1_000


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


class Rate(Struct, frozen=True):
    """At most so many requests in any stretch of so many seconds."""

    requests: int
    seconds: float


class Ledger:
    """When requests were made. Setup and grading are separate processes, which may share a file."""

    def __init__(self, rates: Sequence[Rate], file: Path | None = None) -> None:
        self._rates = sorted(rates, key=lambda rate: rate.seconds)
        self._file = file
        self._times: list[float] = []

    def wait(self, now: float, requests: int = 1) -> float:
        """Return the seconds until there is room for a request, or in the long run for several."""
        times, waits = self._read(), [0.0]
        for rate in self._rates if requests == 1 else self._rates[-1:]:
            blocking = max(rate.requests - requests, 0) + 1
            if len(times) >= blocking:
                waits.append(times[-blocking] + rate.seconds - now)
        return max(waits)

    def note(self, now: float) -> None:
        """Record a request."""
        self._times.append(now)
        if self._file:
            self._file.parent.mkdir(mode=0o700, parents=True, exist_ok=True)
            with self._file.open("a", encoding="utf-8") as file:
                file.write(f"{now:.3f}\n")

    def _read(self) -> list[float]:
        if not (self._file and self._file.exists()):
            return self._times
        entries = self._file.read_text("utf-8", "replace").split()
        if len(entries) > 2 * _REMEMBERED:
            self._file.write_text("\n".join(entries[-_REMEMBERED:]) + "\n", "utf-8")
        return sorted(float(entry) for entry in entries if entry.replace(".", "", 1).isdecimal())
