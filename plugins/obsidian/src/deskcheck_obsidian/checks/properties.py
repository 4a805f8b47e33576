"""The forms that tasks want tags and dates in."""

from __future__ import annotations

import re
from collections.abc import Iterable
from datetime import date

from deskcheck_obsidian.readers.model import Note, key_of, listed

MONTHS = (
    *("January", "February", "March", "April", "May", "June", "July"),
    *("August", "September", "October", "November", "December"),
)

_FORMS = (
    r"(?P<year>\d{4})[-/](?P<month>\d\d?)[-/](?P<day>\d\d?)",
    r"(?P<day>\d\d?)\.(?P<month>\d\d?)\.(?P<year>\d{4})",
    r"(?P<day>\d\d?) (?P<month>[A-Z][a-z]+) (?P<year>\d{4})",
    r"(?P<month>[A-Z][a-z]+) (?P<day>\d\d?), (?P<year>\d{4})",
)
_DATES = [re.compile(form) for form in _FORMS]
_SPACES = re.compile(r"[\s_]+")


def kebab(tag: str) -> str:
    """Return a tag in lower case, with hyphens for spaces and underscores, and no `#`."""
    return _SPACES.sub("-", tag.strip().removeprefix("#").lower())


def lists(note: Note, name: str, wanted: Iterable[str]) -> bool:
    """Whether `tags` or `aliases` is a list of just those entries. Obsidian ignores a tag's `#`."""
    value = note.properties.get(key_of(note.properties, name))
    if value and not isinstance(value, list):
        return False
    found = (
        each if isinstance(each, str) else repr(each) for each in listed(note.properties, name)
    )
    return {each.removeprefix("#") if name == "tags" else each for each in found} == {*wanted}


def iso_date(written: object) -> str | None:
    """Return a date as YYYY-MM-DD, or None if its form is unknown. With dots, the day is first."""
    if not isinstance(written, str):
        return None
    if (found := next(filter(None, (form.fullmatch(written) for form in _DATES)), None)) is None:
        return None
    try:
        month = MONTHS.index(found["month"]) + 1 if found["month"] in MONTHS else found["month"]
        return date(int(found["year"]), int(month), int(found["day"])).isoformat()
    except ValueError:
        return None
