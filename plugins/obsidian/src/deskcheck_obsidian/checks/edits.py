"""Finding what was changed that should have been left alone.

Each comparison of two notes gives a sentence on the first difference, or None if there is none.
"""

from __future__ import annotations

from collections.abc import Collection
from itertools import zip_longest
from typing import Any

import msgspec

from deskcheck.text import plain, quoted
from deskcheck_obsidian.readers.model import LINK_MARK, Block, Note, key_of, shown


def spelt(value: object) -> str:
    """Write a property's value for a verdict."""
    text = msgspec.json.encode(value).decode().replace(LINK_MARK, "[[\u2026]]")
    return text if len(text) <= 120 else f"{text[:119]}\u2026"


def stated(note: Note, name: str) -> str:
    """Write one of a note's properties for a verdict."""
    key = key_of(note.properties, name)
    return f"{key}: {spelt(note.properties[key])}" if key in note.properties else f"no {name}"


def unreadable(before: Note, after: Note) -> str | None:
    """Say that a note, or its frontmatter, can no longer be read."""
    return after.fault if after.fault != before.fault else None


def property_edit(
    before: Note, after: Note, *, apart_from: Collection[str] = (), may_add: bool = False
) -> str | None:
    """Compare frontmatter as values, apart from its links and from some properties."""
    old, new = (_without(_masked_properties(each), apart_from) for each in (before, after))
    return _difference(old, {k: v for k, v in new.items() if k in old or not may_add})


def text_edit(before: Note, after: Note) -> str | None:
    """Compare bodies as they are displayed, apart from their links."""
    if before.body == after.body:
        return None
    for old, new in zip_longest(before.blocks, after.blocks):
        if old is None or new is None:
            return f"{shown((old or new).wording)} was {'added' if new else 'removed'}"
        if _shape(old) != _shape(new):
            return f"at line {new.line}, {_contrast(old.wording, new.wording)}"
    return None


def edit_beyond_links(before: Note, after: Note) -> str | None:
    """Compare two notes in all but their links."""
    return unreadable(before, after) or property_edit(before, after) or text_edit(before, after)


def any_edit(before: Note, after: Note, *, apart_from: Collection[str] = ()) -> str | None:
    """Compare two notes, links and all, apart from some properties."""
    old, new = (_without(each.properties, apart_from) for each in (before, after))
    return unreadable(before, after) or _difference(old, new) or _source_edit(before, after)


def emptied(before: Note, after: Note) -> str | None:
    """Say that a note which showed some text now shows none."""
    if before.displayed and not after.displayed and not after.fault:
        return "its text is hidden" if after.hidden else "its text is gone"
    return None


def _without(properties: dict[str, Any], names: Collection[str]) -> dict[str, Any]:
    keys = [key_of(properties, name) for name in names]
    return {key: value for key, value in properties.items() if key not in keys}


def _difference(old: dict[str, Any], new: dict[str, Any]) -> str | None:
    for name in old | new:
        if name not in old or name not in new:
            return f"the property {quoted(name)} was {'added' if name in new else 'removed'}"
        if _as_seen(old[name]) != _as_seen(new[name]):
            return f"the property {quoted(name)} went from {spelt(old[name])} to {spelt(new[name])}"
    return None


def _source_edit(before: Note, after: Note) -> str | None:
    """Compare bodies as they are written, apart from line endings and blank lines at the ends."""
    lines = (note.body.lstrip("\n").rstrip().split("\n") for note in (before, after))
    for old, new in zip_longest(*lines, fillvalue=""):
        if old != new:
            return f"in its body, {_contrast(old, new)}"
    return None


def _masked_properties(note: Note) -> dict[str, Any]:
    links = {link.original for link in note.links if link.key}

    def masked(value: Any) -> Any:
        if isinstance(value, dict):
            return {key: masked(part) for key, part in value.items()}
        if isinstance(value, list):
            return [masked(part) for part in value]
        return LINK_MARK if isinstance(value, str) and value in links else value

    return masked(note.properties) if links else note.properties


def _as_seen(value: Any) -> Any:
    """Equate what the Properties editor shows alike: a lone value and its list, and the empties."""
    if isinstance(value, list) and len(value) == 1:
        return _as_seen(value[0])
    if isinstance(value, bool):  # which Python would take for a number
        return "checkbox", value
    return None if value in ("", []) else value


def _shape(block: Block) -> tuple[object, ...]:
    text = block.text if block.kind == "code" else plain(block.wording)
    return block.kind, block.within, block.level, block.language, text


def _contrast(old: str, new: str) -> str:
    """Quote two texts from a little before where they part."""
    if old == new:
        return f"{shown(old)} was formatted differently"
    parting = next(n for n, (was, now) in enumerate(zip_longest(old, new)) if was != now)
    start = max(0, parting - 20)
    return f"{shown(old[start:])} became {shown(new[start:])}"
