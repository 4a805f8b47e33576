"""Property lists, which are XML or binary whatever their name."""

from __future__ import annotations

import plistlib
from typing import Any

from deskcheck import Malformed
from deskcheck.reading import parse_plist

_FLAGS = {"1": True, "true": True, "yes": True, "0": False, "false": False, "no": False}


class Fields(dict[str, Any]):
    """A dictionary of a property list. A value of the wrong type counts as missing."""

    def text(self, key: str) -> str:
        """Return a string, or a number that stands for one."""
        return text(self.get(key))

    def required(self, key: str) -> str:
        """Return the text without which this is another kind of file."""
        if not self.text(key):
            raise Malformed(f"the property list has no {key}")
        return self.text(key)

    def texts(self, key: str) -> tuple[str, ...]:
        """Return the strings in an array."""
        return tuple(each for each in _array(self.get(key)) if isinstance(each, str))

    def rows(self, key: str) -> list[Fields]:
        """Return the dictionaries in an array."""
        return rows(self.get(key))


def read_fields(data: bytes) -> Fields:
    """Parse a property list whose root is a dictionary."""
    if not isinstance(root := parse_plist(data), dict):
        raise Malformed("the property list is not a dictionary")
    return Fields(root)


def text_in(key: str, data: bytes) -> str:
    """Return one text of a property list that may be anybody's, and so may be broken."""
    try:
        return read_fields(data).text(key)
    except Malformed:
        return ""


def rows(value: object) -> list[Fields]:
    """Return the dictionaries in an array. Anything else holds none."""
    return [Fields(each) for each in _array(value) if isinstance(each, dict)]


def _array(value: object) -> list[object]:
    return value if isinstance(value, list) else []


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
