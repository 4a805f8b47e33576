"""A whole vault: its notes, and where their links lead."""

from __future__ import annotations

import os
import unicodedata
from collections.abc import Callable, Iterator, Set
from pathlib import Path

from msgspec import Struct

from deskcheck import BadEvidence, UsageError, limits
from deskcheck_obsidian.readers import read_note
from deskcheck_obsidian.readers.model import Heading, Link, Note, heading_key
from deskcheck_obsidian.readers.names import Names, is_note

_CONTENTS = limits.RECORDS.of("lines, links and tags")


class Place(Struct, frozen=True):
    """Where a link leads. All spellings that lead to one place give equal values.

    Attributes:
        path: The file.
        anchor: A heading, as `heading_key` gives it; or a block's `^id`; or nothing.
        exists: Whether the file has that anchor.
    """

    path: str
    anchor: str = ""
    exists: bool = True

    def __str__(self) -> str:
        place = f"{self.path}#{self.anchor}" if self.anchor else self.path
        return place if self.exists else f"{place}, which is not in that note"


class Vault:
    """The index that Obsidian keeps of a folder. Paths are from its root, in NFC.

    Args:
        paths: The path of each regular file, as it is stored.
        read: Gives the note at such a path. What it raises as `BadEvidence` costs only that note.

    Attributes:
        files: Each file's path as stored, by its path here. Dot files and folders are left out.
        notes: The Markdown files among them.
        names: Resolves the paths of links.

    Raises:
        OverLimit: The notes together hold too much.
    """

    def __init__(self, paths: Set[str], read: Callable[[str], Note]) -> None:
        self.files: dict[str, str] = {}
        for stored in sorted(path for path in paths if "/." not in f"/{path}"):
            composed = unicodedata.normalize("NFC", stored)
            self.files[stored if composed in paths else composed] = stored
        self.names = Names(self.files)
        self.notes: dict[str, Note] = {}
        contents = limits.Budget(_CONTENTS, "the vault")
        for path in filter(is_note, self.files):
            self.notes[path] = note = _or_fault(read, self.files[path])
            lines = max(note.body.count("\n"), len(note.blocks))
            contents.spend(lines + len(note.links) + len(note.tags))

    def follow(self, link: Link, source: str) -> Place | None:
        """Return where a link in the note `source` leads, or None if it is unresolved."""
        path = self.names.resolve(link.path, source)
        return None if path is None else self.place(path, link.subpath)

    def place(self, path: str, subpath: str) -> Place:
        """Return the place that a subpath names in a file."""
        if not subpath.strip("#") or path not in self.notes:
            return Place(path, subpath.strip("#"))
        found = self.notes[path].locate(subpath)
        last = subpath.rstrip("#").rpartition("#")[2]
        anchor = heading_key(last) if isinstance(found, Heading) else subpath.lower()
        return Place(path, anchor, exists=found is not None)


def read_vault(folder: Path) -> Vault:
    """Index a folder on this disk. Symbolic links in it are not followed."""

    def read(path: str) -> Note:
        with (folder / path).open("rb") as file:
            return read_note(file.read(limits.TEXT_SIZE.most + 1))

    try:
        return Vault(set(_files(folder)), read)
    except OSError as error:
        raise UsageError(f"cannot read {error.filename}: {error.strerror}") from error


def _files(root: Path) -> Iterator[str]:
    pending, seen = [""], limits.Budget(limits.FILE_COUNT, "the vault")
    while pending:
        prefix = pending.pop()
        with os.scandir(root / prefix) as entries:
            for entry in entries:
                seen.spend()
                if entry.is_dir(follow_symlinks=False) and not entry.name.startswith("."):
                    pending.append(f"{prefix}{entry.name}/")
                elif entry.is_file(follow_symlinks=False):
                    yield prefix + entry.name


def _or_fault(read: Callable[[str], Note], path: str) -> Note:
    try:
        return read(path)
    except BadEvidence as error:
        return Note(fault=str(error))
