"""The JSON by which Notion is told to make things."""

from __future__ import annotations

from collections.abc import Sequence
from datetime import date

from deskcheck_kit.web.tape import Json


def runs(*texts: str) -> list[Json]:
    """Make rich text, with a run for each text."""
    return [{"type": "text", "text": {"content": text}} for text in texts if text]


def block(kind: str, *texts: str, **settings: object) -> Json:
    """Make a block of text."""
    return {"type": kind, kind: {"rich_text": runs(*texts), **settings}}


def title(words: str) -> Json:
    """Make a title's value."""
    return {"title": runs(words)}


def text(*texts: str) -> Json:
    """Make a text property's value."""
    return {"rich_text": runs(*texts)}


def option(name: str, kind: str = "select") -> Json:
    """Make the value of a select or a status."""
    return {kind: {"name": name}}


def day(when: date) -> Json:
    """Make a date's value."""
    return {"date": {"start": when.isoformat()}}


def references(kind: str, *ids: str) -> Json:
    """Make the value of a `relation` or of `people`."""
    return {kind: [{"id": each} for each in ids]}


def select(options: Sequence[str]) -> Json:
    """Declare a select property."""
    return {"select": {"options": [{"name": name} for name in options]}}


def columns(**kinds: str) -> Json:
    """Declare properties that have no settings, each by its type."""
    return {name: {kind: {}} for name, kind in kinds.items()}
