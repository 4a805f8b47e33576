"""Copies of what a reset removes, under their own names."""

from __future__ import annotations

import os
import shutil
from collections.abc import Iterable
from contextlib import suppress
from itertools import count
from pathlib import Path

from deskcheck._machines import paths
from deskcheck._machines.base import FileInfo, Machine
from deskcheck._machines.disk import to_host
from deskcheck.writing import PRIVATE_FOLDER, is_draft, replacing

_LONGEST_PATH = 700
_LONGEST_NAME = 255


class SetAside:
    """An episode's `set-aside/`, with a new numbered folder for each path that is cleared."""

    def __init__(self, folder: Path) -> None:
        self._folder = folder
        self._unused = (new for n in count(1) if not (new := folder / str(n)).exists())

    def copies(self) -> list[Path]:
        """List them all, with those of a reset that was interrupted."""
        found = (path for path in self._folder.rglob("*") if path.is_file())
        return sorted(path for path in found if not is_draft(path.name))

    def take(self, machine: Machine, top: str, entries: Iterable[tuple[str, FileInfo]]) -> None:
        """Copy files at or below `top` as they lie. A link becomes a file that holds its target."""
        shelf, above = None, len(paths.split(top)[1]) - 1
        for path, info in entries:
            shelf = shelf or next(self._unused)
            *folders, name = map(_usable, paths.split(path)[1][above:])
            if info.kind == "link" and len(os.fsencode(f"{name}.link")) <= _LONGEST_NAME:
                name += ".link"
            self._make(shelf)
            copy = shelf.joinpath(*folders, name)
            if len(bytes(copy)) > _LONGEST_PATH or _is_taken(copy):
                copy = next(self._unused) / name
            self._make(copy.parent)
            with replacing(copy, private=True, durable=True) as file:
                if info.target is not None:
                    file.write(info.target.encode(errors="surrogateescape"))
                    continue
                with machine.open(path) as stream:
                    shutil.copyfileobj(stream, file)
            with suppress(OSError, OverflowError):
                os.utime(copy, ns=(info.modified_ns, info.modified_ns))

    def _make(self, folder: Path) -> None:
        if not folder.is_dir():
            if folder != self._folder:
                self._make(folder.parent)
            folder.mkdir(PRIVATE_FOLDER)


def _usable(name: str) -> str:
    """Replace what Windows forbids in a name, or would take for a way out of the folder."""
    forbidden = dict.fromkeys(b'\\:*?"<>|', "_") if os.name == "nt" else {}
    return to_host(name).translate(forbidden)


def _is_taken(copy: Path) -> bool:
    """Whether another copy is in the way, as on a disk that ignores case."""
    try:
        copy.lstat()
    except OSError as error:
        return isinstance(error, NotADirectoryError)
    return True
