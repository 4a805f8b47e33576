"""Finding the file that a link names, by Obsidian's rules."""

from __future__ import annotations

import posixpath
import unicodedata
from collections import defaultdict
from collections.abc import Iterable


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
        self._by_name: dict[str, list[tuple[str, str]]] = defaultdict(list)
        # Between paths of one length the app follows its order of loading, which is not known.
        for path in sorted(paths, key=lambda each: (len(each), each)):
            key = folded(path)
            self._by_path.setdefault(key, path)
            self._by_name[key.rpartition("/")[2]].append((key, path))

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
            return candidates[0][1]
        folder = posixpath.dirname(folded(source))
        if wanted.startswith(("./", "../")):
            wanted = posixpath.normpath(posixpath.join("/", folder, wanted))
        exact = self._by_path.get(wanted.removeprefix("/"))
        if exact is not None or link.startswith("/"):
            return exact
        # Both tests are on plain text in the app too: `b/Note` finds `ab/Note.md`.
        ending = [each for each in candidates if each[0].endswith(wanted.removeprefix("/"))]
        near = [each for each in ending if each[0].startswith(folder)]
        return (near or ending)[0][1] if ending else None
