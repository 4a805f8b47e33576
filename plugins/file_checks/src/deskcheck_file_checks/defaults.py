"""GNOME stores only the settings that were touched. The others are read as their defaults."""

from __future__ import annotations

from collections.abc import Iterator, Mapping
from functools import cache
from typing import Any

from deskcheck_file_checks.readers.dconf import DATABASE, nested
from deskcheck_file_checks.readers.model import Stored
from deskcheck_file_checks.subject import Files, Subject

Defaults = Mapping[str, Any]
"""Each key's default, by the key's path."""


def with_defaults(files: Files, defaults: Defaults) -> Files:
    """Return a state whose dconf database, even if it is missing, has each of some keys."""

    @cache
    def file(path: str, view: str | None) -> Subject:
        stored = files(path, view)
        if path != DATABASE or view or not defaults or stored.kind not in {None, "file"}:
            return stored

        def read() -> Stored:
            if stored.content and stored.content.format != "dconf":
                return stored.content
            own = dict(keys_in(stored.content.view, defaults)) if stored.content else {}
            return Stored("dconf", nested({**defaults, **own}.items()))

        return Subject(path, "file", read, lambda: b"")

    return file


def keys_in(settings: Any, known: Defaults, path: str = "") -> Iterator[tuple[str, Any]]:
    """Yield each key's path and value. An object is a folder, unless its key is `known`."""
    if isinstance(settings, dict) and path not in known:
        for name, each in settings.items():
            yield from keys_in(each, known, f"{path}/{name}".removesuffix("/"))
    else:
        yield path, settings
