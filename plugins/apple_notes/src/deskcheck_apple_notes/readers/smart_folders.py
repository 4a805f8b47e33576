"""Which notes a smart folder shows. Notes stores only its rules, as a tree in JSON.

The clauses are those that the apple-notes-mcp and TopoText projects report.
"""

from __future__ import annotations

import calendar
from collections.abc import Callable, Iterable
from datetime import datetime, timedelta
from typing import Any

from deskcheck import Malformed, Unavailable, limits
from deskcheck.reading import parse_json
from deskcheck.text import quoted
from deskcheck_apple_notes.readers.model import AttachmentKind, Note, moment


def _ticks(note: Note) -> list[bool]:
    return [each.checked for each in note.paragraphs or () if each.checked is not None]


def _has(note: Note, kind: AttachmentKind) -> bool:
    return any(each.kind == kind for line in note.paragraphs or () for each in line.attachments)


_FLAGS: dict[str, Callable[[Note], bool]] = {
    "deleted": lambda note: note.deleted,
    "pinned": lambda note: note.pinned,
    "passwordProtected": lambda note: note.locked,
    "systemPaper": lambda note: note.quick,
    "shared": lambda note: note.shared,
    "tagged": lambda note: bool(note.tags),
    "mention": lambda note: _has(note, "mention"),
    "attachment": lambda note: _has(note, "block"),
    "checklist": lambda note: bool(_ticks(note)),
    "checklistInProgress": lambda note: not all(_ticks(note)),
    "checklistCompleted": lambda note: bool(_ticks(note)) and all(_ticks(note)),
}
# Clauses that ask for a particular case of a flag. A note without the flag fails them.
_NARROWER = {
    "attachmentSection": "attachment",
    "mentionParticipant": "mention",
    "sharedParticipant": "shared",
}
_HOURS, _DAYS, _WEEKS, _MONTHS, _YEARS = range(5)
_TODAY, _YESTERDAY, _CUSTOM = 0, 1, 6
_PRESETS = {2: (7, _DAYS), 3: (30, _DAYS), 4: (3, _MONTHS), 5: (12, _MONTHS)}
_HOURS_IN = {_HOURS: 1, _DAYS: 24, _WEEKS: 168}
_MONTHS_IN = {_MONTHS: 1, _YEARS: 12}
_MAX_AMOUNT = 1000  # more years than that would go back beyond Python's dates


class Query:
    """A smart folder's rules, as they apply at the time `now`."""

    def __init__(self, stored: str, now: datetime) -> None:
        limits.PHRASE_LENGTH.check(len(stored), "a smart folder's query")
        self._stored = stored
        self._now = now
        match parse_json(stored.encode()):
            case {"type": dict(rules)}:
                self._rules = rules
            case _:
                raise Malformed("the smart folder has no rules")

    @property
    def tags(self) -> list[str]:
        """The tags that the rules name, in upper case."""
        found: set[str] = set()
        pending: list[object] = [self._rules]
        while pending:
            match pending.pop():
                case list(clauses):
                    pending += clauses
                case dict(clause):
                    pending += clause.values()
                    if isinstance(tag := clause.get("tag"), str):
                        found.add(tag.upper())
        return sorted(found)

    def admits(self, note: Note) -> bool:
        """Whether the folder shows a note.

        Raises:
            Unavailable: That depends on a clause of an unknown kind.
        """
        verdict = self._holds(self._rules, note)
        if verdict is None:
            rules = quoted(self._stored, most=400)
            raise Unavailable(f"a smart folder has a rule that is not understood: {rules}")
        return verdict

    def _holds(self, clause: object, note: Note) -> bool | None:
        if not isinstance(clause, dict):
            return None
        return _all(self._entry(key, value, note) for key, value in clause.items())

    def _entry(self, key: str, value: Any, note: Note) -> bool | None:
        match key, value:
            case "and", list():
                return _all(self._holds(each, note) for each in value)
            case "or", list():
                return _not(_all(_not(self._holds(each, note)) for each in value))
            case "not", _:
                return _not(self._holds(value, note))
            case "tag", str():
                return value.upper() in note.tags
            case "folder", str():
                return value.upper() == note.folder.upper()
            case "creationDateRange" | "creationDateRelativeRange", dict():
                return self._within(note.created, value)
            case "modificationDateRange" | "modificationDateRelativeRange", dict():
                return self._within(note.modified, value)
            case _, bool() if key in _FLAGS:
                return _FLAGS[key](note) == value
        return False if key in _NARROWER and not _FLAGS[_NARROWER[key]](note) else None

    def _within(self, time: datetime, span: dict[str, Any]) -> bool | None:
        match span:
            case {"type": int(kind)} if kind in (_TODAY, _YESTERDAY):
                return (self._now.date() - time.astimezone(self._now.tzinfo).date()).days == kind
            case {"type": int(kind)} if kind in _PRESETS:
                return self._recent(time, *_PRESETS[kind])
            case {"type": kind, "customAmount": int(amount), "customUnit": int(unit)}:
                return self._recent(time, amount, unit) if kind == _CUSTOM else None
        if not span or span.keys() - {"fromDate", "toDate"}:
            return None
        match span.get("fromDate", -float("inf")), span.get("toDate", float("inf")):
            case int(start) | float(start), int(end) | float(end):
                return moment(start) <= time <= moment(end)
        return None

    def _recent(self, time: datetime, amount: int, unit: int) -> bool | None:
        now, amount = self._now, min(max(amount, 0), _MAX_AMOUNT)
        if unit in _HOURS_IN:
            return now - timedelta(hours=amount * _HOURS_IN[unit]) <= time <= now
        if unit not in _MONTHS_IN:
            return None
        year, month = divmod(now.year * 12 + now.month - 1 - amount * _MONTHS_IN[unit], 12)
        day = min(now.day, calendar.monthrange(year, month + 1)[1])
        return now.replace(year=year, month=month + 1, day=day) <= time <= now


def _all(verdicts: Iterable[bool | None]) -> bool | None:
    """Combine verdicts of which some may be unknown: one that is false settles it."""
    seen = set(verdicts)
    return False if False in seen else None if None in seen else True


def _not(verdict: bool | None) -> bool | None:
    return None if verdict is None else not verdict
