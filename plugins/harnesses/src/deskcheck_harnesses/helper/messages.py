"""Where the helper listens, and what it is asked. Each message is one line of JSON."""

from __future__ import annotations

from typing import Literal

import msgspec
from msgspec import Struct

from deskcheck import OverLimit, UiAction, UiNode, Unavailable

FOLDER, SOCKET = ".deskcheck", "helper.sock"
"""On Linux and macOS: in the home folder of the desktop's user."""
PIPE = "deskcheck-helper"
"""On Windows."""


class Ping(Struct, frozen=True, tag="ping"):
    """Only answer."""


class Read(Struct, frozen=True, tag="read"):
    """Read an app's UI tree."""

    app: str


class Act(Struct, frozen=True, tag="act"):
    """Act on an element of an app."""

    app: str
    action: UiAction


class Start(Struct, frozen=True, tag="start"):
    """Open an app."""

    argv: tuple[str, ...]


Request = Ping | Read | Act | Start


class Answer(Struct, frozen=True, forbid_unknown_fields=True):
    """A tree, or nothing, or a failure that keeps whose fault it is."""

    outcome: Literal["done", "unavailable", "over-limit"]
    tree: UiNode | None = None
    reason: str = ""
    retry: bool = False

    def result(self) -> UiNode | None:
        """Return the tree, or raise what the helper met."""
        if self.outcome == "over-limit":
            raise OverLimit(self.reason)
        if self.outcome == "unavailable":
            raise Unavailable(self.reason, retry=self.retry)
        return self.tree


def read_answer(line: bytes) -> Answer:
    """Decode an answer, or raise `ValueError`."""
    return msgspec.json.decode(line, type=Answer)
