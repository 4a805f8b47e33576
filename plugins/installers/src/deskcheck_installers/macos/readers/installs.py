"""What installing leaves: receipts, bills of materials, the history, and settings for updates."""

from __future__ import annotations

import posixpath
from collections.abc import Iterable
from datetime import UTC, datetime

from msgspec import Struct

from deskcheck import Malformed, limits
from deskcheck.reading import parse_plist, parsing
from deskcheck_installers.macos.readers.plists import flag, read_fields, rows, write_plist


class Entry(Struct, frozen=True, omit_defaults=True):
    """A `file`, `folder`, `link` or `device` that a package installs. The root's path is `.`."""

    path: str
    kind: str
    mode: int
    size: int = 0
    target: str | None = None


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
    receipt = read_fields(data)
    location = "/" + receipt.text("InstallPrefixPath").strip("/")
    return Receipt(receipt.required("PackageIdentifier"), receipt.text("PackageVersion"), location)


def read_bom(data: bytes) -> list[Entry]:
    """Read a bill of materials, a receipt's `.bom`, in its own order."""
    from pyapplebom import parse_bom

    with parsing("a bill of materials"):
        bom = parse_bom(data, include_blocks=False, max_paths=limits.RECORDS.most)
    if bom["paths"] is None:
        raise Malformed(f"the bill of materials has no list of paths ({bom['parse_errors']})")
    return [
        Entry(
            path=row["path"].removeprefix("./"),
            kind=row["path_type"].replace("directory", "folder"),
            mode=row["file_mode"] & 0o7777,
            size=row["size"] if row["path_type"] == "file" else 0,
            target=row["link_name"],
        )
        for row in bom["paths"]
    ]


def read_history(data: bytes) -> list[Install]:
    """Read `/Library/Receipts/InstallHistory.plist`, oldest first."""
    if not isinstance(history := parse_plist(data), list):
        raise Malformed("the property list is not a list of installs")
    return [
        Install(
            name=row.text("displayName"),
            version=row.text("displayVersion"),
            date=day.replace(tzinfo=UTC) if isinstance(day := row.get("date"), datetime) else None,
            process=row.text("processName"),
            packages=row.texts("packageIdentifiers"),
        )
        for row in rows(history)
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


class SystemVersion(Struct, frozen=True):
    """What `SystemVersion.plist` says, such as `13.3.1` and `22E261`."""

    version: str
    build: str


class UpdateSettings(Struct, frozen=True):
    """The preferences `com.apple.commerce` or `com.apple.SoftwareUpdate`. None is never set.

    Attributes:
        app_store: The App Store's own switch for automatic updates.
        managed: The switch that a management profile sets for the same thing.
        pending: The system updates on offer.
    """

    app_store: bool | None
    managed: bool | None
    pending: tuple[str, ...]


def read_system_version(data: bytes) -> SystemVersion:
    """Read `/System/Library/CoreServices/SystemVersion.plist`."""
    record = read_fields(data)
    return SystemVersion(record.text("ProductVersion"), record.required("ProductBuildVersion"))


def read_update_settings(data: bytes) -> UpdateSettings:
    """Read either domain, from its file or as `defaults export` prints it."""
    settings = read_fields(data)
    return UpdateSettings(
        app_store=flag(settings.get("AutoUpdate")),
        managed=flag(settings.get("AutomaticallyInstallAppUpdates")),
        pending=tuple(offer.text("Identifier") for offer in settings.rows("RecommendedUpdates")),
    )


def excerpt_app_store(data: bytes) -> bytes:
    """Return `com.apple.commerce` with only its switch for automatic updates, and no account."""
    switch = read_update_settings(data).app_store
    return write_plist({} if switch is None else {"AutoUpdate": switch})
