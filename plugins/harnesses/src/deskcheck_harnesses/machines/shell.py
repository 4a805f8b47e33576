"""Reading what a guest's shell prints. A reply in another shape raises `ValueError`.

Scripts and replies are ASCII, so no carrier can damage them. Between two marks, a reply holds in
base64 whatever the script printed, a line feed, and its status.
"""

from __future__ import annotations

import base64
import re
import stat
from datetime import datetime
from fractions import Fraction

from deskcheck import FileInfo, Unavailable

OPENING, CLOSING = "<deskcheck>", "</deskcheck>"

NOTHING_THERE = 44
"""The status of a script that did not find its file, its program or the helper."""
TOO_SLOW = 45
"""The status of a script that had to end its program."""

READ_BYTES = 4 << 20
"""The most of a file that one reply holds."""

_NUMBERS = rb"([0-9a-fA-F]{1,8}) (\d{1,20}) (-?\d{1,20}(?:\.\d{1,9}|e-7)?)"
_NOT_A_NAME = re.compile(rb"[/\0]|\A\.{0,2}\Z")


def unframed(reply: str, guest: str) -> tuple[int, bytes]:
    """Return a script's status and output, whatever a login printed around them."""
    _, opened, rest = reply.rpartition(OPENING)
    body, closed, _ = rest.partition(CLOSING)
    try:
        output, _, status = base64.b64decode(body if opened and closed else "").rpartition(b"\n")
        return int(status), output
    except ValueError:
        raise Unavailable(
            f"{guest} gave no whole reply ({reply.strip()[-200:]!r}): check --os, and that it "
            "has sh and base64, or else PowerShell",
            retry=True,
        ) from None


def text(raw: bytes) -> str:
    """Decode a name, keeping any bytes that are not UTF-8."""
    return raw.decode(errors="surrogateescape")


def fields(reply: bytes) -> dict[str, str]:
    """Read the facts that were told."""
    pairs = (field.partition("=") for field in text(reply).split("\0"))
    return {name: value for name, _, value in pairs if value}


def absolute(told: str) -> str:
    """Read a path that starts at a root, and does not climb."""
    if not re.match(r"/|[A-Za-z]:[\\/]", told) or ".." in re.split(r"[\\/]", told):
        raise ValueError(told)
    return told


def moment(told: str) -> datetime:
    """Read seconds since 1970 and an offset. Some `date`s print no fraction."""
    if not (found := re.fullmatch(r"(\d{1,20}+(?:\.\d++|e-7)?)\S* (\S+)", told)):
        raise ValueError(told)
    return datetime.fromtimestamp(float(found[1]), datetime.strptime(found[2], "%z").tzinfo)


def info(reply: bytes) -> FileInfo:
    """Read the description of one path."""
    if not (found := re.match(_NUMBERS + rb"\n(.*)", reply, re.DOTALL)):
        raise ValueError(reply)
    return _described(found) or FileInfo("link", target=text(found[4]))


def listing(reply: bytes) -> dict[str, FileInfo | None]:
    """Read a folder's names, each with its description unless it is a link or has just gone."""
    listed, separator, lines = (b"\0" + reply).partition(b"\0\0")
    first, *names = listed.split(b"\0./")
    if first or not separator or any(map(_NOT_A_NAME.search, names)):
        raise ValueError(reply)
    described = {
        found[4]: _described(found) for found in re.finditer(_NUMBERS + rb" \./([^/]+)/\n", lines)
    }
    return {text(name): described.get(name) for name in names}


def attributes(reply: bytes) -> dict[str, bytes]:
    """Read names and values."""
    words = text(reply).split("\0")[:-1]
    return dict(zip(words[::2], map(bytes.fromhex, words[1::2]), strict=True))


def outcome(line: bytes) -> tuple[int, int, int]:
    """Read a program's status, and the sizes of its two outputs."""
    status, out, err = map(int, line.split())
    return status, out, err


def _described(found: re.Match[bytes]) -> FileInfo | None:
    mode, modified_ns = int(found[1], 16), int(Fraction(found[3].decode()) * 10**9)
    if stat.S_ISLNK(mode):
        return None
    if stat.S_ISDIR(mode):
        return FileInfo("folder", 0, modified_ns, stat.S_IMODE(mode))
    if stat.S_ISREG(mode):
        return FileInfo("file", int(found[2]), modified_ns, stat.S_IMODE(mode))
    return FileInfo("other")
