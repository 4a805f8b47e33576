"""JSON Pointers (RFC 6901) in which a list's member may also be named by what it holds.

`docs/task-files.md` gives the grammar: `/paragraphs/[style=Title]/text`.
"""

from __future__ import annotations

import re
from collections.abc import Iterator, Sequence
from typing import Any, TypeGuard

from msgspec import Struct

__all__ = [
    "Dangling",
    "NoValue",
    "Selector",
    "collapsed",
    "escape",
    "follow",
    "is_element",
    "nodes",
    "segments",
    "text_of",
]

_INDEX = re.compile("0|[1-9][0-9]{0,8}")
_MOST_STEPS = 3
_MOST_KEYS_SHOWN = 20


class Dangling(LookupError):
    """A pointer does not lead to one value."""


class NoValue(Dangling):
    """A pointer is unambiguous, and what it names is not there.

    Attributes:
        parent: The last value that it reached.
    """

    def __init__(self, message: str, parent: object) -> None:
        super().__init__(message)
        self.parent = parent


class Selector(Struct, frozen=True):
    """Conditions on a list's member, such as `[name=p][@id=a]`, as pairs of key and value."""

    conditions: tuple[tuple[str, str], ...]

    @classmethod
    def parse(cls, text: str) -> Selector | None:
        """Read a selector, or return None if the text is not one."""
        if not (text.startswith("[") and text.endswith("]")):
            return None
        parts = [condition.partition("=") for condition in text[1:-1].split("][")]
        if not all(equals and _is_key(key) for key, equals, _ in parts):
            return None
        return cls(tuple((key, value) for key, _, value in parts))

    def matches(self, member: object) -> bool:
        """Whether every condition holds of a member."""
        return isinstance(member, dict) and all(
            value in map(_spelt, _held(member, key)) for key, value in self.conditions
        )


def segments(pointer: str) -> list[str]:
    """Split a pointer, undoing its escapes.

    Raises:
        ValueError: It is not a pointer.
    """
    if pointer and not pointer.startswith("/"):
        raise ValueError("a pointer starts with /")
    if re.search("~(?![01])", pointer):
        raise ValueError("in a pointer, write ~ as ~0, and a / within a name as ~1")
    return [each.replace("~1", "/").replace("~0", "~") for each in pointer.split("/")[1:]]


def escape(segment: str) -> str:
    """Spell a key or a selector as one segment of a pointer."""
    return segment.replace("~", "~0").replace("/", "~1")


def follow(value: Any, pointer: str) -> Any:
    """Return the part of some plain data that a pointer names.

    Raises:
        NoValue: A key or an index is missing, or the last segment's selector matches nothing.
        Dangling: A selector matches several members, or none before the last segment.
        ValueError: It is not a pointer.
    """
    steps, walked = segments(pointer), ""
    for number, step in enumerate(steps, start=1):
        place = walked or "the model"
        if isinstance(value, dict) and step in value:
            value = value[step]
        elif isinstance(value, list) and _INDEX.fullmatch(step) and int(step) < len(value):
            value = value[int(step)]
        elif isinstance(value, list) and not _INDEX.fullmatch(step):
            value = _select(value, step, place, last=number == len(steps))
        else:
            raise NoValue(f"there is no {step!r} in {place}, {_contents(value)}", value)
        walked += f"/{escape(step)}"
    return value


def is_element(value: object) -> TypeGuard[dict[str, Any]]:
    """Whether a value has the shape of an XML element."""
    return (
        isinstance(value, dict)
        and isinstance(value.get("name"), str)
        and isinstance(value.get("attributes"), dict)
        and isinstance(value.get("children"), list)
    )


def nodes(element: dict[str, Any]) -> Iterator[Any]:
    """Yield an XML element, and then each element and text within it, in document order."""
    pending = [element]
    while pending:
        yield (node := pending.pop())
        if is_element(node):
            pending += reversed(node["children"])


def text_of(element: dict[str, Any]) -> str:
    """Join all the text within an XML element."""
    return "".join(node for node in nodes(element) if isinstance(node, str))


def collapsed(text: str) -> str:
    """Make each run of XML's white space one space, and trim the ends."""
    return re.sub("[ \t\r\n]+", " ", text).strip(" ")


def _select(members: list[Any], step: str, place: str, *, last: bool) -> Any:
    if (selector := Selector.parse(step)) is None:
        raise Dangling(f"there is no {step!r} in {place}, {_contents(members)}")
    found = [member for member in members if selector.matches(member)]
    if len(found) == 1:
        return found[0]
    if found:
        raise Dangling(f"{len(found)} members match {step} in {place}")
    message = f"nothing matches {step} in {place}"
    raise NoValue(message, members) if last else Dangling(message)


def _is_key(key: str) -> bool:
    if key.startswith(">"):
        steps = key[1:].split("/")
        return all(steps) and len(steps) <= _MOST_STEPS
    return bool(key.removeprefix("@"))


def _held(member: dict[str, Any], key: str) -> Sequence[object]:
    """Return what a member holds under a condition's key."""
    if key.startswith("@"):
        return _nested(member, ["attributes", key[1:]])
    if not key.startswith(">"):
        return _nested(member, [key])
    if not is_element(member):
        return _nested(member, key[1:].split("/"))
    path, _, attribute = key[1:].partition("@")
    reached = [member]
    for name in path.split("/"):
        children = (child for parent in reached for child in parent["children"])
        reached = [child for child in children if is_element(child) and child["name"] == name]
    if attribute:
        return [each["attributes"].get(attribute) for each in reached]
    return [collapsed(text_of(each)) for each in reached]


def _nested(value: object, keys: Sequence[str]) -> Sequence[object]:
    for key in keys:
        value = value.get(key) if isinstance(value, dict) else None
    return [value]


def _spelt(value: object) -> str | None:
    if isinstance(value, int | float):
        return str(value).lower()
    return value if isinstance(value, str) else None


def _contents(value: object) -> str:
    if isinstance(value, dict):
        return f"which has {', '.join(list(value)[:_MOST_KEYS_SHOWN]) or 'nothing'}"
    if isinstance(value, list):
        return f"a list of {len(value)}, counted from 0"
    return "which is a single value"
