"""Whether a log accounts for the whole of an episode."""

from __future__ import annotations

import math

from msgspec import Struct

from deskcheck_audit.events import Booted, Event, Halted, Lost, Started

_START_SLACK = 5.0
_END_SLACK = 60.0  # for a log that was copied off the machine just before collecting
_OPENING_SLACK = 30.0  # setup opens the apps last, which over OSWorld takes a shell for each
_CLOCK_SLACK = 60.0
_MOST_GAPS = 20


class Window(Struct, frozen=True):
    """The agent's time, in seconds since 1970: from the end of setup to the start of collecting."""

    start: float = -math.inf
    end: float = math.inf

    def holds(self, time: float | None) -> bool:
        """Whether a time lies inside. A log without dates is taken to be of this episode."""
        return time is None or self.start <= time <= self.end

    def is_well_inside(self, time: float | None) -> bool:
        """Whether a time is too far from both ends to be the grader's starting up."""
        return time is not None and self.start < time < self.end - _END_SLACK

    def is_near_an_end(self, time: float | None) -> bool:
        """Whether a grader may have been opening the apps at a time, or starting to collect."""
        return time is not None and not self.start + _OPENING_SLACK < time < self.end - _END_SLACK


class Coverage:
    """Gathers the reasons to doubt that a log is complete. Feed it the events in order."""

    def __init__(self, window: Window, *, whole_system: bool) -> None:
        self._window = window
        self._whole_system = whole_system
        self._gaps: dict[str, str] = {}
        self._first: float | None = None
        self._latest: float | None = None
        self._unplaced: dict[str, str] = {}
        self._halt: Halted | None = None
        self._entered = False
        self._saw_a_start = False

    def take(self, event: Event) -> None:
        """Account for the next event."""
        if isinstance(event, Started):
            self._saw_a_start = True
        elif isinstance(event, Booted):
            self._halt = None
        elif isinstance(event, Halted) and self._window.holds(event.time):
            self._halt = event
        elif isinstance(event, Lost) and (self._latest or -math.inf) <= self._window.end:
            self._unplaced.setdefault(event.reason, event.where)
        if (time := event.time) is None:
            return
        # A loss lies between two dated events, and matters if that span meets the window.
        if self._unplaced and time >= self._window.start:
            self._gaps = self._unplaced | self._gaps
        self._unplaced.clear()
        if self._entered and self._latest is not None and time < self._latest - _CLOCK_SLACK:
            self.doubt("the clock was set back", event.where)
        self._entered |= self._window.holds(time)
        self._first, self._latest = min(self._first or time, time), time

    def doubt(self, reason: str, where: str) -> None:
        """Add a reason that only a reader of the events can see."""
        if len(self._gaps) < _MOST_GAPS:
            self._gaps.setdefault(reason, where)

    def gaps(self) -> list[str]:
        """Return why the log is not complete. If it is, there is nothing."""
        gaps = [f"{why} ({where})" for why, where in (self._unplaced | self._gaps).items()]
        if self._halt is not None:
            gaps.append(f"the logger stopped ({self._halt.where})")
        if not self._saw_a_start:
            gaps.append("it shows no program being started")
        if self._first is None or self._latest is None or math.isinf(self._window.start):
            return gaps
        if not self._whole_system:
            overlaps = self._first <= self._window.end and self._latest >= self._window.start
            return gaps if overlaps else [*gaps, "it is from another time"]
        if self._first > self._window.start + _START_SLACK:
            gaps.append("it begins after setup ended")
        if self._latest < max(self._window.start, self._window.end - _END_SLACK):
            gaps.append("it ends before collecting began")
        return gaps
