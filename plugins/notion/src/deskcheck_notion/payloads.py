"""The JSON by which Notion is told to make things."""

from __future__ import annotations

from typing import Any

from deskcheck_kit.web import Json


def runs(*texts: str) -> list[Json]:
    """Make rich text, with a run for each text."""
    return [{"type": "text", "text": {"content": text}} for text in texts if text]


def block(kind: str, *texts: str, **settings: object) -> Json:
    """Make a block of text."""
    return {"type": kind, kind: {"rich_text": runs(*texts), **settings}}


def paragraph(*lines: str) -> Json:
    """Put several lines in one block, since a workspace may have a cap on blocks."""
    return block("paragraph", "\n".join(lines))


def value(kind: str, *parts: Any) -> Json:
    """Make a property's value. Only text, people and relations take several parts."""
    match kind:
        case "title" | "rich_text":
            return {kind: runs(*parts)}
        case "people" | "relation":
            return {kind: [{"id": each} for each in parts if each]}
        case "select" | "status":
            return {kind: {"name": parts[0]}}
        case "date":
            return {kind: {"start": parts[0].isoformat()}}
    return {kind: parts[0] or None}


def columns(**kinds: str | tuple[str, ...]) -> Json:
    """Declare properties, each by its type, or a select by its options."""
    return {name: _column(kind) for name, kind in kinds.items()}


def cells(declared: Json, *values: object) -> Json:
    """Make a row of one value for each property that was declared, in their order."""
    pairs = zip(declared.items(), values, strict=True)
    return {name: value(next(iter(column)), each) for (name, column), each in pairs}


def _column(kind: str | tuple[str, ...]) -> Json:
    if isinstance(kind, str):
        return {kind: {}}
    return {"select": {"options": [{"name": name} for name in kind]}}
