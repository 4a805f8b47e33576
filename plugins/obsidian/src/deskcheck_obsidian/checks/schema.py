"""The form that a slip-box wants its properties in."""

from __future__ import annotations

from posixpath import basename, dirname

from deskcheck_obsidian.checks.edits import spelt, stated
from deskcheck_obsidian.checks.properties import iso_date, kebab
from deskcheck_obsidian.readers.model import Note, listed

DATES = ("created", "updated")
GOVERNED = (*DATES, "tags", "type")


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
    """Do the same for a note that the agent wrote, whose type and dates may be any."""
    if not note.properties.get("type"):
        return "a type", note.fault or stated(note, "type")
    for name in DATES:
        if (written := note.properties.get(name)) and iso_date(written) is None:
            return f"{name} as YYYY-MM-DD", stated(note, name)
    return breach(note, normalised(path, note))
