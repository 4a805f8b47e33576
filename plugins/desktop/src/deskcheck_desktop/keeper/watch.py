"""Seeing the screen, and telling when the desktop has settled."""

from __future__ import annotations

import io
import os
import threading
import time
from contextlib import suppress
from functools import lru_cache

from PIL import Image, ImageOps

from deskcheck_desktop.keeper.session import Session
from deskcheck_desktop.layout import FRAMEBUFFER

QUIET_SECONDS = 0.08
"""The desktop has settled once, for this long, no pixel has changed and no program has run."""
TIMER_SECONDS = 0.35
"""After hard work an app may go on by a timer, so the time that it worked is added, up to this."""
RESTLESS_SECONDS = 2
"""An animation never settles, so a screenshot is taken after this long with nothing running."""
LONGEST_SECONDS = 15
"""And after this long in any case."""

_POLL_SECONDS = 0.01
_CATCH_UP_SECONDS = 5
_IDLE_LOOKS = 3  # one look can miss work as it is handed from one program to another
_BUSY = (b"R", b"D", b"t")  # running or ready to, waiting for the disk, or waiting for the logger
_BYTES_PER_PIXEL = 4


class Watch:
    """Reads the X server's own memory, and the state of every thread in the sandbox.

    Attributes:
        interrupted: Once this is set, nothing here waits.
        png: Encodes a frame, or a region of it that is enlarged to fit the screen.
    """

    def __init__(self, session: Session) -> None:
        self.size = size = session.plan.size
        self.interrupted = threading.Event()
        self.png = lru_cache(maxsize=1)(self._png)
        self._worked = TIMER_SECONDS  # so the first look, at an app that starts, is a patient one
        self._processes = f"/proc/self/fd/{session.open('/proc')}"
        self._pixels = session.open(FRAMEBUFFER)
        self._length = size[0] * size[1] * _BYTES_PER_PIXEL
        self._offset = os.fstat(self._pixels).st_size - self._length  # they follow a header

    def settle(self) -> bytes:
        """Wait until the desktop has settled, and return its pixels.

        A still screen alone would not do: on a loaded computer, an app may not have had its turn.
        """
        frame = self.frame()
        began = now = stirred = laboured = time.monotonic()
        restless, worked, self._worked, was_busy = 0.0, self._worked, 0.0, False
        while not self.interrupted.wait(_POLL_SECONDS):
            earlier, now = now, time.monotonic()
            if is_busy := self._is_busy():
                stirred = now
                if was_busy:  # and so more than a caret's blink
                    laboured, worked = now, worked + now - earlier
            else:
                restless += min(now - earlier, 2 * _POLL_SECONDS)
                pause = min(worked, TIMER_SECONDS)
                if (latest := self.frame()) != frame:
                    frame, stirred = latest, now
                elif now >= max(stirred, laboured + pause) + QUIET_SECONDS:
                    return frame
                elif now >= max(stirred, laboured + pause) + QUIET_SECONDS / 2:
                    self.png(frame)  # likely the last, so encode it while waiting
            if restless > RESTLESS_SECONDS or now - began > LONGEST_SECONDS:
                break
            was_busy = is_busy
        return self.frame()

    def catch_up(self, longest: float = _CATCH_UP_SECONDS) -> None:
        """Wait only until the programs have dealt with the input so far."""
        began = busy = time.monotonic()
        idle = 0
        while idle < _IDLE_LOOKS and busy - began < longest:
            if self.interrupted.wait(_POLL_SECONDS / 4):
                break
            idle, busy = (0, time.monotonic()) if self._is_busy() else (idle + 1, busy)
        self._worked += busy - began

    def _png(self, frame: bytes, region: tuple[int, int, int, int] | None = None) -> bytes:
        image = Image.frombuffer("RGB", self.size, frame, "raw", "BGRX", 0, 1)
        if region is not None:
            image = ImageOps.contain(image.crop(region), self.size, Image.Resampling.LANCZOS)
        encoded = io.BytesIO()
        image.save(encoded, "PNG", compress_level=1)
        return encoded.getvalue()

    def frame(self) -> bytes:
        """Return the pixels as they are now."""
        return os.pread(self._pixels, self._length, self._offset).ljust(self._length, b"\0")

    def _is_busy(self) -> bool:
        for process in filter(str.isdigit, _names_in(self._processes)):
            threads = f"{self._processes}/{process}/task"
            for thread in _names_in(threads):
                with suppress(OSError), io.FileIO(f"{threads}/{thread}/stat") as stat:
                    if stat.read(128).rpartition(b") ")[2].startswith(_BUSY):
                        return True
        return False


def _names_in(folder: str) -> list[str]:
    with suppress(OSError):  # its process has just ended
        return os.listdir(folder)  # noqa: PTH208 - `pathlib` is too slow to poll with
    return []
