"""Reading the evidence of one phase."""

from __future__ import annotations

from collections.abc import Callable, Hashable
from datetime import datetime
from typing import TYPE_CHECKING, Any, BinaryIO, TypeVar

import msgspec

from deskcheck._episodes.blobs import Digest
from deskcheck._episodes.file_index import FileIndex
from deskcheck._episodes.manifest import Evidence, FileRecord, Record
from deskcheck._episodes.run import Run
from deskcheck._errors import Absent, BadEvidence, GraderError, Malformed
from deskcheck._machines import paths
from deskcheck._machines.base import Completed, Facts, FileInfo
from deskcheck._machines.ui import UiNode
from deskcheck._sqlite import SQLITE_SUFFIXES, query_sqlite
from deskcheck.limits import NESTING, capped

if TYPE_CHECKING:
    import sqlite3

T = TypeVar("T")

Cache = dict[Hashable, Any]

_ASKED = object()


def asked_about(cache: Cache) -> frozenset[str]:
    """Return the folded paths that the snapshots which share a cache have read or listed."""
    return frozenset(cache.get(_ASKED, ()))


class Snapshot:
    """A machine's state as it was collected.

    A file that is missing, malformed or over a limit raises `BadEvidence`, which fails the
    criterion that asked. At the start it is no fault of the agent's, so there it raises
    `GraderError`. What could not be collected raises `Unavailable`.

    Paths match as on the machine's system, and in any Unicode normal form. Each plugin reads what
    it recorded itself, and another's evidence only when it asks for something that it did not.
    Whatever parses a file runs under `limits.capped`, during collection too.
    """

    def __init__(
        self,
        run: Run,
        record: Record,
        cache: Cache,
        *,
        plugin: str | None = None,
        is_start: bool = False,
    ) -> None:
        """Show a record to a plugin, by default the task's own."""
        own = [record.others[plugin], record] if plugin in record.others else [record]
        rest = [each for name, each in record.others.items() if name != plugin]
        self._os = run.manifest.os
        self._own = [FileIndex(each, self._os) for each in own]
        self._all = self._own + [FileIndex(each, self._os) for each in rest]
        self._record = record
        self._blobs = run.episode.evidence
        self._cache = cache
        self._is_start = is_start
        self._listings: dict[str, dict[str, FileInfo]] = {}
        self._asked: set[str] = cache.setdefault(_ASKED, set())

    @property
    def facts(self) -> Facts:
        """The machine when collecting began. Its clock then is `facts.now`."""
        return self._record.facts

    @property
    def finished(self) -> datetime:
        """The machine's clock when collecting ended."""
        return self._record.finished

    def info(self, path: str) -> FileInfo | None:
        """Describe what was at a path, or return None if nothing was."""
        with self._reading(path):
            file = self._file(path)
            if file.info is None and file.gap:
                raise file.gap.error()
            return file.info

    def collected(self, path: str) -> bool:
        """Whether this episode looked at a path at all. If not, asking of it is an error."""
        return any(index.knows(paths.canonical(path)) for index in self._own)

    def exists(self, path: str) -> bool:
        """Whether anything was at a path."""
        return self.info(path) is not None

    def digest(self, path: str) -> str | None:
        """Return the SHA-256 of a file's content, or None if none was recorded there."""
        if not self.exists(path):
            return None
        file = self._file(path)
        if file.content is None and file.gap and file.gap.kind == "unavailable":
            raise file.gap.error()
        return file.content

    def data(self, path: str) -> bytes:
        """Return a file's bytes."""
        with self._reading(path):
            return self._blobs.get(self._content(path))

    def read(self, path: str, parse: Callable[[bytes], T]) -> T:
        """Return a file as `parse` reads it. Results are shared: do not change them."""
        with self._reading(path):
            return self._parsed(self._content(path), parse)

    def sqlite(self, path: str, query: Callable[[sqlite3.Connection], T]) -> T:
        """Return what `query` reads from a database, with its write-ahead log applied."""
        with self._reading(path):
            suffixes = [end for end in SQLITE_SUFFIXES if not end or self.exists(path + end)]
            parts = {suffix: self._content(path + suffix) for suffix in suffixes}

            def run() -> T:
                source = {suffix: self._blobs.get(name) for suffix, name in parts.items()}
                return capped(query_sqlite, source, query)

            return self._once((*parts.items(), query), run)

    def attributes(self, path: str) -> dict[str, bytes]:
        """Return a file's extended attributes."""
        with self._reading(path):
            file = self._present(path)
            if file.attributes is None:
                raise file.gap.error() if file.gap else _not_collected(f"the attributes of {path}")
            return {name: self._blobs.get(value) for name, value in file.attributes.items()}

    def entries(self, folder: str) -> dict[str, FileInfo]:
        """Return all that was recorded below a searched folder, by full path, in sorted order."""
        folder = paths.canonical(folder)
        if folder not in self._listings:
            with self._reading(folder):
                self._listings[folder] = self._list(folder)
        return dict(self._listings[folder])

    def files(self, folder: str) -> list[str]:
        """Return the paths of the regular files among `entries`."""
        return [path for path, info in self.entries(folder).items() if info.kind == "file"]

    def names(self, prefix: str = "") -> list[str]:
        """Return the names of the commands, UI trees and items that start with `prefix`."""
        own = (index.evidence for index in self._own)
        known = {name for each in own for name in (*each.commands, *each.items, *each.gaps)}
        return sorted(name for name in known if name.startswith(prefix))

    def command(self, name: str) -> Completed:
        """Return what a command printed, and its exit status."""
        with self._reading(name):
            ran = self._named(name, lambda each: each.commands)
            stdout, stderr = self._blobs.get(ran.stdout), self._blobs.get(ran.stderr)
            return Completed(ran.argv, ran.status, stdout, stderr)

    def ui(self, name: str) -> UiNode | None:
        """Return a UI tree, or None if its app showed no window."""
        return self.item(name, _ui_tree)

    def item(self, name: str, parse: Callable[[bytes], T]) -> T:
        """Return what a collector added, as `parse` reads it. Pass `bytes` to have it as it is."""
        with self._reading(name):
            return self._parsed(self._named(name, lambda each: each.items), parse)

    def open_item(self, name: str) -> BinaryIO:
        """Open an item that may be too long to hold in memory."""
        with self._reading(name):
            return self._blobs.open(self._named(name, lambda each: each.items))

    def shared(self, derive: Callable[[Snapshot], T]) -> T:
        """Return `derive(snapshot)`, worked out once: a model that is made from several files."""
        with self._reading(""):
            return self._once((id(self._own[0].evidence), derive), lambda: derive(self))

    def _reading(self, where: str) -> _Reading:
        return _Reading(where, is_start=self._is_start)

    def _list(self, folder: str) -> dict[str, FileInfo]:
        for index in self._all:
            if index.searches(folder):
                found = index.entries(folder)
                self._asked.update(paths.fold(path, self._os) for path in found)
                return found
        raise _not_collected(f"the folder {folder}")

    def _parsed(self, name: Digest, parse: Callable[[bytes], T]) -> T:
        return self._once((name, parse), lambda: capped(parse, self._blobs.get(name)))

    def _once(self, key: Hashable, compute: Callable[[], T]) -> T:
        if key not in self._cache:
            try:
                self._cache[key] = compute()
            except BadEvidence as error:
                self._cache[key] = error
        result: T = self._cache[key]
        if isinstance(result, BadEvidence):
            raise result
        return result

    def _named(self, name: str, things_in: Callable[[Evidence], dict[str, T]]) -> T:
        for evidence in (index.evidence for index in self._all):
            if name in (things := things_in(evidence)):
                return things[name]
            if name in evidence.gaps:
                raise evidence.gaps[name].error()
        raise _not_collected(name)

    def _content(self, path: str) -> Digest:
        file = self._present(path)
        if file.content is not None:
            return file.content
        if file.info is not None and file.info.kind != "file":
            kind = "a pipe or a device" if file.info.kind == "other" else f"a {file.info.kind}"
            raise Malformed(f"it is {kind}, not a file")
        raise file.gap.error() if file.gap else _not_collected(f"the content of {path}")

    def _present(self, path: str) -> FileRecord:
        file = self._file(path)
        if file.info is None:
            raise file.gap.error() if file.gap else Absent("there is no such file")
        return file

    def _file(self, path: str) -> FileRecord:
        path = paths.canonical(path)
        self._asked.add(paths.fold(path, self._os))
        for index in self._all:
            if index.knows(path):
                return index.file(path)
        raise _not_collected(path)


class _Reading:
    """Says where bad evidence lies, and at the start makes it the grader's fault."""

    def __init__(self, where: str, *, is_start: bool) -> None:
        self._where = where
        self._is_start = is_start

    def __enter__(self) -> None:
        pass

    def __exit__(self, kind: object, error: BaseException | None, traceback: object) -> None:
        if isinstance(error, RecursionError):
            error = NESTING.passed("it")
        if not isinstance(error, BadEvidence):
            return
        where = error.where or self._where
        if self._is_start:
            cause = f"the recorded start is not usable ({where}: {error}): set the task up again"
            raise GraderError(cause) from error
        raise type(error)(str(error), where=where) from error


def _ui_tree(data: bytes) -> UiNode | None:
    tree: UiNode | None = msgspec.json.decode(data, type=UiNode | None)
    return tree


def _not_collected(what: str) -> GraderError:
    return GraderError(f"the episode did not collect {what}: the task must collect what it checks")
