"""What the installer remembers: a package's receipt, and the history of installs."""

from __future__ import annotations

import posixpath
from collections.abc import Iterable
from datetime import UTC, datetime

from msgspec import Struct

from deskcheck import Malformed
from deskcheck.reading import parse_plist
from deskcheck_installers.macos.readers.bom import Entry
from deskcheck_installers.macos.readers.plists import (
    dictionaries,
    read_dictionary,
    text,
    texts,
    write_plist,
)


class Receipt(Struct, frozen=True):
    """An installed package. The paths in its bill of materials lie below `location`."""

    identifier: str
    version: str
    location: str

    def files(self, entries: Iterable[Entry]) -> list[str]:
        """Return the full paths of the files and links that the package put on the disk.

        Folders are shared with other software, and `._` entries only carry attributes.
        """
        return [
            posixpath.normpath(posixpath.join(self.location, entry.path))
            for entry in entries
            if entry.kind != "folder" and not posixpath.basename(entry.path).startswith("._")
        ]


class Install(Struct, frozen=True):
    """An entry of `InstallHistory.plist`, with the name of the process that installed it."""

    name: str
    version: str
    date: datetime | None
    process: str
    packages: tuple[str, ...]


def read_receipt(data: bytes) -> Receipt:
    """Read a receipt's `.plist`."""
    receipt = read_dictionary(data)
    if not (identifier := text(receipt.get("PackageIdentifier"))):
        raise Malformed("the property list names no package")
    location = "/" + text(receipt.get("InstallPrefixPath")).strip("/")
    return Receipt(identifier, text(receipt.get("PackageVersion")), location)


def read_history(data: bytes) -> list[Install]:
    """Read `/Library/Receipts/InstallHistory.plist`, oldest first."""
    if not isinstance(history := parse_plist(data), list):
        raise Malformed("the property list is not a list of installs")
    return [
        Install(
            name=text(row.get("displayName")),
            version=text(row.get("displayVersion")),
            date=day.replace(tzinfo=UTC) if isinstance(day := row.get("date"), datetime) else None,
            process=text(row.get("processName")),
            packages=texts(row.get("packageIdentifiers")),
        )
        for row in dictionaries(history)
    ]


def excerpt_history(name: str, data: bytes) -> bytes:
    """Return `InstallHistory.plist` with only the installs of one product."""
    return write_plist(
        [
            {
                "displayName": name,
                "displayVersion": install.version,
                "processName": install.process,
                "packageIdentifiers": install.packages,
                **({"date": install.date.replace(tzinfo=None)} if install.date else {}),
            }
            for install in read_history(data)
            if install.name == name
        ]
    )
