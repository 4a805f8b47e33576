"""Naming a list's members by what they hold, so that a check survives their being moved."""

from __future__ import annotations

import re
from collections import Counter
from collections.abc import Iterator
from typing import Any

from deskcheck.pointers import Selector, collapsed, is_element, text_of
from deskcheck_file_checks.diff.noise import is_noise

_IDENTIFYING = re.compile(r"(name|title|label|key|style|(^|[^a-z])id)$", re.IGNORECASE)
_LONGEST = 80


def selectors(before: list[Any], after: list[Any]) -> tuple[list[str | None], list[str | None]]:
    """Give each member of two versions of a list a selector that names it alone, if any does.

    One that names a member in both versions is preferred, which makes those two a pair.
    """
    old, new = ([_options(member) for member in each] for each in (before, after))
    old_uses, new_uses = (Counter(s for options in each for s in options) for each in (old, new))

    def best(options: list[str]) -> str | None:
        alone = [each for each in options if old_uses[each] <= 1 and new_uses[each] <= 1]
        return min(alone, key=lambda each: old_uses[each] != new_uses[each], default=None)

    return [*map(best, old)], [*map(best, new)]


def _options(member: object) -> list[str]:
    return [each for each in _candidates(member) if Selector.parse(each) is not None]


def _candidates(member: object) -> Iterator[str]:
    if is_element(member):
        tag = f"[name={member['name']}]"
        fields = {f"@{key}": value for key, value in member["attributes"].items()}
        for child in filter(is_element, member["children"]):
            if _IDENTIFYING.search(child["name"]):
                fields[f">{child['name']}"] = collapsed(text_of(child))
        yield tag
        yield from (tag + condition for condition in _conditions(fields))
    elif isinstance(member, dict):
        yield from _conditions(member)


def _conditions(fields: dict[str, Any]) -> Iterator[str]:
    for key in sorted(fields, key=lambda key: _IDENTIFYING.search(key) is None):
        value = fields[key]
        usable = isinstance(value, str) and 0 < len(value) <= _LONGEST and "][" not in key + value
        if usable and key and "=" not in key and not is_noise(key, value):
            yield f"[{key}={value}]"
