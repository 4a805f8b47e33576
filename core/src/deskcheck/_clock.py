"""The limit on time, for whatever work the limits on size do not bound.

It counts the processor time of the working thread, so that a busy grader gets as far as an idle
one. How far depends on the computer, so running out is never held against the agent.
"""

from __future__ import annotations

import os
import signal
import sys
import threading
import time
from collections.abc import Callable, Iterator
from contextlib import AbstractContextManager, contextmanager
from contextvars import ContextVar
from math import inf

from deskcheck._errors import GraderError, UsageError

_SETTING = "DESKCHECK_TIME_LIMIT"
_TICK_SECONDS = 0.1


class TimeIsUp(BaseException):
    """No `Exception`, so that no reader takes it for a fault of its own."""


class _Deadline:
    """A reading of one thread's clock."""

    def __init__(self, at: float) -> None:
        self.at = at

    def enforce(self, *_: object) -> None:
        if time.thread_time() > self.at:
            raise TimeIsUp


_current: ContextVar[_Deadline | None] = ContextVar("deadline", default=None)


def seconds_allowed(usual: int) -> int:
    """Return the limit that the operator set, if any."""
    setting = os.environ.get(_SETTING, "").strip() or str(usual)
    if not (setting.isdecimal() and int(setting)):
        raise UsageError(f"{_SETTING} is {setting!r}: set it to a whole number of seconds, from 1")
    return int(setting)


@contextmanager
def within(seconds: float) -> Iterator[None]:
    """Raise `TimeIsUp` if the block takes longer."""
    token = _current.set(deadline := _Deadline(time.thread_time() + seconds))
    try:
        with _interrupter(deadline):
            yield
    except TimeIsUp:
        deadline.enforce()
        raise GraderError("the grader is too busy: grade fewer at once", retry=True) from None
    finally:
        _current.reset(token)
    deadline.enforce()


@contextmanager
def untimed() -> Iterator[None]:
    """Leave out of `TIME` work that is slow on honest evidence too, such as reading a long log."""
    deadline = _current.get() or _Deadline(inf)
    left, deadline.at = deadline.at - time.thread_time(), inf
    try:
        yield
    finally:
        deadline.at = time.thread_time() + left


def _interrupter(deadline: _Deadline) -> AbstractContextManager[None]:
    """Prefer a signal, which alone can end a regular expression's search."""
    if sys.platform != "win32":
        in_main = threading.current_thread() is threading.main_thread()
        if in_main and signal.getsignal(signal.SIGVTALRM) == signal.SIG_DFL:
            return _signalled(deadline)
    return _watched(deadline)


if sys.platform != "win32":

    @contextmanager
    def _signalled(deadline: _Deadline) -> Iterator[None]:
        signal.signal(signal.SIGVTALRM, deadline.enforce)
        signal.setitimer(signal.ITIMER_VIRTUAL, _TICK_SECONDS, _TICK_SECONDS)
        try:
            yield
        finally:
            signal.setitimer(signal.ITIMER_VIRTUAL, 0)
            signal.signal(signal.SIGVTALRM, signal.SIG_DFL)


@contextmanager
def _watched(deadline: _Deadline) -> Iterator[None]:
    worker, clock, done = threading.get_ident(), _clock_for_others(), threading.Event()

    def watch() -> None:
        while not done.wait(_TICK_SECONDS):
            if clock() > deadline.at:
                from ctypes import c_ulong, py_object, pythonapi

                pythonapi.PyThreadState_SetAsyncExc(c_ulong(worker), py_object(TimeIsUp))
                return

    watcher = threading.Thread(target=watch, name="deskcheck clock", daemon=True)
    watcher.start()
    try:
        yield
    finally:
        done.set()
        watcher.join()


def _clock_for_others() -> Callable[[], float]:
    """Return a way for another thread to read this one's clock, or to make a low guess at it."""
    if sys.platform == "linux":
        clock = time.pthread_getcpuclockid(threading.get_ident())
        return lambda: time.clock_gettime(clock)
    own, process, wall = time.thread_time(), time.process_time(), time.monotonic()
    return lambda: own + min(time.process_time() - process, time.monotonic() - wall) / 2
