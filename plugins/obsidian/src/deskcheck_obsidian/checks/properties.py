"""The forms that tasks want properties in."""

from __future__ import annotations

import re
from collections.abc import Iterable
from datetime import date
from posixpath import basename, dirname

from deskcheck_obsidian.checks.edits import spelt, stated
from deskcheck_obsidian.readers.model import Note, key_of, listed

MONTHS = (
    *("January", "February", "March", "April", "May", "June", "July"),
    *("August", "September", "October", "November", "December"),
)
DATES = ("created", "updated")
GOVERNED = (*DATES, "tags", "type")

_DATE_FORMS = (
    r"(?P<year>\d{4})[-/](?P<month>\d\d?)[-/](?P<day>\d\d?)",
    r"(?P<day>\d\d?)\.(?P<month>\d\d?)\.(?P<year>\d{4})",
    r"(?P<day>\d\d?) (?P<month>[A-Z][a-z]+) (?P<year>\d{4})",
    r"(?P<month>[A-Z][a-z]+) (?P<day>\d\d?), (?P<year>\d{4})",
)


def kebab(tag: str) -> str:
    """Return a tag in lower case, with hyphens for spaces and underscores, and no `#`."""
    return re.sub(r"[\s_]+", "-", tag.strip().removeprefix("#").lower())


def lists_exactly(note: Note, name: str, wanted: Iterable[str]) -> bool:
    """Whether `tags` or `aliases` is a list of just those entries. Obsidian ignores a tag's `#`."""
    value = note.properties.get(key_of(note.properties, name))
    if value and not isinstance(value, list):
        return False
    found = (e if isinstance(e, str) else repr(e) for e in listed(note.properties, name))
    return {each.removeprefix("#") if name == "tags" else each for each in found} == {*wanted}


def iso_date(written: object) -> str | None:
    """Return a date as YYYY-MM-DD, or None if its form is unknown. With dots, the day is first."""
    matches = (re.fullmatch(form, written) for form in _DATE_FORMS if isinstance(written, str))
    if (found := next(filter(None, matches), None)) is None:
        return None
    try:
        month = MONTHS.index(found["month"]) + 1 if found["month"] in MONTHS else found["month"]
        return date(int(found["year"]), int(month), int(found["day"])).isoformat()
    except ValueError:
        return None


def normalised(path: str, note: Note) -> dict[str, object]:
    """Return what each governed property of a note should be. None is for one to stay unset."""
    properties = note.properties
    tags = (tag for entry in listed(properties, "tags") for tag in str(entry).split(","))
    dates = {name: properties.get(name) or None for name in DATES}
    return {name: iso_date(written) or written for name, written in dates.items()} | {
        "tags": sorted({kebab(tag) for tag in tags if tag.strip()}) or None,
        "type": properties.get("type") or basename(dirname(path)).lower() or None,
    }


def breach(note: Note, wanted: dict[str, object]) -> tuple[str, str] | None:
    """Return the first property that is not as wanted, as it should be and as it is."""
    if note.fault:
        return "valid frontmatter", note.fault
    for name, value in wanted.items():
        found = note.properties.get(name)
        if name == "tags" and isinstance(found, list):
            found = sorted({str(entry) for entry in listed(note.properties, name)})
        if (None if found in ("", []) else found) != value:
            return f"{name}: {spelt(value)}" if value else f"no {name}", stated(note, name)
    return None


def breach_in_new_note(path: str, note: Note) -> tuple[str, str] | None:
    """Return the `breach` of a note that the agent wrote, whose type and dates may be any."""
    if not note.properties.get("type"):
        return "a type", note.fault or stated(note, "type")
    for name in DATES:
        if (written := note.properties.get(name)) and iso_date(written) is None:
            return f"{name} as YYYY-MM-DD", stated(note, name)
    return breach(note, normalised(path, note))
