"""Looking up the files that one plugin recorded, as the machine's system would match them."""

from __future__ import annotations

from collections.abc import Iterator
from functools import cached_property

from deskcheck._episodes.manifest import Evidence, FileRecord, TreeRecord
from deskcheck._machines import paths
from deskcheck._machines.base import FileInfo
from deskcheck._machines.paths import System


class FileIndex:
    """Tells a path that was absent from one that was never looked at. Paths are canonical."""

    def __init__(self, evidence: Evidence, os: System) -> None:
        self.evidence = evidence
        self._os = os

    def knows(self, path: str) -> bool:
        """Whether a path was recorded, or lay in the way of a search."""
        return self._fold(path) in self._folded or bool(self._covering(path))

    def file(self, path: str) -> FileRecord:
        """Return what was at a path that it knows."""
        if file := self.evidence.files.get(path) or self._folded.get(self._fold(path)):
            return file
        self._require_whole(self._covering(path), path)
        return FileRecord()

    def searches(self, folder: str) -> list[TreeRecord]:
        """Return the searches that went into a folder."""
        starting = [t for t in self.evidence.trees if self._fold(t.folder) == self._fold(folder)]
        return starting + [tree for tree, below in self._above(folder) if tree.enters(below)]

    def entries(self, folder: str) -> dict[str, FileInfo]:
        """Return all that was recorded below a searched folder, in sorted order."""
        self._require_whole(self.searches(folder), folder)
        found, top = {}, self._fold(folder)
        for path, key, file in self._sorted:
            if paths.below(key, top) is None:
                continue
            if file.gap and (file.info is None or file.info.kind == "folder"):
                raise file.gap.error()
            if file.info is not None:
                found[path] = file.info
        return found

    def _covering(self, path: str) -> list[TreeRecord]:
        return [tree for tree, below in self._above(path) if tree.covers(below)]

    def _above(self, path: str) -> Iterator[tuple[TreeRecord, str]]:
        """Yield each search that began above a path, with the path relative to it."""
        for tree in self.evidence.trees:
            if (below := paths.below(self._fold(path), self._fold(tree.folder))) is not None:
                yield tree, below

    def _require_whole(self, searches: list[TreeRecord], path: str) -> None:
        """Raise what kept the searches from seeing all there was at `path`."""
        if all(search.gap for search in searches) and (gap := searches[0].gap):
            raise gap.error()
        for folder in (*paths.parents(path), path):
            if (record := self._folded.get(self._fold(folder))) and record.gap:
                raise record.gap.error()

    def _fold(self, path: str) -> str:
        return paths.fold(path, self._os)

    @cached_property
    def _sorted(self) -> list[tuple[str, str, FileRecord]]:
        files = sorted(self.evidence.files.items())
        return [(path, self._fold(path), file) for path, file in files]

    @cached_property
    def _folded(self) -> dict[str, FileRecord]:
        return {key: file for _, key, file in self._sorted}
