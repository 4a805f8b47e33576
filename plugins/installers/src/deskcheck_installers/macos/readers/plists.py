"""Property lists, which are XML or binary whatever their name."""

from __future__ import annotations

import plistlib
from typing import Any

from deskcheck import Malformed
from deskcheck.reading import parse_plist

_FLAGS = {"1": True, "true": True, "yes": True, "0": False, "false": False, "no": False}


def read_dictionary(data: bytes) -> dict[str, Any]:
    """Parse a property list whose root is a dictionary."""
    if not isinstance(root := parse_plist(data), dict):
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


def write_plist(value: Any) -> bytes:
    """Return a binary property list, which unlike XML can hold any text."""
    return plistlib.dumps(value, fmt=plistlib.FMT_BINARY)


def stored_plist(data: bytes) -> object:
    """Return a property list as plain data for `deskcheck view --raw`."""

    def plain(value: object) -> object:
        if isinstance(value, dict):
            return {str(key): plain(each) for key, each in value.items()}
        if isinstance(value, list):
            return [plain(each) for each in value]
        return {"CF$UID": value.data} if isinstance(value, plistlib.UID) else value

    return plain(parse_plist(data))
