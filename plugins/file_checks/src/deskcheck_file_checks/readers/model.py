"""What reading a file gives."""

from __future__ import annotations

from typing import Any, Literal

import msgspec
from msgspec import Struct

from deskcheck import Malformed

Format = Literal[
    "text", "json", "keyfile", "xml", "plist", "dconf", "zip", "sqlite", "binary", "model"
]


class Frame(dict[str, Any]):
    """An object whose keys are the view's own. A pointer that misses them meant another format."""


class Unread:
    """Stands where something could not be read, so that it is never taken for nothing."""

    def __init__(self, reason: str) -> None:
        self.reason = reason


class Stored(Struct, frozen=True):
    """A file's content.

    Attributes:
        format: What it was recognised as.
        view: Its structure, in which pointers start.
        lines: Its lines, if it is text of any format.
    """

    format: Format
    view: Any
    lines: list[str] | None = None

    def shown(self) -> Any:
        """Return the view as plain data, with null for each part that was not read."""
        if isinstance(self.view, Unread):
            raise Malformed(self.view.reason)
        return msgspec.to_builtins(self.view, enc_hook=lambda _: None)
