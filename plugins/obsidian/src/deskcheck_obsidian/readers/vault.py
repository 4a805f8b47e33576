"""A whole vault: its notes, and where their links lead by Obsidian's rules."""

from __future__ import annotations

import os
import posixpath
import unicodedata
from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator, Set
from pathlib import Path

from msgspec import Struct

from deskcheck import BadEvidence, UsageError, ViewedFile
from deskcheck_obsidian.readers import read_note
from deskcheck_obsidian.readers.model import Heading, Link, Note, heading_key


def title(path: str) -> str:
    """Return a note's name, without its folder and `.md`."""
    name = path.rpartition("/")[2]
    return name[:-3] if is_note(name) else name


def is_note(path: str) -> bool:
    """Whether a file is one that Obsidian reads as Markdown."""
    return path.lower().endswith(".md")


def composed(text: str) -> str:
    """Return text with its accents composed, which a Mac may store apart from their letters."""
    return unicodedata.normalize("NFC", text)


def folded(name: str) -> str:
    """Return what is equal for names that Obsidian takes for the same."""
    return composed(name).replace("\xa0", " ").lower()


def alphabetical(name: str) -> str:
    """Return a key that sorts names without regard to case or accents."""
    parts = unicodedata.normalize("NFD", name.casefold())
    return "".join(part for part in parts if not unicodedata.combining(part))


class Names:
    """The paths of a vault's files, from its root, indexed for resolving links."""

    def __init__(self, paths: Iterable[str]) -> None:
        self._by_path: dict[str, str] = {}
        self._by_name: dict[str, list[str]] = defaultdict(list)
        # Between paths of one length the app follows its order of loading, which is not known.
        for path in sorted(paths, key=lambda each: (len(each), each)):
            key = folded(path)
            self._by_path.setdefault(key, path)
            self._by_name[key.rpartition("/")[2]].append(path)

    def find(self, path: str) -> str | None:
        """Return the file at a path from the root, in whatever case it is written."""
        return self._by_path.get(folded(path))

    def resolve(self, link: str, source: str) -> str | None:
        """Return the file that the path of a link in `source` leads to, or None."""
        if not link:
            return source
        wanted = folded(link)
        name = wanted.rpartition("/")[2]
        if "." not in name or name not in self._by_name:
            wanted, name = f"{wanted}.md", f"{name}.md"
        candidates = self._by_name.get(name, [])
        if wanted == name and len(candidates) == 1:
            return candidates[0]
        folder = posixpath.dirname(folded(source))
        if wanted.startswith(("./", "../")):
            wanted = posixpath.normpath(posixpath.join("/", folder, wanted))
        exact = self._by_path.get(wanted.removeprefix("/"))
        if exact is not None or link.startswith("/"):
            return exact
        # Both tests are on plain text in the app too: `b/Note` finds `ab/Note.md`.
        ending = [each for each in candidates if folded(each).endswith(wanted.removeprefix("/"))]
        near = [each for each in ending if folded(each).startswith(folder)]
        return (near or ending)[0] if ending else None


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
    """

    def __init__(self, paths: Set[str], read: Callable[[str], Note]) -> None:
        self.files: dict[str, str] = {}
        for stored in sorted(path for path in paths if "/." not in f"/{path}"):
            self.files[stored if composed(stored) in paths else composed(stored)] = stored
        self.names = Names(self.files)
        self.notes: dict[str, Note] = {}
        for path in filter(is_note, self.files):
            try:
                self.notes[path] = read(self.files[path])
            except BadEvidence as error:
                self.notes[path] = Note(fault=str(error))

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
    try:
        return Vault(set(_files(folder)), lambda path: read_note(ViewedFile(folder / path).data))
    except OSError as error:
        raise UsageError(f"cannot read {error.filename}: {error.strerror}") from error


def _files(folder: Path) -> Iterator[str]:
    for entry in list(os.scandir(folder)):
        if entry.is_dir(follow_symlinks=False) and not entry.name.startswith("."):
            yield from (f"{entry.name}/{path}" for path in _files(folder / entry.name))
        elif entry.is_file(follow_symlinks=False):
            yield entry.name
