"""The file that a check looks at: its lines, its rows, and the values that pointers name."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Mapping
from functools import cached_property
from hashlib import sha256
from typing import Any

import msgspec

from deskcheck import Absent, Malformed
from deskcheck.pointers import Dangling, NoValue, follow
from deskcheck_file_checks.readers.model import Frame, Stored, Unread

_MOST_SHOWN = 200


class Subject:
    """A file, read only if a check asks.

    Attributes:
        path: Its machine path.
        kind: What is at that path, such as `file` or `folder`; None if nothing is.
    """

    def __init__(
        self,
        path: str,
        kind: str | None,
        read: Callable[[], Stored],
        data: Callable[[], bytes] = bytes,
    ) -> None:
        self.path, self.kind = path, kind
        self._read, self._data = read, data

    @classmethod
    def missing(cls, path: str) -> Subject:
        """Return a file that is not there."""
        return cls(path, None, lambda: Stored("text", None))

    def __str__(self) -> str:
        kinds = {None: "no such file", "other": "a pipe or a device"}
        return kinds.get(self.kind, f"a {self.kind}")

    @cached_property
    def content(self) -> Stored | None:
        """What it holds, unless it is missing."""
        return None if self.kind is None else self._read()

    @cached_property
    def digest(self) -> str:
        """The SHA-256 of its bytes."""
        return sha256(self._data()).hexdigest()

    def lines(self) -> list[str]:
        """Return its lines. A missing file has none."""
        if (content := self.content) is None:
            return []
        if content.lines is None:
            raise Malformed(f"it is {content.format}, not text")
        return content.lines

    def count_rows(self, name: str, where: Mapping[str, object]) -> int:
        """Count matching rows. A table or column that is not there fails, as it may be misspelt."""
        if (content := self.content) is None:
            return 0
        if content.format != "sqlite":
            raise Malformed(f"it is {content.format}, not a SQLite database")
        tables = content.view["tables"]
        if name not in tables:
            raise Malformed(f"it has no table {name}, only {shown([*tables])}")
        rows, columns = tables[name]["rows"], tables[name]["columns"]
        if isinstance(rows, Unread):
            raise Malformed(f"the table {name} was not read: {rows.reason}")
        if unknown := [column for column in where if column not in columns]:
            raise Malformed(f"the table {name} has no column {unknown[0]}, only {shown(columns)}")
        wanted = [(columns.index(column), value) for column, value in where.items()]
        return sum(all(row[index] == value for index, value in wanted) for row in rows)

    def value(self, pointer: str) -> Any:
        """Follow a pointer, raising `Absent` only if the value is known not to be there."""
        if self.content is None:
            raise Absent("there is no such file")
        try:
            found = follow(self.content.view, pointer)
        except NoValue as error:
            if isinstance(error.parent, Frame):
                raise Malformed(f"it is not in the expected format: {error}") from error
            if not isinstance(found := error.parent, Unread):
                raise Absent(str(error)) from error
        except Dangling as error:
            raise Malformed(str(error)) from error
        if isinstance(found, Unread):
            raise Malformed(f"it was not read: {found.reason}")
        return found


Files = Callable[[str, str | None], Subject]
"""One state of a machine: it gives the file at a machine path, as a view reads it or as stored."""


def worded(lines: Iterable[str]) -> list[str]:
    """Return the lines that have words, without any white space at their ends."""
    return [line.rstrip() for line in lines if line.strip()]


def shown(value: object) -> str:
    """Spell a value for a verdict, as JSON cut to a readable length."""
    encoded = msgspec.json.encode(value, enc_hook=lambda _: None)
    text = msgspec.json.format(encoded, indent=0).decode()
    return text if len(text) <= _MOST_SHOWN else f"{text[: _MOST_SHOWN - 1]}\u2026"
