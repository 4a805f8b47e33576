"""App bundles: a bundle's `Info.plist`, and `system_profiler`'s list of them all."""

from __future__ import annotations

import re

from msgspec import Struct

from deskcheck import Malformed
from deskcheck.reading import parse_plist
from deskcheck_installers.macos.readers.plists import dictionaries, read_dictionary, text

INFO = "Contents/Info.plist"


class Bundle(Struct, frozen=True):
    """What a bundle says of itself.

    Attributes:
        identifier: Its identity, which survives a move or a new name.
        name: Its short name.
        version: The version that people see, `CFBundleShortVersionString`.
        build: `CFBundleVersion`, which is often another number altogether.
        executable: The name of its program in `Contents/MacOS`.
    """

    identifier: str
    name: str
    version: str
    build: str
    executable: str


class Application(Struct, frozen=True):
    """A row of `system_profiler -xml SPApplicationsDataType`."""

    name: str
    path: str
    version: str
    obtained_from: str


def info_plist(app: str) -> str:
    """Return the path of a bundle's `Info.plist`."""
    return f"{app}/{INFO}"


def read_bundle(data: bytes) -> Bundle:
    """Read an `Info.plist`."""
    info = read_dictionary(data)
    if not (identifier := text(info.get("CFBundleIdentifier"))):
        raise Malformed("the property list names no bundle identifier")
    keys = ("Name", "ShortVersionString", "Version", "Executable")
    return Bundle(identifier, *(text(info.get(f"CFBundle{key}")) for key in keys))


def identifier_in(data: bytes) -> str | None:
    """Return the identifier in an `Info.plist` that may be anybody's, and so may be broken."""
    try:
        return read_bundle(data).identifier
    except Malformed:
        return None


def read_applications(data: bytes) -> list[Application]:
    """Read what `system_profiler -xml SPApplicationsDataType` prints."""
    for report in dictionaries(parse_plist(data)):
        if report.get("_dataType") == "SPApplicationsDataType":
            keys = ("_name", "path", "version", "obtained_from")
            rows = dictionaries(report.get("_items"))
            return [Application(*(text(row.get(key)) for key in keys)) for row in rows]
    raise Malformed("the property list is not a report on applications")


def version_key(version: str) -> tuple[int, ...]:
    """Order dotted versions by number, so that 1.2 equals 1.2.0 and comes before 1.10."""
    dotted = re.search(r"[0-9]{1,18}(?:\.[0-9]{1,18})*", version)
    numbers = [int(part) for part in dotted[0].split(".")] if dotted else []
    while numbers and numbers[-1] == 0:
        numbers.pop()
    return tuple(numbers)
