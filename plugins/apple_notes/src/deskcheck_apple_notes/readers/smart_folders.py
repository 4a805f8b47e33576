"""Which notes a smart folder shows. Notes stores only its rules, as a tree in JSON.

The clauses are those that the apple-notes-mcp and TopoText projects report. One that is relative
to today, such as "in the last 12 months", holds only for a while, and so counts as never holding.
"""

from __future__ import annotations

from collections.abc import Callable, Iterator
from datetime import datetime
from math import inf
from typing import Any

from deskcheck import Malformed, Unavailable, limits
from deskcheck.reading import parse_json
from deskcheck.text import quoted
from deskcheck_apple_notes.readers.model import Note, moment

# A rule is false, unknown or true. In that order, `and` is the least and `or` the greatest.
_UNKNOWN = 0.5
_FLAGS: dict[str, Callable[[Note], bool]] = {
    "deleted": lambda note: note.deleted,
    "pinned": lambda note: note.pinned,
    "passwordProtected": lambda note: note.locked,
    "systemPaper": lambda note: note.quick,
    "shared": lambda note: note.shared,
    "tagged": lambda note: bool(note.tags),
    "mention": lambda note: any(each.kind == "mention" for each in note.attachments),
    "attachment": lambda note: any(each.kind == "block" for each in note.attachments),
    "checklist": lambda note: bool(note.checklist),
    "checklistInProgress": lambda note: not all(each.checked for each in note.checklist),
    "checklistCompleted": lambda note: {each.checked for each in note.checklist} == {True},
}
# Clauses that ask for a particular case of a flag. A note without the flag fails them.
_NARROWER = {
    "attachmentSection": "attachment",
    "mentionParticipant": "mention",
    "sharedParticipant": "shared",
}
_ENDS = {"fromDate", "toDate"}
# The types of a relative range, from today to the last 12 months, and the units of one's own.
_PRESETS, _CUSTOM, _UNITS = range(6), 6, range(5)


class Query:
    """A smart folder's rules, and the `tags` that they name."""

    def __init__(self, stored: str) -> None:
        limits.PHRASE_LENGTH.check(len(stored), "a smart folder's query")
        self._stored = stored
        match parse_json(stored.encode()):
            case {"type": dict(rules)}:
                self._rules = rules
            case _:
                raise Malformed("the smart folder has no rules")
        self.tags = {*_tags_in(rules)}

    def admits(self, note: Note) -> bool:
        """Whether the folder shows a note. If an unknown rule decides that, raise `Unavailable`."""
        truth = self._holds(self._rules, note)
        if truth == _UNKNOWN:
            rules = quoted(self._stored, most=400)
            raise Unavailable(f"a smart folder has a rule that is not understood: {rules}")
        return bool(truth)

    def _holds(self, clause: object, note: Note) -> float:
        if not isinstance(clause, dict):
            return _UNKNOWN
        return min((self._entry(key, value, note) for key, value in clause.items()), default=True)

    def _entry(self, key: str, value: Any, note: Note) -> float:
        match key, value:
            case "and", list():
                return min((self._holds(each, note) for each in value), default=True)
            case "or", list():
                return max((self._holds(each, note) for each in value), default=False)
            case "not", _:
                return 1 - self._holds(value, note)
            case "tag", str():
                return value.upper() in note.tags
            case "folder", str():
                return value.upper() == note.folder.upper()
            case "creationDateRange" | "creationDateRelativeRange", dict():
                return _within(note.created, value)
            case "modificationDateRange" | "modificationDateRelativeRange", dict():
                return _within(note.modified, value)
            case _, bool() if key in _FLAGS:
                return _FLAGS[key](note) == value
        return False if key in _NARROWER and not _FLAGS[_NARROWER[key]](note) else _UNKNOWN


def _within(time: datetime, span: dict[str, Any]) -> float:
    match span:
        case {"type": int(kind)} if kind in _PRESETS:
            return False
        case {"type": kind, "customAmount": int(), "customUnit": int(unit)}:
            return False if kind == _CUSTOM and unit in _UNITS else _UNKNOWN
    match span.get("fromDate", -inf), span.get("toDate", inf):
        case int(start) | float(start), int(end) | float(end) if span and {*span} <= _ENDS:
            return moment(start) <= time <= moment(end)
    return _UNKNOWN


def _tags_in(rules: object) -> Iterator[str]:
    if isinstance(rules, dict):
        if isinstance(tag := rules.get("tag"), str):
            yield tag.upper()
        rules = list(rules.values())
    for each in rules if isinstance(rules, list) else ():
        yield from _tags_in(each)
