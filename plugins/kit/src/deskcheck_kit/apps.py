"""Working the apps of a live machine: scripting one, and quitting one so that it saves."""

from __future__ import annotations

import time
from collections.abc import Callable
from typing import Any

import msgspec

from deskcheck import Collector, Completed, Machine, Unavailable
from deskcheck.reading import decode_text
from deskcheck.text import plain, quoted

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


def output(
    done: Completed, advice: str, *, statuses: tuple[int, ...] = (0,), retry: bool = False
) -> bytes:
    """Return what a command printed. One that fails has told nothing, and `advice` may help."""
    if done.status not in statuses:
        raise Unavailable(
            f"{quoted(' '.join(done.argv))} exited with {done.status} and said "
            f"{quoted(plain(decode_text(done.stderr or done.stdout)), most=300)}: {advice}",
            retry=retry,
        )
    return done.stdout


def javascript(script: str, request: object) -> tuple[str, ...]:
    """Return the command that runs a script on a Mac. The request is its argument, as JSON."""
    return "osascript", "-l", "JavaScript", "-e", script, msgspec.json.encode(request).decode()


def is_running_on_mac(machine: Machine, name: str) -> bool:
    """Whether a Mac has a process of this name. A folder has none."""
    return machine.live and machine.run(["pgrep", "-x", name]).status == 0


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


def quit_to_collect(evidence: Collector[Any], name: str) -> None:
    """Quit a Mac's app so that it saves. A dialog that the agent left open is no error."""
    quit_mac_app(evidence.machine, name, must=evidence.phase == "before")
