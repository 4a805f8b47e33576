"""The formats that hold no other file: text, JSON, key files, XML and property lists."""

from __future__ import annotations

import base64
import math
import plistlib
import re
from contextlib import suppress
from datetime import datetime

from deskcheck import Malformed, limits
from deskcheck.reading import decode_text, parse_json, parse_plist
from deskcheck_file_checks.readers.markup import read_xml
from deskcheck_file_checks.readers.model import Frame, Stored, Unread

_UTF_16 = (b"\xff\xfe", b"\xfe\xff")
_PLIST = re.compile(
    r"\s*+(?:(?:<\?[^>]*>|<!DOCTYPE[^>\[]*>|<!--.*?-->)\s*+)*+<plist[\s>]", re.DOTALL
)


def read_document(data: bytes, room: limits.Budget) -> Stored:
    """Read bytes as the first format that they are well formed in, if they fit in `room`."""
    is_binary_plist = data.startswith(b"bplist00")
    if b"\0" in data and not (is_binary_plist or data.startswith(_UTF_16)):
        return Stored("binary", Unread("it is binary, in no format that has a view"))
    room.spend(len(data))
    if is_binary_plist:
        return Stored("plist", as_json(parse_plist(data)))
    text = decode_text(data)
    limits.VALUES.check(text.count("\n"), "it")
    lines, opening = text.removesuffix("\n").split("\n") if text else [], text.lstrip()[:1]
    with suppress(Malformed):
        if opening in {"{", "["}:
            return Stored("json", parse_json(data), lines)
        if _PLIST.match(text):  # which need not be strict XML
            return Stored("plist", as_json(parse_plist(data)), lines)
        if opening == "<":
            return Stored("xml", Frame(root=read_xml(data), truncated=False), lines)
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


def as_json(value: object) -> object:
    """Spell a property list's value, or a database's rows, in the types that JSON has."""
    match value:
        case dict():
            return {str(as_json(key)): as_json(each) for key, each in value.items()}
        case list() | tuple():
            return [as_json(each) for each in value]
        case bytes():
            return base64.b64encode(value).decode()
        case datetime():
            return f"{value.isoformat()}Z"
        case plistlib.UID():
            return {"CF$UID": value.data}
        case float() if not math.isfinite(value):
            return str(value)
    return value
