"""The selectors by which a list's member can be named, the most telling first."""

from __future__ import annotations

import re
from collections.abc import Iterator
from itertools import combinations, islice
from typing import Any

from deskcheck.pointers import Selector, collapsed, is_element, text_of
from deskcheck_file_checks.changes.noise import is_noisy_name, masked

_ID = re.compile(r"(^|[^a-z])id$", re.IGNORECASE)
_NAME = re.compile(r"(name|title|label|key|style|href)$", re.IGNORECASE)
_LONGEST = 80
_MOST_PAIRED = 8


def is_id(key: str) -> bool:
    """Whether a field is an id, which an app makes up for a new member."""
    return _ID.search(key) is not None


def identities(member: object) -> list[str]:
    """Return the selectors that say which thing a member is, however else it changes."""
    tag, fields = _fields(member)
    return [tag + fields[key] for key in fields if is_id(key) or _NAME.search(key)]


def name_of(member: object) -> str | None:
    """Return a selector that says which thing a member is, or else of which kind."""
    return next(iter(identities(member)), None) or _fields(member)[0] or None


def known_as(member: object) -> str | None:
    """As `name_of`. An element that has no name is known by its first attributes."""
    tag, fields = _fields(member)
    return next(iter(identities(member)), None) or (tag and tag + "".join([*fields.values()][:2]))


def selectors(member: object, *, is_new: bool) -> Iterator[str]:
    """Yield every selector that fits a member. The id of one that `is_new` is not relied on."""
    tag, fields = _fields(member)
    conditions = [fields[key] for key in fields if not (is_new and is_id(key))]
    named = [tag + each for each in conditions if tag + each in identities(member)]
    pairs = map("".join, combinations(islice(conditions, _MOST_PAIRED), 2))
    yield from named
    yield from filter(None, [tag])
    yield from (tag + each for each in (*conditions, *pairs))


def _fields(member: object) -> tuple[str, dict[str, str]]:
    """Return the condition on an element's tag, and one for each field that can have one."""
    tag, held = "", dict[str, Any](member if isinstance(member, dict) else {})
    if is_element(member):
        tag = f"[name={member['name']}]"
        held = {f"@{key}": value for key, value in member["attributes"].items()}
        for child in filter(is_element, member["children"]):
            if _NAME.search(child["name"]):
                held[f">{child['name']}"] = collapsed(text_of(child))
    keys = sorted(held, key=lambda key: (not is_id(key), not _NAME.search(key)))
    usable = {key: f"[{key}={held[key]}]" for key in keys if _is_usable(key, held[key])}
    return tag if Selector.parse(tag) else "", usable


def _is_usable(key: str, value: object) -> bool:
    if not (type(value) in {str, int} and 0 < len(str(value)) <= _LONGEST):
        return False
    is_steady = not is_noisy_name(key.lstrip("@>")) and masked(value) == value
    return is_steady and Selector.parse(f"[{key}={value}]") == Selector(((key, str(value)),))
