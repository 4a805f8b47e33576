"""The agent's turn: each action is counted, carried out and recorded with the screen after it."""

from __future__ import annotations

import hashlib
import re
import threading
import time
from collections.abc import Sequence
from contextlib import suppress
from pathlib import Path

from deskcheck_desktop.keeper import Trouble, actions
from deskcheck_desktop.keeper.display import Display, Lost
from deskcheck_desktop.keeper.hands import Hands
from deskcheck_desktop.keeper.session import Session
from deskcheck_desktop.keeper.watch import Watch
from deskcheck_desktop.wire import Observation

_OPENING_SECONDS = 120
_STUCK_SECONDS = 5
_QUOTED_BYTES = 1_000
_OVER = "the episode has ended, and takes no more actions"


class Turn:
    """Takes one request at a time.

    Attributes:
        overran: Whether the agent has tried to take more steps than it may.
    """

    def __init__(self, session: Session) -> None:
        self.overran = False
        self._session, self._max_steps = session, session.plan.max_steps
        self._display = Display(session)
        self._watch = Watch(session)
        self._hands = Hands(self._display, self._watch)
        self._lock, self._finishing = threading.Lock(), threading.Lock()
        self._began, self._duration = time.monotonic(), 0.0
        self._is_over = False
        self._steps: list[dict[str, object]] = []
        self._frame, self._shown = b"", Path()
        self._first: Path | None = None

    def start(self, argv: Sequence[str], window: str | None, *, maximised: bool) -> None:
        """Start a program. If it is an app, the turn begins once its window is painted."""
        if window is None:
            self._session.start(argv)
            return
        with self._lock:
            earlier = self._display.windows()

            def opened() -> int | None:
                titles = self._display.windows()
                new = titles.keys() - earlier.keys()
                return next((each for each in new if re.search(window, titles[each])), None)

            job = self._session.start(argv)
            found = self._session.await_(opened, "its window", _OPENING_SECONDS, job)
            self._display.present(found, maximised=maximised)
            self._first, self._began = self._look(), time.monotonic()

    def take(self, request: bytes) -> Observation:
        """Carry out the actions in a line of JSON, up to the first that fails."""
        with self._lock:
            batch, said, error, region = actions.split(request), [], None, None
            self._first = self._first or self._look()
            if not batch and not self._is_over and self._watch.frame() != self._frame:
                self._look()
            for number, text in enumerate(batch, start=1):
                try:
                    action, answer = self._step(text)
                except Trouble as fault:
                    place = f"action {number} of {len(batch)}: " if len(batch) > 1 else ""
                    error, region = f"{place}{fault}", None
                    break
                said += [answer] if answer else []
                region = action.fields.get("region")
            return Observation(
                screen=self._watch.png(self._frame, region) if region else self._shown.read_bytes(),
                text="\n".join(said),
                error=error,
                steps=len(self._steps),
                ended=self._is_over or len(self._steps) == self._max_steps,
            )

    def finish(self) -> dict[str, object]:
        """End the turn, and return the fields of a `deskcheck.Trajectory`."""
        with self._finishing:
            if not self._is_over:
                self._end()
        return {
            "duration": round(self._duration, 3),
            "ending": "out of steps" if self.overran else None,
            "screen": self._first and str(self._first),
            "steps": self._steps,
        }

    def _end(self) -> None:
        self._is_over, self._duration = True, time.monotonic() - self._began
        self._watch.interrupted.set()
        if self._lock.acquire(timeout=_STUCK_SECONDS):  # not if the X server has been stopped
            try:
                self._watch.interrupted.clear()
                last = self._look()  # a file that was being saved is whole after this
                self._first = self._first or last
            finally:
                self._lock.release()
        self._session.flush_log()

    def _step(self, text: bytes) -> tuple[actions.Action, str | None]:
        if self._is_over:
            raise Trouble(_OVER)
        if len(self._steps) == self._max_steps:
            self.overran = True
            raise Trouble(f"all {self._max_steps} steps are used up, so {_OVER}")
        step: dict[str, object] = {
            "time": round(time.monotonic() - self._began, 3),
            "action": text[:_QUOTED_BYTES].decode(errors="replace"),
        }
        try:
            action = actions.parse(text)
            step["action"] = action.fields
            return action, action.perform(self._hands)
        except (Trouble, Lost) as fault:
            step["error"] = "the display has ended" if isinstance(fault, Lost) else str(fault)
            raise Trouble(step["error"]) from fault
        finally:
            with suppress(Lost):
                self._display.sync()
            self._steps.append(step | {"screen": str(self._look())})

    def _look(self) -> Path:
        """Wait for the screen to settle, and return its file. Equal screens share one."""
        if (frame := self._watch.settle()) != self._frame:
            png = self._watch.png(frame)
            shown = self._session.folder.screens / hashlib.sha256(png).hexdigest()
            shown.write_bytes(png)
            self._frame, self._shown = frame, shown
        return self._shown
