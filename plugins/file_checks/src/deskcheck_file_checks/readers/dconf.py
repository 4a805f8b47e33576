"""GNOME's settings: a user's dconf database, and the defaults of the installed schemas."""

from __future__ import annotations

from collections.abc import Iterable, Iterator
from typing import Any

from deskcheck import limits
from deskcheck.reading import parsing
from deskcheck_file_checks.readers.documents import as_json
from deskcheck_file_checks.readers.gvariant import items, variant

DATABASE = "~/.config/dconf/user"
SCHEMAS = "/usr/share/glib-2.0/schemas/gschemas.compiled"


def read_dconf(data: bytes) -> dict[str, Any]:
    """Return the settings as nested objects, so that a key's path is its pointer."""
    limits.DOCUMENT_SIZE.check(len(data), "the dconf database")
    with parsing("a dconf database"):
        return nested((key, variant(data[span])) for key, kind, span in items(data) if kind == "v")


def read_defaults(data: bytes) -> dict[str, Any]:
    """Return the default of each key of compiled schemas, by the key's path."""
    with parsing("compiled schemas"):
        return {key: as_json(value) for key, value in _defaults(data)}


def _defaults(data: bytes) -> Iterator[tuple[str, Any]]:
    for table in (span for _, kind, span in items(data) if kind == "H"):
        keys = {key: data[span] for key, kind, span in items(data, table) if kind == "v"}
        if ".path" in keys:  # without one, each app says where it keeps these keys
            path = variant(keys[".path"])
            own = (key for key in keys if not key.startswith("."))
            yield from ((path + key, variant(keys[key])[0]) for key in own)


def nested(settings: Iterable[tuple[str, Any]]) -> dict[str, Any]:
    """Return keys and their values as nested objects."""
    root: dict[str, Any] = {}
    # The deepest go first, so that a folder is there before any key that has its name.
    for path, value in sorted(settings, key=lambda pair: (-pair[0].count("/"), pair[0])):
        *folders, key = path.removeprefix("/").split("/")
        limits.NESTING.check(len(folders), "a key")
        place = root
        for folder in folders:
            place = place.setdefault(folder, {})
        if key in place:
            place, key = place[key], ""
        place[key] = as_json(value)
    return root
