"""The forms that tasks want tags and dates in."""

from __future__ import annotations

import re
from collections.abc import Iterable
from datetime import date

from deskcheck_obsidian.readers.model import Note, listed

MONTHS = (
    *("January", "February", "March", "April", "May", "June", "July"),
    *("August", "September", "October", "November", "December"),
)

_DATES = (
    r"(?P<year>\d{4})[-/](?P<month>\d\d?)[-/](?P<day>\d\d?)",
    r"(?P<day>\d\d?)\.(?P<month>\d\d?)\.(?P<year>\d{4})",
    r"(?P<day>\d\d?) (?P<month>[A-Z][a-z]+) (?P<year>\d{4})",
    r"(?P<month>[A-Z][a-z]+) (?P<day>\d\d?), (?P<year>\d{4})",
)


def kebab(tag: str) -> str:
    """Return a tag in lower case, with hyphens for spaces and underscores, and no `#`."""
    return re.sub(r"[\s_]+", "-", tag.strip().removeprefix("#").lower())


def lists(note: Note, name: str, wanted: Iterable[str]) -> bool:
    """Whether `tags` or `aliases` is a list of just those entries. Obsidian ignores a tag's `#`."""
    values = (value for key, value in note.properties.items() if key.lower() == name)
    if any(value and not isinstance(value, list) for value in values):
        return False
    found = (
        each if isinstance(each, str) else repr(each) for each in listed(note.properties, name)
    )
    return {each.removeprefix("#") if name == "tags" else each for each in found} == {*wanted}


def iso_date(written: object) -> str | None:
    """Return a date as YYYY-MM-DD, or None if its form is unknown. With dots, the day is first."""
    found = next(filter(None, (re.fullmatch(form, str(written)) for form in _DATES)), None)
    if found is None:
        return None
    try:
        month = MONTHS.index(found["month"]) + 1 if found["month"] in MONTHS else found["month"]
        return date(int(found["year"]), int(month), int(found["day"])).isoformat()
    except ValueError:
        return None
