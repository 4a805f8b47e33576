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


class Request(Struct, frozen=True, omit_defaults=True):
    """Only answer; read an app's UI tree; act on one of its elements; or start a program."""

    type: Literal["ping", "read", "act", "start"]
    app: str = ""
    action: UiAction | None = None
    argv: list[str] = []


class Answer(Struct, frozen=True, forbid_unknown_fields=True):
    """A tree, or nothing, or a failure that keeps whose fault it is."""

    outcome: Literal["done", "unavailable", "over-limit"]
    tree: UiNode | None = None
    reason: str = ""
    retry: bool = False


def read_answer(line: bytes) -> UiNode | None:
    """Return an answer's tree, or raise what the helper met. Any other line is a `ValueError`."""
    answer = msgspec.json.decode(line, type=Answer)
    if answer.outcome == "over-limit":
        raise OverLimit(answer.reason)
    if answer.outcome == "unavailable":
        raise Unavailable(answer.reason, retry=answer.retry)
    return answer.tree
