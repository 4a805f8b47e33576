"""VS Code's extensions, settings and stored state. Seen: VS Code 1.98 and code-server 4.114."""

from __future__ import annotations

from typing import TYPE_CHECKING

import msgspec
from msgspec import Struct

from deskcheck import Malformed, limits
from deskcheck.reading import Archive, decode_text, parse_json, parsing
from deskcheck_installers.apps.readers.comments import parse_commented_json

if TYPE_CHECKING:
    import sqlite3

_OFF = (False, "off", "onlySelectedExtensions")
_NOT_UPDATED = "FROM ItemTable WHERE key = 'extensions.donotAutoUpdate'"


class Package(Struct, frozen=True):
    """What an extension's `package.json` says that it is. Its id is in lower case."""

    id: str
    version: str


class Installed(Struct, frozen=True):
    """An entry of `extensions.json`.

    Attributes:
        package: Which extension.
        folder: The name of its folder, beside that file.
        source: `gallery` or `vsix`; empty in old versions.
        pinned: Whether it is held at this version, as every install from a VSIX is at first.
    """

    package: Package
    folder: str
    source: str
    pinned: bool


class Settings(Struct, frozen=True):
    """The part of `settings.json` that bears on updates."""

    auto_update: bool = True


class State(Struct, frozen=True):
    """The ids of the extensions whose Auto Update box was unticked."""

    not_updated: tuple[str, ...] = ()


class _Manifest(Struct):
    publisher: str
    name: str
    version: str


class _Identifier(Struct):
    id: str


class _Location(Struct):
    path: str


class _Metadata(Struct):
    source: str = ""
    pinned: bool | None = None


class _Entry(Struct, rename="camel"):
    identifier: _Identifier
    version: str
    location: _Location | str = ""
    relative_location: str = ""
    metadata: _Metadata | None = None


def read_package(data: bytes) -> Package:
    """Read an extension's `package.json`."""
    manifest = _manifest(data)
    return Package(f"{manifest.publisher}.{manifest.name}".lower(), manifest.version)


def excerpt_package(data: bytes) -> bytes:
    """Return `package.json` with only what `read_package` reads."""
    return msgspec.json.encode(_manifest(data))


def _manifest(data: bytes) -> _Manifest:
    with parsing("an extension's manifest"):
        return msgspec.convert(parse_json(data), _Manifest)


def read_vsix(data: bytes) -> Package:
    """Read a packed extension."""
    archive, manifest = Archive(data), "extension/package.json"
    limits.DOCUMENT_SIZE.check(archive.size(manifest), manifest)
    return read_package(archive.read(manifest))


def read_extensions(data: bytes) -> list[Installed]:
    """Read `extensions.json`."""
    return [_installed(entry) for entry in _entries(data)]


def excerpt_extensions(data: bytes) -> bytes:
    """Return `extensions.json` with only what `read_extensions` reads."""
    return msgspec.json.encode(_entries(data))


def _entries(data: bytes) -> list[_Entry]:
    with parsing("a list of extensions"):
        entries = msgspec.convert(parse_json(data), list[_Entry])
    limits.PARTS.of("extensions").check(len(entries), "the list")
    return entries


def _installed(entry: _Entry) -> Installed:
    path = entry.location if isinstance(entry.location, str) else entry.location.path
    metadata = entry.metadata or _Metadata()
    return Installed(
        Package(entry.identifier.id.lower(), entry.version),
        (entry.relative_location or path).rpartition("/")[2],
        metadata.source,
        bool(metadata.pinned),
    )


def read_settings(data: bytes) -> Settings:
    """Read `settings.json`, which may have comments and trailing commas, or nothing else."""
    limits.TEXT_SIZE.check(len(data), "the settings file")
    stored = parse_commented_json(decode_text(data))
    if not isinstance(stored, dict):
        raise Malformed("the settings are not an object")
    nested = stored.get("extensions")
    fallback = nested.get("autoUpdate", True) if isinstance(nested, dict) else True
    return Settings(stored.get("extensions.autoUpdate", fallback) not in _OFF)


def excerpt_settings(data: bytes) -> bytes:
    """Return `settings.json` with only what `read_settings` reads."""
    return msgspec.json.encode({"extensions.autoUpdate": read_settings(data).auto_update})


def read_state(database: sqlite3.Connection) -> State:
    """Read `state.vscdb`."""
    query = f"SELECT CAST(value AS BLOB) {_NOT_UPDATED}"
    if (row := database.execute(query).fetchone()) is None:
        return State()
    with parsing("a list of extension ids"):
        ids = msgspec.json.decode(row[0], type=list[str])
    return State(tuple(each.lower() for each in ids))


def excerpt_state(database: sqlite3.Connection) -> dict[str, str]:
    """Select the one row of `state.vscdb` that `read_state` reads."""
    read_state(database)
    return {"ItemTable": f"SELECT key, value {_NOT_UPDATED} LIMIT 1"}
