"""What reading a file gives."""

from __future__ import annotations

from typing import Any, Literal

import msgspec
from msgspec import Struct

from deskcheck import Malformed, limits

Format = Literal["text", "json", "keyfile", "xml", "plist", "zip", "sqlite", "binary", "model"]


class Room:
    """What may still be read of one file. An archive's members share it, as do a database's tables.

    Attributes:
        source: The bytes that are parsed.
        text: What its strings come to, which can be more where they are shared.
        values: Its lines, elements, cells and the like.
    """

    def __init__(self, what: str) -> None:
        self.source = limits.Budget(limits.DOCUMENT_SIZE, what)
        self.text = limits.Budget(limits.DOCUMENT_SIZE, what)
        self.values = limits.Budget(limits.VALUES, what)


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
