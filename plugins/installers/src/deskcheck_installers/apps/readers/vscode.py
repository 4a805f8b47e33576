"""VS Code's extensions, settings and stored state. Seen: VS Code 1.98 and code-server 4.114."""

from __future__ import annotations

from collections.abc import Mapping
from typing import TYPE_CHECKING, Any

import msgspec
from msgspec import Struct

from deskcheck import Malformed, limits
from deskcheck.reading import Archive, decode_text, parse_json, parsing
from deskcheck_installers.apps.readers.comments import parse_commented_json

if TYPE_CHECKING:
    import sqlite3

_OFF = (False, "off", "onlySelectedExtensions")
STATE_KEYS = _NOT_UPDATED, _DISABLED = (
    "extensions.donotAutoUpdate",
    "extensionsIdentifiers/disabled",
)


class Package(Struct, frozen=True):
    """An extension at a version. Its id is in lower case."""

    id: str
    version: str


class Installed(Struct, frozen=True):
    """An entry of `extensions.json`, beside which its `folder` lies.

    Its `source` is `gallery` or `vsix`, or in old versions empty. It is `pinned` if it is held at
    this version, as every install from a VSIX is at first.
    """

    package: Package
    folder: str
    source: str
    pinned: bool


class Settings(Struct, frozen=True):
    """The part of `settings.json` that bears on updates."""

    auto_update: bool = True


class State(Struct, frozen=True):
    """The ids of the extensions whose Auto Update box was unticked, and of those switched off."""

    not_updated: tuple[str, ...] = ()
    disabled: tuple[str, ...] = ()


class Manifest(Struct):
    """An extension's `package.json`. The keys of `contributes` are the kinds of thing it adds."""

    publisher: str
    name: str
    version: str
    contributes: dict[str, Any] | None = None

    @property
    def package(self) -> Package:
        """What it says that it is."""
        return Package(f"{self.publisher}.{self.name}".lower(), self.version)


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


def read_manifest(data: bytes) -> Manifest:
    """Read `package.json`."""
    with parsing("an extension's manifest"):
        return msgspec.convert(parse_json(data), Manifest)


def excerpt_manifest(data: bytes) -> bytes:
    """Return `package.json` with only what is read of it. It always says what it adds."""
    manifest = read_manifest(data)
    manifest.contributes = dict.fromkeys(manifest.contributes or ())
    return msgspec.json.encode(manifest)


def read_packed_manifest(vsix: bytes) -> Manifest:
    """Read the `package.json` of a packed extension."""
    return read_manifest(Archive(vsix).read("extension/package.json"))


def read_vsix(data: bytes) -> Package:
    """Read which extension is packed."""
    return read_packed_manifest(data).package


def read_extensions(data: bytes) -> list[Installed]:
    """Read `extensions.json`."""
    return [_installed(entry) for entry in _entries(data)]


def excerpt_extensions(data: bytes) -> bytes:
    """Return `extensions.json` with only what `read_extensions` reads."""
    return msgspec.json.encode(_entries(data))


def _entries(data: bytes) -> list[_Entry]:
    with parsing("a list of extensions"):
        return msgspec.convert(parse_json(data), list[_Entry])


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
    fallback = nested if isinstance(nested, dict) else {}
    # An editor that does not check for updates installs none.
    keys = ("autoUpdate", "autoCheckUpdates")
    return Settings(all(stored.get(f"extensions.{k}", fallback.get(k)) not in _OFF for k in keys))


def excerpt_settings(data: bytes) -> bytes:
    """Return `settings.json` with only what `read_settings` reads."""
    return msgspec.json.encode({"extensions.autoUpdate": read_settings(data).auto_update})


def read_state(database: sqlite3.Connection) -> State:
    """Read `state.vscdb`."""
    query = "SELECT key, CAST(value AS BLOB) FROM ItemTable WHERE key IN (?, ?) LIMIT 2"
    return _state(dict(database.execute(query, STATE_KEYS).fetchall()))


def read_browser_state(data: bytes) -> State:
    """Read the same items as code-server keeps them in a browser, given as one JSON object."""
    with parsing("code-server's stored state"):
        return _state(msgspec.convert(parse_json(data), dict[str, str]))


def _state(items: Mapping[str, str | bytes]) -> State:
    with parsing("a list of extension ids"):
        held = msgspec.json.decode(items.get(_NOT_UPDATED, "[]"), type=list[str])
        off = msgspec.json.decode(items.get(_DISABLED, "[]"), type=list[_Identifier])
    return State(tuple(each.lower() for each in held), tuple(each.id.lower() for each in off))


def excerpt_state(database: sqlite3.Connection) -> dict[str, str]:
    """Select the two rows of `state.vscdb` that `read_state` reads."""
    read_state(database)
    rows = f"key IN ('{_NOT_UPDATED}', '{_DISABLED}')"
    return {"ItemTable": f"SELECT key, value FROM ItemTable WHERE {rows} LIMIT 2"}
