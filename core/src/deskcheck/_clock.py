"""The limit on time, for whatever work the limits on size do not bound.

It counts the processor time of the grading thread, so that a busy grader gives the same verdict
as an idle one. Work is interrupted where a signal can reach it: in the main thread, and not on
Windows. Elsewhere it runs to its end and is refused then, which gives the same verdict.
"""

from __future__ import annotations

import os
import signal
import sys
import threading
import time
from collections.abc import Iterator
from contextlib import contextmanager
from contextvars import ContextVar
from math import inf

from deskcheck._errors import UsageError

_SETTING = "DESKCHECK_TIME_LIMIT"
_TICK_SECONDS = 0.1

_deadline = ContextVar("deadline", default=inf)


class TimeIsUp(BaseException):
    """No `Exception`, so that no reader takes it for a fault of its own."""


def seconds_allowed(usual: int) -> int:
    """Return the limit that the operator set, if any."""
    setting = os.environ.get(_SETTING, "").strip() or str(usual)
    if not (setting.isdecimal() and int(setting)):
        raise UsageError(f"{_SETTING} is {setting!r}: set it to a whole number of seconds, from 1")
    return int(setting)


@contextmanager
def within(seconds: float) -> Iterator[None]:
    """Raise `TimeIsUp` if the block takes longer."""
    token = _deadline.set(time.thread_time() + seconds)
    try:
        with _ticking():
            yield
        _tick()
    finally:
        _deadline.reset(token)


@contextmanager
def untimed() -> Iterator[None]:
    """Leave out of `TIME` work that is slow on honest evidence too, such as running a model."""
    left = _deadline.get() - time.thread_time()
    _deadline.set(inf)
    try:
        yield
    finally:
        _deadline.set(time.thread_time() + left)


@contextmanager
def _ticking() -> Iterator[None]:
    """Look at the deadline now and then, if this thread has a timer that nothing else uses."""
    if sys.platform != "win32":
        in_main = threading.current_thread() is threading.main_thread()
        if in_main and signal.getsignal(signal.SIGVTALRM) == signal.SIG_DFL:
            signal.signal(signal.SIGVTALRM, _tick)
            signal.setitimer(signal.ITIMER_VIRTUAL, _TICK_SECONDS, _TICK_SECONDS)
            try:
                yield
            finally:
                signal.setitimer(signal.ITIMER_VIRTUAL, 0)
                signal.signal(signal.SIGVTALRM, signal.SIG_DFL)
            return
    yield


def _tick(*_: object) -> None:
    if time.thread_time() > _deadline.get():
        raise TimeIsUp
