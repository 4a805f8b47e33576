"""The extensions in a Chrome or Chromium profile. Seen: Chrome 38 and Chromium 156.

They are in `Preferences` on Linux, and in `Secure Preferences` where Chrome guards them.
Pins are in `Preferences` everywhere.
"""

from __future__ import annotations

import json
from collections.abc import Collection
from contextlib import suppress
from typing import Any

import msgspec
from msgspec import Struct

from deskcheck.reading import parse_json, parsing

_ORIGINS = {1: "store", 4: "unpacked", 5: "built in", 8: "command line", 10: "built in"}


class Extension(Struct, frozen=True):
    """One extension. Its `path` is in full if it is unpacked, and otherwise below the profile.

    Its `origin` is `unpacked` from the extensions page, `command line`, `store`, `built in` or
    `other`.
    """

    path: str
    origin: str
    enabled: bool
    incognito: bool


class Preferences(Struct, frozen=True):
    """Extensions by id, and the ids that are pinned to the toolbar."""

    extensions: dict[str, Extension] = {}
    pinned: tuple[str, ...] = ()

    def __or__(self, other: Preferences) -> Preferences:
        return Preferences(self.extensions | other.extensions, self.pinned + other.pinned)


class _Entry(Struct):
    path: str = ""
    location: int = 0
    state: int = 1  # gone since Chrome 136
    disable_reasons: int | list[int] = 0
    incognito: bool = False


class _Section(Struct):
    settings: dict[str, Any] = {}
    pinned_extensions: tuple[str, ...] = ()


class _File(Struct):
    extensions: _Section = msgspec.field(default_factory=_Section)


def read_preferences(data: bytes) -> Preferences:
    """Read `Preferences` or `Secure Preferences`."""
    section, extensions = _section(data), {}
    for key, entry in section.settings.items():
        if entry.path:
            origin = _ORIGINS.get(entry.location, "other")
            enabled = entry.state == 1 and not entry.disable_reasons
            extensions[key] = Extension(entry.path, origin, enabled, entry.incognito)
    return Preferences(extensions, section.pinned_extensions)


def excerpt_preferences(data: bytes) -> bytes:
    """Return either file with only what `read_preferences` reads."""
    return msgspec.json.encode(_File(_section(data)))


def without_extensions(data: bytes, ids: Collection[str]) -> bytes:
    """Return either file without some extensions: their entries, pins and checksums."""
    whole = parse_json(data)
    sections = [_at(whole, "extensions"), _at(whole, "protection", "macs", "extensions")]
    for section in sections:
        for name in ("settings", "settings_encrypted_hash"):
            for key in ids:
                _at(section, name).pop(key, None)
    if pins := sections[0].get("pinned_extensions"):
        pins[:] = [key for key in pins if key not in ids]
    return json.dumps(whole, separators=(",", ":")).encode()


def _at(value: Any, *keys: str) -> dict[str, Any]:
    """Return the object below some keys, or an empty one."""
    for key in keys:
        value = value.get(key) if isinstance(value, dict) else None
    return value if isinstance(value, dict) else {}


def _section(data: bytes) -> _Section:
    """Return the section on extensions, with an `_Entry` for each."""
    with parsing("Chrome's preferences"):
        section = msgspec.convert(parse_json(data), _File).extensions
    entries = {}
    for key, stored in section.settings.items():
        with suppress(msgspec.ValidationError):  # Chrome too passes over one bad entry
            entries[key] = msgspec.convert(stored, _Entry)
    return _Section(entries, section.pinned_extensions)
