"""Quitting an app on a live machine, so that it saves before its files are read."""

from __future__ import annotations

import time
from collections.abc import Callable

from deskcheck import Machine, Unavailable

NOT_PERMITTED = b"-1743"
"""The error of `osascript` when macOS does not let it control an app."""

_QUIT_SECONDS = 30


def wait_until(condition: Callable[[], bool], seconds: int) -> bool:
    """Ask once a second until a condition holds, and return whether it did in time."""
    for _ in range(seconds):
        if condition():
            return True
        time.sleep(1)
    return condition()


def is_running_on_mac(machine: Machine, name: str) -> bool:
    """Whether a Mac has a process of this name."""
    return machine.run(["pgrep", "-x", name]).status == 0


def quit_mac_app(machine: Machine, name: str, *, must: bool = True) -> None:
    """Quit a Mac's app, if it runs, and wait until it has.

    Unless it `must` quit, an app that was asked and stays, as one does with a dialog left open,
    is no fault: what it has saved by then stands.
    """
    if not is_running_on_mac(machine, name):
        return
    asking = machine.run(["osascript", "-e", f'quit app "{name}"'])
    is_gone = wait_until(lambda: not is_running_on_mac(machine, name), _QUIT_SECONDS)
    if not is_gone and (must or NOT_PERMITTED in asking.stderr):
        raise Unavailable(f"{name} would not quit: close its dialog, and try again", retry=True)
