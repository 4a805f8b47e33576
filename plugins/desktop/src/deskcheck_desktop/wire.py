"""What is said to a desktop's keeper: on each connection, a line of JSON and a line in reply."""

from __future__ import annotations

import os
import socket
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Literal

import msgspec
from msgspec import Struct

SIZE = (1280, 800)
MOST_BYTES = 1 << 20
"""The longest request that an agent may send."""


class Observation(Struct, frozen=True, kw_only=True):
    """What an agent gets back.

    Attributes:
        screen: A PNG of the settled screen. After `zoom`, of that region.
        text: What an action answers in words, such as the pointer's position.
        error: Why an action was not carried out, nor any after it in its list.
        steps: How many actions have been sent so far.
        ended: Whether the episode takes no more of them.
    """

    screen: bytes
    text: str = ""
    error: str | None = None
    steps: int = 0
    ended: bool = False

    @property
    def remarks(self) -> list[str]:
        """What to tell a model beside the screen."""
        last = "That was the last step that the episode takes." if self.ended else ""
        return [remark for remark in (self.text, last) if remark]


class Plan(Struct, frozen=True, kw_only=True):
    """What a keeper is told when it starts, with the `size` and `max_steps` of its `Desktop`.

    Attributes:
        folder: The desktop's folder, which the keeper makes and removes.
        episode: The episode's folder. If that is deleted, the desktop ends.
        sandbox: bubblewrap's options.
        tracer: The command that logs processes.
        files: Text files to make first, by their paths in the desktop.
        wine: What to put before a Windows command, if it stands for Windows.
        shell: Runs such a command from `$DESKCHECK_AGENT`, which marks it as the agent's.
    """

    folder: str
    episode: str | None
    sandbox: list[str]
    tracer: tuple[str, ...]
    files: dict[str, str]
    size: tuple[int, int]
    max_steps: int | None
    wine: tuple[str, ...] = ()
    shell: tuple[str, ...] = ()


class Screen(Struct, frozen=True, kw_only=True):
    """Where a desktop's screen can be read, with no effect on the desktop.

    Attributes:
        folder: The desktop's folder.
        episode: Its episode's folder, if it has one.
        size: The width and height.
        pixels: A file that always ends with them, in rows, four bytes each: blue, green, red, 0.
    """

    folder: str
    episode: str | None
    size: tuple[int, int]
    pixels: str


class Order(Struct, frozen=True):
    """What the grader tells a keeper to do.

    - `run` a program to its end. The answer is its status, output and errors.
    - `start` one. With `window`, wait until a new window with such a title is painted.
    - `overran`: say whether the agent has tried to take more steps than it may.
    - `describe` the screen. The answer is a `Screen`.
    - `finish` the agent's turn, and let the apps come to rest. The answer is the trajectory.
    - `detach`, so as to outlive the process that started the desktop.
    - `end` the desktop. The connection closes once nothing is left of it.
    """

    verb: Literal["run", "start", "overran", "describe", "finish", "detach", "end"]
    argv: list[str] = []
    stdin: bytes = b""
    timeout: float = 0
    window: str | None = None
    maximised: bool = False


class WineCall(Struct, frozen=True):
    """An agent's call of `wine` in a folder. The answer is its status, output and errors."""

    folder: str
    arguments: list[str]


class Reply(Struct, frozen=True):
    """The answer to an order, or why there is none."""

    answer: msgspec.Raw = msgspec.Raw(b"null")
    error: str | None = None


def exchange(path: Path, request: bytes, timeout: float | None = None) -> bytes:
    """Send a request, and return all that comes back."""
    with socket.socket(socket.AF_UNIX) as connection:
        with short_name(path) as name:
            connection.connect(name)
        connection.settimeout(timeout)
        connection.sendall(request + b"\n")
        with connection.makefile("rb") as replies:
            return replies.read()


@contextmanager
def short_name(path: Path) -> Iterator[str]:
    """Name a socket within the system's limit of 107 bytes, however deep its folder lies."""
    folder = os.open(path.parent, os.O_PATH)
    try:
        yield f"/proc/self/fd/{folder}/{path.name}"
    finally:
        os.close(folder)
