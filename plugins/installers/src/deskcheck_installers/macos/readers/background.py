"""launchd's jobs, and login items: the `.btm` stores, and what `sfltool dumpbtm` prints.

Seen in a store of version 2 (macOS 10.13 to 12) and one of version 4 (macOS 13).
"""

from __future__ import annotations

import plistlib
import re
from collections.abc import Iterable, Iterator
from functools import partial
from typing import Any
from urllib.parse import quote, unquote

from msgspec import Struct

from deskcheck import Malformed
from deskcheck.reading import decode_text, parsing
from deskcheck.text import quoted
from deskcheck_installers.macos.readers.plists import flag, read_fields, rows, text, write_plist

_ROW = re.compile(r"(-|[0-9]{1,9})\s+(-|-?[0-9]{1,9})\s+(\S.*)")
_OPEN_APP = re.compile(r"application\.(.+?)\.[0-9]+\.[0-9]+(?:\.[0-9A-F-]{36})?")

_ACTIVE = 0x1 | 0x2  # enabled, and allowed
_APP, _DEVELOPER = 0x2, 0x20
_KINDS = {_APP: "app", 0x4: "login item", 0x8: "agent", 0x10: "daemon"}
_BITS = re.compile(r"\((0x[0-9a-fA-F]{1,16}|[0-9]{1,18})\)$")


class Job(Struct, frozen=True):
    """An agent or a daemon. Its identity is its label, whatever its file is called."""

    label: str
    program: str
    arguments: tuple[str, ...]
    run_at_load: bool


class LoadedJob(Struct, frozen=True):
    """A row of `launchctl list`.

    Attributes:
        pid: None if it is loaded but not running.
        status: How it last ended. A negative number is a signal.
        app: The bundle identifier, where the job is an open app.
    """

    label: str
    pid: int | None
    status: int | None
    app: str | None


def read_job(data: bytes) -> Job:
    """Read a file from a `LaunchAgents` or `LaunchDaemons` folder."""
    job = read_fields(data)
    arguments = job.texts("ProgramArguments")
    program = job.text("Program") or next(iter(arguments), "")
    return Job(job.required("Label"), program, arguments, bool(flag(job.get("RunAtLoad"))))


def read_loaded_jobs(data: bytes) -> list[LoadedJob]:
    """Read what `launchctl list` prints."""
    lines = [line.strip() for line in decode_text(data).split("\n") if line.strip()]
    if not lines or lines[0].split() != ["PID", "Status", "Label"]:
        raise Malformed("it does not start with the heading of `launchctl list`")
    return [_loaded_job(line) for line in lines[1:]]


def _loaded_job(line: str) -> LoadedJob:
    if not (row := _ROW.fullmatch(line)):
        raise Malformed(f"{quoted(line)} is not a row of `launchctl list`")
    pid, status = (None if number == "-" else int(number) for number in (row[1], row[2]))
    app = _OPEN_APP.fullmatch(row[3])
    return LoadedJob(row[3], pid, status, app[1] if app else None)


class LoginItem(Struct, frozen=True):
    """Something that starts at login or runs in the background.

    Attributes:
        name: As System Settings lists it.
        kind: `app`, `login item`, `agent`, `daemon` or `other`.
        bundle: Its bundle identifier, if the record has one.
        path: Its app, or its job's file.
        active: Whether it is both enabled and allowed. A deleted app can leave a record.
    """

    name: str
    kind: str
    bundle: str
    path: str
    active: bool


