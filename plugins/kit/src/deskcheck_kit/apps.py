"""Working with a live machine: a command's output, and waiting for something to happen."""

from __future__ import annotations

import time
from collections.abc import Callable

from deskcheck import Completed, Unavailable
from deskcheck.reading import decode_text
from deskcheck.text import plain, quoted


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
