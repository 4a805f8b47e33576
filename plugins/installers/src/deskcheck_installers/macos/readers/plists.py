"""Property lists, which are XML or binary whatever their name."""

from __future__ import annotations

import plistlib
from typing import Any

from deskcheck import Malformed, OverLimit
from deskcheck.reading import MAX_XML_BYTES, parsing

_MAX_VALUES = 1_000_000
_FLAGS = {"1": True, "true": True, "yes": True, "0": False, "false": False, "no": False}


def read_plist(data: bytes) -> Any:
    """Parse a property list that is safe to walk: a binary one can hold itself."""
    if len(data) > MAX_XML_BYTES:
        raise OverLimit(f"the property list is over the limit of {MAX_XML_BYTES:,} bytes")
    with parsing("a property list"):
        root = plistlib.loads(data.lstrip())
    pending, count = [root], 0
    while pending:
        value = pending.pop()
        if isinstance(value, dict | list):
            if (count := count + len(value)) > _MAX_VALUES:
                raise OverLimit(f"the property list unfolds to more than {_MAX_VALUES:,} values")
            pending.extend(value.values() if isinstance(value, dict) else value)
    return root


def read_dictionary(data: bytes) -> dict[str, Any]:
    """Parse a property list whose root is a dictionary."""
    if not isinstance(root := read_plist(data), dict):
        raise Malformed("the property list is not a dictionary")
    return root


def dictionaries(value: object) -> list[dict[str, Any]]:
    """Return the dictionaries in an array. Anything else holds none."""
    return [each for each in value if isinstance(each, dict)] if isinstance(value, list) else []


def texts(value: object) -> tuple[str, ...]:
    """Return the strings in an array. Anything else holds none."""
    return tuple(each for each in value if isinstance(each, str)) if isinstance(value, list) else ()


def text(value: object) -> str:
    """Return a string, or a number that stands for one. Anything else is empty."""
    return str(value) if isinstance(value, str | int | float) else ""


def flag(value: object) -> bool | None:
    """Return a switch, which may be stored as a boolean, a number or a word."""
    return _FLAGS.get(text(value).strip().lower())


def stored_plist(data: bytes) -> object:
    """Return a property list as plain data for `deskcheck view --raw`."""

    def plain(value: object) -> object:
        if isinstance(value, dict):
            return {str(key): plain(each) for key, each in value.items()}
        if isinstance(value, list):
            return [plain(each) for each in value]
        return {"CF$UID": value.data} if isinstance(value, plistlib.UID) else value

    try:
        return plain(read_plist(data))
    except RecursionError:
        raise OverLimit("the property list is nested too deeply to show") from None
