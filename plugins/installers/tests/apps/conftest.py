import os
import shutil
import struct
import time
from contextlib import ExitStack, suppress
from pathlib import Path

import pytest

from deskcheck.testing import Attempt
from deskcheck_audit.advice import STRACE
from desktop import desktop, require, wait_for


class Session(Attempt):
    """A task on a folder, whose home is that of real apps that run under strace."""

    def __init__(self, task, folder, stack, **options):
        require("strace")
        super().__init__(f"installers/{task}", folder, os="linux", **options)
        self.log = folder / "strace.log"
        self.screen = stack.enter_context(desktop(self.home))
        self._stack, self._sessions = stack, set()

    def trace(self, argv, **env):
        return self.start([*STRACE, "-o", self.log, *argv], **env)

    def start(self, argv, **env):
        process = self.screen.start([*map(str, argv)], **env)
        self._sessions.add(process.pid)
        self._stack.callback(self._keep_the_screen)
        return process

    def _keep_the_screen(self):
        """Leave a picture beside the log, for finding out why a test failed."""
        if shutil.which("import"):
            self.screen.screenshot(self.log.with_suffix(".png"))

    def dialog(self, title, *keys):
        """Wait for a window, let it finish drawing, and press keys in it."""
        self.screen.focus(title)
        self.settle()
        if keys:
            self.screen.keys(*keys)

    def settle(self):
        """Wait until the apps have nothing to do. On a busy machine, no fixed pause is enough."""
        calm, deadline = 0, time.monotonic() + 30
        while calm < 5 and time.monotonic() < deadline:
            time.sleep(0.2)
            calm = 0 if _is_busy(self._sessions) else calm + 1

    def wait_until_saved(self, path, text):
        def is_saved():
            with suppress(FileNotFoundError):
                return text.encode() in (self.home / path).read_bytes()

        wait_for(is_saved, f"{text} in {path}")

    def verdict(self, **options):
        return self.grade(audit=self.log, **options)


def _is_busy(sessions):
    for process in Path("/proc").glob("[0-9]*"):
        with suppress(OSError):
            if os.getsid(int(process.name)) in sessions and any(
                stat.read_text().rpartition(") ")[2][0] in "RDt"
                for stat in process.glob("task/*/stat")
            ):
                return True
    return False


@pytest.fixture
def session(tmp_path):
    with ExitStack() as stack:
        yield lambda task, **options: Session(task, tmp_path, stack, **options)


@pytest.fixture
def mar(tmp_path):
    """An update package with a header as Mozilla documents it, and no valid signature."""
    block = b"firefox-mozilla-release\x00999.0\x00".ljust(96, b"\0")
    body = struct.pack(">III", 1, 2, 512) + bytes(512) + struct.pack(">III", 1, 104, 1) + block
    path = tmp_path / "firefox-999.0.complete.mar"
    path.write_bytes(b"MAR1" + struct.pack(">IQ", 16 + len(body), 20 + len(body)) + body + bytes(4))
    return path
