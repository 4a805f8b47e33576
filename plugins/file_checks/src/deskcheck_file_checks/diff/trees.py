"""Changes in nested data: JSON, key files, XML, property lists, archives and typed models."""

from __future__ import annotations

from collections.abc import Iterator
from typing import Any

from deskcheck.pointers import escape, is_element, text_of
from deskcheck_file_checks import checks
from deskcheck_file_checks.checks import Check, is_unclosed_selector, same
from deskcheck_file_checks.diff.naming import selectors
from deskcheck_file_checks.diff.noise import is_noise, is_noisy_file
from deskcheck_file_checks.readers.model import Frame, Unread

_NOTHING = object()
_BOOKKEEPING = {"size", "sha256", "format", "view_error", "entry_count", "line_count", "truncated"}


class TreeDiff:
    """Proposes checks on one file. Some may hold of both versions: the caller tries them."""

    def __init__(self, file: str) -> None:
        self._file = file

    def changes(self, old: Any, new: Any, pointer: str = "", key: str = "") -> Iterator[Check]:
        """Yield checks for how the value at a pointer changed. `key` is what it is kept under."""
        if same(old, new) or isinstance(new, Unread) or _is_ignored(old, new, key):
            return
        if new is _NOTHING:
            yield checks.ValueAbsent(file=self._file, pointer=pointer)
        elif is_element(new):
            yield from self._element(old if is_element(old) else None, new, pointer)
        elif isinstance(new, dict) and (new or isinstance(old, dict)):
            yield from self._object(old if isinstance(old, dict) else {}, new, pointer)
        elif isinstance(new, list) and any(isinstance(each, dict | list) for each in new):
            yield from self._list(old if isinstance(old, list) else [], new, pointer)
        elif not (isinstance(new, list) and any(is_noise(key, each) for each in new)):
            yield checks.ValueEquals(file=self._file, pointer=pointer, value=new)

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
            yield checks.TextEquals(file=self._file, pointer=pointer, value=text)

    def _list(self, old: list[Any], new: list[Any], pointer: str) -> Iterator[Check]:
        old_names, new_names = selectors(old, new)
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
                yield checks.MemberCount(file=self._file, pointer=pointer, matching=name, equals=1)
            yield from found
        for name, member in named.items():
            yield from self.changes(member, _NOTHING, f"{pointer}/{escape(name)}")
        if old and not any(isinstance(member, Frame) for member in new):
            yield checks.MemberCount(file=self._file, pointer=pointer, equals=len(new))


def _is_ignored(old: Any, new: Any, key: str) -> bool:
    value = old if new is _NOTHING else new
    if isinstance(value, Frame) and "sha256" in value:
        return is_noisy_file(value["name"])
    return is_noise(value["name"] if is_element(value) else key, value)
