"""Asking PowerShell for objects, and reading its answer."""

from __future__ import annotations

from typing import TypeVar

import msgspec

from deskcheck.reading import parse_json, parsing

T = TypeVar("T")


def query(pipeline: str) -> tuple[str, ...]:
    """Return a command that prints a pipeline's objects as JSON in UTF-8, or fails."""
    script = (
        "$ErrorActionPreference = 'Stop'; [Console]::OutputEncoding = [Text.Encoding]::UTF8; "
        f"ConvertTo-Json -Compress -InputObject @({pipeline})"
    )
    return ("powershell", "-NoProfile", "-NonInteractive", "-Command", script)


def as_text(name: str) -> str:
    """Select a property as text. In JSON an enumeration would be a number."""
    return f"@{{n='{name}'; e={{[string]$_.{name}}}}}"


def literal(text: str) -> str:
    """Quote text for a script. PowerShell takes curly quotes for straight ones."""
    return "'{}'".format("".join(c * 2 if c in "'\u2018\u2019\u201a\u201b" else c for c in text))


def objects(data: bytes, kind: type[T]) -> list[T]:
    """Read the output of ConvertTo-Json, which gives a single object with no list around it."""
    found = parse_json(data)
    with parsing("PowerShell's JSON"):
        return [msgspec.convert(each, kind) for each in (found if type(found) is list else [found])]
