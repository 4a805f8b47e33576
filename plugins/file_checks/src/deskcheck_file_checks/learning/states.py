"""States of a home folder, as they lie on the author's disk."""

from __future__ import annotations

from collections.abc import Iterator
from contextlib import suppress
from functools import partial
from hashlib import sha256
from pathlib import Path

import deskcheck
from deskcheck import BadEvidence, Malformed, Registry, UsageError, ViewedFile, limits
from deskcheck_file_checks.defaults import Defaults, with_defaults
from deskcheck_file_checks.readers import COMPANIONS, read_path
from deskcheck_file_checks.readers.model import Stored
from deskcheck_file_checks.subject import Subject
from deskcheck_file_checks.tasks.states import KEEPER


class State:
    """Files and folders by their machine paths. It is a `Files`, and reads each file once."""

    def __init__(
        self,
        entries: dict[str, Path],
        registry: Registry,
        name: str = "",
        defaults: Defaults | None = None,
    ) -> None:
        self.entries, self.name = entries, name
        self._registry, self._defaults = registry, defaults or {}
        self._files = with_defaults(self._file, self._defaults)

    def __reduce__(self) -> tuple[object, ...]:
        """Have a worker read the files anew."""
        return State, (self.entries, self._registry, self.name, self._defaults)

    def __call__(self, path: str, view: str | None) -> Subject:
        """Return a file, as a view reads it or as it is stored."""
        return self._files(path, view)

    def identity(self, path: str) -> object:
        """Return what is equal for entries that are the same, with a database's other files."""
        if (place := self.entries.get(path)) is None or _kind(place) != "file":
            return place and (place.readlink() if place.is_symlink() else _kind(place))
        parts = (place.with_name(place.name + ending) for ending in ("", *COMPANIONS))
        return [part.is_file() and sha256(_data(part)).digest() for part in parts]

    def view_of(self, path: str) -> str | None:
        """Return the view with the best typed model of a file. A plain text is best as lines."""
        if (stored := self(path, None).content) is None or stored.format in {"text", "dconf"}:
            return None
        file, offers = ViewedFile(self.entries[path]), self._registry.views
        own = [view for _, view in offers if view.name in {"svg", "gnumeric", "pixels"}]
        for view in (*own, *(view for _, view in offers if not view.generic)):
            with suppress(BadEvidence):
                if view.accepts and view.accepts(file) and self(path, view.name).content:
                    return view.name
        return None

    def _file(self, path: str, view: str | None) -> Subject:
        if (place := self.entries.get(path)) is None:
            return Subject.missing(path)
        return Subject(
            path, _kind(place), partial(self._content, place, view), lambda: _data(place)
        )

    def _content(self, place: Path, view: str | None) -> Stored:
        if _kind(place) != "file":
            raise Malformed("it is a link, a pipe or a device")
        if view is None:
            return read_path(ViewedFile(place))
        try:
            return Stored("model", deskcheck.view(place, kind=view, registry=self._registry))
        except UsageError as error:
            raise Malformed(str(error)) from error


def entries_of(folder: Path, prefix: str = "~/") -> Iterator[tuple[str, Path]]:
    """Yield all that is below a folder that stands for the home folder. No link is followed."""
    limits.NESTING.check(prefix.count("/"), str(folder))
    for path in sorted(folder.iterdir()):
        if path.name != KEEPER:
            yield prefix + path.name, path
        if _kind(path) == "folder":
            yield from entries_of(path, f"{prefix}{path.name}/")


def _kind(place: Path) -> str:
    if place.is_symlink():
        return "link"
    return "file" if place.is_file() else "folder" if place.is_dir() else "other"


def _data(place: Path) -> bytes:
    return ViewedFile(place).data
