"""Knowing this computer's processes again, so as to end those that setup started and no other.

A process has up to two marks. One is a random value in its environment, which is inherited even by
a daemon. The other is its id with the time that it began, which holds even if it overwrites its
environment, as Chromium does. Neither can come to mean another process.
"""

from __future__ import annotations

import time
from collections.abc import Collection
from contextlib import suppress

import psutil

from deskcheck._errors import log

VARIABLE = "DESKCHECK_STARTED"

_GRACE_SECONDS = 5
_POLL_SECONDS = 0.05


def birthmark(pid: int) -> str | None:
    """Return what tells a process from any other with its id, or None if it has ended."""
    with suppress(psutil.Error):
        return f"{pid} at {psutil.Process(pid).create_time():.2f}"
    return None


def end(marks: Collection[str]) -> None:
    """End the processes with any of some marks, and their descendants: first by asking."""
    left: set[psutil.Process] = set()
    for stop in (psutil.Process.terminate, psutil.Process.kill):
        left |= _marked(marks)
        for process in left:
            with suppress(psutil.Error):
                stop(process)
        deadline = time.monotonic() + _GRACE_SECONDS
        while (left := set(filter(_is_alive, left))) and time.monotonic() < deadline:
            time.sleep(_POLL_SECONDS)
    for process in left:
        log.warning("setup started process %d, which could not be ended: end it", process.pid)


def _marked(marks: Collection[str]) -> set[psutil.Process]:
    found = set()
    for pid in psutil.pids():
        with suppress(psutil.Error):
            process = psutil.Process(pid)
            if birthmark(pid) in marks or process.environ().get(VARIABLE) in marks:
                found |= {process, *process.children(recursive=True)}
    this = psutil.Process()  # which may run in a terminal that setup opened
    return found - {this, *this.parents()}


def _is_alive(process: psutil.Process) -> bool:
    with suppress(psutil.Error):
        return process.is_running() and process.status() != psutil.STATUS_ZOMBIE
    return False