def read_store(data: bytes) -> list[LoginItem]:
    """Read a `.btm` file of either layout."""
    objects = read_fields(data).get("$objects")
    if not isinstance(objects, list):
        raise Malformed("the property list is not a keyed archive")

    field = partial(_field, objects)
    items: list[LoginItem] = []
    for record in rows(objects):
        if "disposition" in record:
            kind, disposition = field(record, "type"), field(record, "disposition")
            name, bundle = text(field(record, "name")), text(field(record, "bundleIdentifier"))
            url = text(field(record, "url", "NS.relative"))
            if isinstance(kind, int) and isinstance(disposition, int):
                items += _item(kind, disposition, name, bundle, url)
        elif "loginItemType" in record:
            bookmark = field(record, "bookmark", "data")
            path = _bookmarked(field(bookmark, "NS.data") or bookmark)
            name = path.rpartition("/")[2].removesuffix(".app")
            items.append(LoginItem(name, _KINDS[_APP], "", path, active=True))
    return items


def read_dump(data: bytes) -> list[LoginItem]:
    """Read what `sfltool dumpbtm` prints, for all users."""
    dump = decode_text(data)
    if "Records for UID" not in dump:
        raise Malformed("it has no section of `sfltool dumpbtm`")
    items: list[LoginItem] = []
    # Under "Embedded Item Identifiers" a number is followed by text, and starts no item.
    for block in re.split(r"(?m)^[ \t]*#[0-9]+:[ \t]*$", dump)[1:]:
        pairs = (line.partition(":") for line in block.split("\n"))
        fields = {key.strip(): value.strip().removesuffix("(null)") for key, _, value in pairs}
        kind, disposition = (_bits(fields, key) for key in ("Type", "Disposition"))
        name, bundle, url = (fields.get(key, "") for key in ("Name", "Bundle Identifier", "URL"))
        items += _item(kind, disposition, name, bundle, url)
    return items


def write_store(paths: Iterable[str]) -> bytes:
    """Return a `.btm` file that says only that the apps at these paths are active."""
    fields = {"type": _APP, "disposition": _ACTIVE}
    records = [{**fields, "url": {"NS.relative": f"file://{quote(path)}"}} for path in paths]
    return write_plist({"$objects": ["$null", *records]})


def write_dump(paths: Iterable[str]) -> bytes:
    """Return the same as `sfltool dumpbtm` would print it."""
    fields = f"Type: ({_APP:#x})\nDisposition: ({_ACTIVE:#x})"
    items = (f"#{n}:\n{fields}\nURL: file://{quote(path)}\n" for n, path in enumerate(paths, 1))
    return f"Records for UID\n{''.join(items)}".encode()


def _field(objects: list[Any], value: Any, *keys: str) -> Any:
    """Follow keys from a record of a keyed archive, through its references to other objects."""
    for key in keys:
        value = value.get(key) if isinstance(value, dict) else None
        # An XML copy spells each reference as a dictionary.
        number = value.get("CF$UID") if isinstance(value, dict) else None
        number = value.data if isinstance(value, plistlib.UID) else number
        if isinstance(number, int):
            if not 0 <= number < len(objects):
                raise Malformed("the archive refers to an object that it lacks")
            value = objects[number] if number else None
    return value


def _item(kind: int, disposition: int, name: str, bundle: str, url: str) -> Iterator[LoginItem]:
    """Yield a record as an item, unless it is only the heading of a developer's items."""
    if not kind & _DEVELOPER:
        path = unquote(url.removeprefix("file://")) if url.startswith("file://") else url
        called = next((word for bit, word in _KINDS.items() if kind & bit), "other")
        active = disposition & _ACTIVE == _ACTIVE
        yield LoginItem(name, called, bundle, path.rstrip("/"), active)


def _bits(fields: dict[str, str], key: str) -> int:
    if not (match := _BITS.search(fields.get(key, ""))):
        raise Malformed(f"an item's {key} is missing, or ends in no number")
    return int(match[1], 16 if match[1].startswith("0x") else 10)


def _bookmarked(bookmark: object) -> str:
    from mac_alias import Bookmark, kBookmarkPath  # type: ignore[import-untyped]

    with parsing("a login item's bookmark"):
        return "/" + "/".join(Bookmark.from_bytes(bookmark)[kBookmarkPath])
