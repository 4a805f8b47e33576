"""A private X display on which tests drive real apps."""

import os
import shutil
import signal
import subprocess
import sys
import time
from contextlib import ExitStack, contextmanager, suppress
from functools import cache
from pathlib import Path

import pytest

from deskcheck_desktop.requirements import is_unblocked

PATIENCE = 120  # seconds; long, because it is only ever used up by a failure


def require(*programs):
    """Skip unless these programs or absolute paths exist. In CI, which installs them, fail."""
    missing = [name for name in programs if not (shutil.which(name) or Path("/", name).exists())]
    if missing:
        give_up = pytest.fail if os.environ.get("DESKCHECK_REQUIRE_APPS") else pytest.skip
        give_up(f"needs {', '.join(missing)}")


@cache
def can_confine():
    """Whether this computer can put an agent in a sandbox."""
    return sys.platform == "linux" and bool(shutil.which("bwrap")) and is_unblocked()


def require_sandbox():
    """Skip unless agents can be confined here. In CI, fail."""
    require("bwrap", *(() if can_confine() else ["user namespaces"]))


def require_desktop(*apps):
    """Skip unless a private desktop with these programs can start here. In CI, fail."""
    require_sandbox()
    require("Xvfb", "openbox", "dbus-daemon", "strace", *apps)


def wait_for(probe, what="the app"):
    """Return the first true answer of `probe`."""
    deadline = time.monotonic() + PATIENCE
    while not (found := probe()):
        assert time.monotonic() < deadline, f"gave up waiting for {what}"
        time.sleep(0.1)
    return found


class Desktop:
    def __init__(self, home, stack):
        outside = ("XDG_", "DBUS_", "WAYLAND_", "DISPLAY")
        self.env = {
            name: value for name, value in os.environ.items() if not name.startswith(outside)
        }
        self.env |= {"HOME": str(home), "LC_ALL": "C.UTF-8"}
        self._stack = stack

    def start(self, argv, stdout=subprocess.PIPE, **env):
        """Start a program, which ends with the desktop, as do its children."""
        process = subprocess.Popen(
            argv,
            env=self.env | env,
            stdin=subprocess.DEVNULL,
            stdout=stdout,
            stderr=subprocess.DEVNULL,
            start_new_session=True,
        )
        self._stack.enter_context(process)
        self._stack.callback(_end, process)
        return process

    def xdotool(self, *arguments):
        command = ["xdotool", *map(str, arguments)]
        done = subprocess.run(
            command, env=self.env, capture_output=True, text=True, timeout=PATIENCE, check=False
        )
        return done.stdout.strip()

    def focus(self, title):
        """Wait for a window whose title matches a pattern, and give it the keyboard."""
        found = wait_for(lambda: self.xdotool("search", "--onlyvisible", "--name", title), title)
        window = found.split()[-1]
        self.xdotool("windowactivate", "--sync", window)
        return window

    def keys(self, *keys):
        self.xdotool("key", "--delay", 60, *keys)

    def type(self, text):
        self.xdotool("type", "--delay", 60, "--", text)

    def screenshot(self, path):
        """Save the screen, for finding out why a test went wrong. It needs ImageMagick."""
        subprocess.run(["import", "-window", "root", path], env=self.env, check=True)


@contextmanager
def desktop(home):
    """Yield a `Desktop` with a window manager, whose apps have `home` as their home folder."""
    require("Xvfb", "openbox", "xdotool")
    with ExitStack() as stack:
        screen = Desktop(home, stack)
        server = screen.start(
            [
                "Xvfb",
                "-displayfd",
                "1",
                "-screen",
                "0",
                "1280x900x24",
                "-nolisten",
                "tcp",
                "-noreset",
            ]
        )
        screen.env["DISPLAY"] = f":{int(server.stdout.readline())}"
        screen.start(["openbox"])
        wait_for(lambda: screen.xdotool("get_num_desktops"), "the window manager")
        yield screen


def _end(process):
    """End the process group that `start` made. X needs the gentle signal to free its display."""
    for how in (signal.SIGTERM, signal.SIGKILL):
        with suppress(ProcessLookupError):
            os.killpg(process.pid, how)
        with suppress(subprocess.TimeoutExpired):
            process.wait(5)
