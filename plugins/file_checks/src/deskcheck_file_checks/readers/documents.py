"""The formats that hold no other file: text, JSON, key files, XML and property lists."""

from __future__ import annotations

import base64
import math
import plistlib
from contextlib import suppress
from datetime import datetime

from deskcheck import Malformed, OverLimit
from deskcheck.reading import MAX_XML_BYTES, decode_text, parse_json, parsing
from deskcheck_file_checks.readers.markup import read_xml
from deskcheck_file_checks.readers.model import MAX_DEPTH, Frame, Stored, Unread

MAX_DOCUMENT_BYTES = MAX_XML_BYTES

_MAX_VALUES = 2_000_000
_UTF_16 = (b"\xff\xfe", b"\xfe\xff")


def read_document(data: bytes) -> Stored:
    """Read bytes as the first format that they are well formed in."""
    if len(data) > MAX_DOCUMENT_BYTES:
        raise OverLimit(f"it is over the limit of {MAX_DOCUMENT_BYTES >> 20} MiB")
    if data.startswith(b"bplist00"):
        return Stored("plist", _plist(data))
    if b"\0" in data and not data.startswith(_UTF_16):
        return Stored("binary", Unread("it is binary, in no format that has a view"))
    text = decode_text(data)
    lines, opening = text.removesuffix("\n").split("\n") if text else [], text.lstrip()[:1]
    with suppress(Malformed):
        if opening in {"{", "["}:
            return Stored("json", _Bounded().plain(parse_json(data)), lines)
        if opening == "<":
            root = read_xml(data)
            if root["name"] == "plist":
                return Stored("plist", _plist(data), lines)
            return Stored("xml", Frame(root=root, truncated=False), lines)
    if (groups := _groups(lines)) is not None:
        return Stored("keyfile", Frame(groups=groups), lines)
    return Stored("text", Frame(lines=lines, line_count=len(lines), truncated=False), lines)


def _groups(lines: list[str]) -> dict[str, dict[str, str]] | None:
    """Read a key file, in which a repeated group goes on and a repeated key's last value wins."""
    groups: dict[str, dict[str, str]] = {}
    name = ""
    for line in map(str.strip, lines):
        key, equals, value = line.partition("=")
        if line.startswith("[") and line.endswith("]"):
            groups.setdefault(name := line[1:-1], {})
        elif not line or line.startswith(("#", ";")):
            continue
        elif equals and key:
            groups.setdefault(name, {})[key.rstrip()] = value.lstrip()
        else:
            return None
    return groups if any(groups) else None


def _plist(data: bytes) -> object:
    with parsing("a property list"):
        value = plistlib.loads(data)
    return _Bounded().plain(value)


class _Bounded:
    """Copies parsed data into JSON's types. A binary property list can share parts, or loop."""

    def __init__(self) -> None:
        self._values = 0
        self._characters = 0

    def plain(self, value: object, depth: int = 0) -> object:
        self._values += 1
        self._characters += len(value) if isinstance(value, str | bytes) else 0
        if depth > MAX_DEPTH:
            raise OverLimit(f"it is nested more than {MAX_DEPTH} deep")
        if self._values > _MAX_VALUES or self._characters > 4 * MAX_DOCUMENT_BYTES:
            raise OverLimit("it holds more than the limit allows")
        if isinstance(value, dict):
            return {str(self.plain(k)): self.plain(v, depth + 1) for k, v in value.items()}
        if isinstance(value, list):
            return [self.plain(member, depth + 1) for member in value]
        return scalar(value)


def scalar(value: object) -> object:
    """Spell a single value in a type that JSON has."""
    match value:
        case bytes():
            return base64.b64encode(value).decode()
        case datetime():
            return f"{value.isoformat()}Z"
        case plistlib.UID():
            return {"CF$UID": value.data}
        case float() if not math.isfinite(value):
            return str(value)
    return value
