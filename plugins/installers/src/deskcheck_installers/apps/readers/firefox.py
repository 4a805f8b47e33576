"""A Firefox installation, its update history, a profile's bookmarks, and an update package."""

from __future__ import annotations

import re
import struct
from typing import TYPE_CHECKING

from msgspec import Struct

from deskcheck import Malformed, limits
from deskcheck.reading import decode_text, parse_xml, parsing
from deskcheck_installers.apps.readers.comments import uncommented

if TYPE_CHECKING:
    import sqlite3

_CHANNEL = re.compile(
    r"""(?m)(?:^|;)[ \t]*pref\(\s*["']app\.update\.channel["']\s*,\s*["']([^"'\n]*)"""
)
_BOOKMARKS = (
    "FROM moz_bookmarks AS mark JOIN moz_places AS place ON place.id = mark.fk"
    " WHERE mark.type = 1 AND url NOT LIKE 'place:%'"
)
_PRODUCT_BLOCK = 1


class Build(Struct, frozen=True):
    """What `application.ini` or `platform.ini` says. `branch` ends the source's address."""

    version: str
    build_id: str
    branch: str


class Update(Struct, frozen=True):
    """An entry of the update history. `state` is `succeeded` once Firefox has restarted."""

    version: str
    previous_version: str
    channel: str
    state: str
    installed: str


class Package(Struct, frozen=True):
    """What a MAR file says that it updates to."""

    channel: str
    version: str


def read_build(data: bytes) -> Build:
    """Read `application.ini` or `platform.ini`."""
    limits.TEXT_SIZE.check(len(data), "the INI file")
    sections: dict[str, dict[str, str]] = {}
    fields: dict[str, str] = {}
    for line in decode_text(data).splitlines():
        name, _, value = (part.strip() for part in line.partition("="))
        if name.startswith("["):
            fields = sections.setdefault(name, {})
        else:
            fields[name] = value
    for section, key in (("[App]", "Version"), ("[Build]", "Milestone")):
        if key in (fields := sections.get(section, {})):
            branch = fields.get("SourceRepository", "").rpartition("/")[2]
            return Build(fields[key], fields.get("BuildID", ""), branch)
    raise Malformed("it gives no version")


def read_channel(data: bytes) -> str:
    """Read `channel-prefs.js`."""
    limits.TEXT_SIZE.check(len(data), "the channel's file")
    if not (channels := _CHANNEL.findall(uncommented(decode_text(data)))):
        raise Malformed("it names no update channel")
    return str(channels[-1])


def read_updates(data: bytes) -> list[Update]:
    """Read `updates.xml` or `active-update.xml`. The newest comes first."""
    return [
        Update(
            update.get("appVersion", ""),
            update.get("previousAppVersion", ""),
            update.get("channel", ""),
            next((p.get("state", "") for p in update.iterfind("{*}patch[@selected='true']")), ""),
            update.get("installDate", ""),
        )
        for update in parse_xml(data).iterfind("{*}update")
    ]


def read_bookmarks(database: sqlite3.Connection) -> list[str]:
    """Read `places.sqlite`, and return each bookmarked address once, without saved searches."""
    rows = database.execute(f"SELECT CAST(ifnull(url, '') AS BLOB) {_BOOKMARKS}")
    return sorted({url.decode(errors="replace") for (url,) in rows})


def excerpt_places(_: sqlite3.Connection) -> dict[str, str]:
    """Select the bookmarked addresses from `places.sqlite`, and no title or visit."""
    return {
        "moz_bookmarks": f"SELECT 1 AS type, place.id AS fk {_BOOKMARKS}",
        "moz_places": f"SELECT DISTINCT place.id AS id, url {_BOOKMARKS}",
    }


def read_exported_bookmarks(data: bytes) -> list[str]:
    """Read `bookmarks.html`, and return its addresses."""
    limits.DOCUMENT_SIZE.check(len(data), "the list of bookmarks")
    return re.findall(r'HREF="([^"]*)"', decode_text(data))


def read_package(head: bytes) -> Package:
    """Read the start of a MAR file: signatures, then the product's block."""
    if not head.startswith(b"MAR1"):
        raise Malformed("it is not a Mozilla update package")
    with parsing("a Mozilla update package"):
        (signatures,), offset = struct.unpack_from(">I", head, 16), 20
        for _ in range(signatures):
            offset += 8 + struct.unpack_from(">II", head, offset)[1]
        sections, size, kind = struct.unpack_from(">III", head, offset)
        channel, version, *_ = head[offset + 12 : offset + 4 + size].decode().split("\0")
    if not sections or kind != _PRODUCT_BLOCK or not re.fullmatch(r"\d[\w.]*", version):
        raise Malformed("the update package does not say what version it is")
    return Package(channel, version)
