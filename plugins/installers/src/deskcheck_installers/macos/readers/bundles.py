"""App bundles: an `Info.plist`, `system_profiler`'s list of them, and what is in the Trash."""

from __future__ import annotations

import hashlib
import re
from pathlib import Path

from msgspec import Struct

from deskcheck import Malformed
from deskcheck.reading import parse_plist
from deskcheck_installers.macos.readers.plists import read_fields, rows, text_in

INFO = "Contents/Info.plist"


class Bundle(Struct, frozen=True):
    """What a bundle says of itself.

    Attributes:
        identifier: Its identity, which survives a move or a new name.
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


def read_bundle(data: bytes) -> Bundle:
    """Read an `Info.plist`."""
    info = read_fields(data)
    details = (f"CFBundle{key}" for key in ("Name", "ShortVersionString", "Version", "Executable"))
    return Bundle(info.required("CFBundleIdentifier"), *map(info.text, details))


def identifier_in(data: bytes) -> str | None:
    """Return the identifier in an `Info.plist`, unless that is broken."""
    return text_in("CFBundleIdentifier", data) or None


def read_applications(data: bytes) -> list[Application]:
    """Read what `system_profiler -xml SPApplicationsDataType` prints."""
    for report in rows(parse_plist(data)):
        if report.get("_dataType") == "SPApplicationsDataType":
            keys = ("_name", "path", "version", "obtained_from")
            return [Application(*map(row.text, keys)) for row in report.rows("_items")]
    raise Malformed("the property list is not a report on applications")


def version_key(version: str) -> tuple[int, ...]:
    """Order dotted versions by number, so that 1.2 equals 1.2.0 and comes before 1.10."""
    dotted = re.search(r"[0-9]{1,18}(?:\.[0-9]{1,18})*", version)
    numbers = [int(part) for part in dotted[0].split(".")] if dotted else []
    while numbers and numbers[-1] == 0:
        numbers.pop()
    return tuple(numbers)


class Trashed(Struct, frozen=True, omit_defaults=True):
    """Something in the Trash, with the `sha256` of a file or the `identifier` of an app."""

    name: str
    sha256: str | None = None
    identifier: str | None = None


def read_trash(folder: Path) -> list[Trashed]:
    """List a Trash folder, which has no index, by content. Links are not followed."""
    if not folder.is_dir():
        raise Malformed("it is not a folder")
    return [_trashed(entry) for entry in sorted(folder.iterdir()) if entry.name != ".DS_Store"]


def _trashed(entry: Path) -> Trashed:
    if entry.is_symlink():
        return Trashed(entry.name)
    if entry.is_file():
        with entry.open("rb") as file:
            return Trashed(entry.name, sha256=hashlib.file_digest(file, "sha256").hexdigest())
    if (info := entry / INFO).is_file():
        return Trashed(entry.name, identifier=identifier_in(info.read_bytes()))
    return Trashed(entry.name)
