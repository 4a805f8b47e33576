"""Changes in nested data: JSON, key files, XML, property lists, archives and typed models."""

from __future__ import annotations

import re
from collections import Counter
from collections.abc import Iterator
from typing import Any

from msgspec import Struct

from deskcheck.pointers import Selector, collapsed, escape, is_element, text_of
from deskcheck_file_checks import checks
from deskcheck_file_checks.checks import Check, is_unclosed_selector, same
from deskcheck_file_checks.diff.noise import is_noise, is_noisy_file
from deskcheck_file_checks.readers.model import Frame, Unread

_NOTHING = object()
_BOOKKEEPING = {"size", "sha256", "format", "view_error", "entry_count", "line_count", "truncated"}
_IDENTIFYING = re.compile(r"(name|title|label|key|style|(^|[^a-z])id)$", re.IGNORECASE)
_LONGEST = 80


class TreeDiff(Struct, frozen=True):
    """Proposes checks on one file. Some may hold of both versions: the caller tries them."""

    file: str

    def changes(self, old: Any, new: Any, pointer: str = "", key: str = "") -> Iterator[Check]:
        """Yield checks for how the value at a pointer changed. `key` is what it is kept under."""
        if same(old, new) or isinstance(new, Unread) or _is_ignored(old, new, key):
            return
        if new is _NOTHING:
            yield checks.ValueAbsent(file=self.file, pointer=pointer)
        elif is_element(new):
            yield from self._element(old if is_element(old) else None, new, pointer)
        elif isinstance(new, dict) and (new or isinstance(old, dict)):
            yield from self._object(old if isinstance(old, dict) else {}, new, pointer)
        elif isinstance(new, list) and any(isinstance(each, dict | list) for each in new):
            yield from self._list(old if isinstance(old, list) else [], new, pointer)
        elif not (isinstance(new, list) and any(is_noise(key, each) for each in new)):
            yield checks.ValueEquals(file=self.file, pointer=pointer, value=new)

    def _object(self, old: dict[str, Any], new: dict[str, Any], pointer: str) -> Iterator[Check]:
        for key in old | new:
            is_ours = isinstance(new, Frame) and key in _BOOKKEEPING
            if not (is_ours or key.startswith("xmlns") or is_unclosed_selector(key)):
                was, now = old.get(key, _NOTHING), new.get(key, _NOTHING)
                yield from self.changes(was, now, f"{pointer}/{escape(key)}", key)

    def _element(
        self, old: dict[str, Any] | None, new: dict[str, Any], pointer: str
    ) -> Iterator[Check]:
        attributes, children = (old["attributes"], old["children"]) if old else ({}, [])
        yield from self._object(attributes, new["attributes"], f"{pointer}/attributes")
        # Text is checked whole, since an app may split it into runs in any way.
        if not any(isinstance(child, str) for child in (*children, *new["children"])):
            yield from self._list(children, new["children"], f"{pointer}/children")
        elif not is_noise(new["name"], text := text_of(new)):
            yield checks.TextEquals(file=self.file, pointer=pointer, value=text)

    def _list(self, old: list[Any], new: list[Any], pointer: str) -> Iterator[Check]:
        old_names, new_names = _selectors(old, new)
        named = {name: member for name, member in zip(old_names, old, strict=True) if name}
        unchanged = set(map(repr, old))
        for index, (name, member) in enumerate(zip(new_names, new, strict=True)):
            if name is None:
                was = old[index] if index < len(old) else _NOTHING
                if repr(member) not in unchanged:
                    yield from self.changes(was, member, f"{pointer}/{index}")
                continue
            was = named.pop(name, _NOTHING)
            found = list(self.changes(was, member, f"{pointer}/{escape(name)}"))
            if was is _NOTHING and not found and not _is_ignored(was, member, ""):
                yield checks.MemberCount(file=self.file, pointer=pointer, matching=name, equals=1)
            yield from found
        for name, member in named.items():
            yield from self.changes(member, _NOTHING, f"{pointer}/{escape(name)}")
        if old and not any(isinstance(member, Frame) for member in new):
            yield checks.MemberCount(file=self.file, pointer=pointer, equals=len(new))


def _is_ignored(old: Any, new: Any, key: str) -> bool:
    value = old if new is _NOTHING else new
    if isinstance(value, Frame) and "sha256" in value:
        return is_noisy_file(value["name"])
    return is_noise(value["name"] if is_element(value) else key, value)


def _selectors(before: list[Any], after: list[Any]) -> tuple[list[str | None], list[str | None]]:
    """Give each member of two versions of a list a selector that names it alone, if any does.

    One that names a member in both versions is preferred, which makes those two a pair. A check
    by such a name survives their being moved.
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
