"""Taking evidence from a machine."""

from __future__ import annotations

import time
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path
from typing import BinaryIO, Literal, TypeVar

import msgspec

from deskcheck import limits
from deskcheck._episodes.blobs import Blobs
from deskcheck._episodes.context import Context
from deskcheck._episodes.manifest import (
    CommandRecord,
    FileRecord,
    Gap,
    Manifest,
    Record,
    TreeRecord,
    storable,
)
from deskcheck._episodes.snapshot import Snapshot
from deskcheck._errors import Malformed, OverLimit, Unavailable
from deskcheck._machines import paths
from deskcheck._machines.base import Completed, FileInfo, Machine
from deskcheck._machines.ui import UiNode
from deskcheck._sqlite import SQLITE_SUFFIXES
from deskcheck._tasks.task import Instance

V = TypeVar("V")

_SQLITE_ATTEMPTS = 5
_SQLITE_PAUSE_SECONDS = 0.2


class Collector(Context[V]):
    """Records raw evidence, once before the agent works and once after.

    What the machine will not give is recorded as a gap, and leaves untold only the criteria
    that need it. An exception that escapes a collector abandons the whole phase.

    Attributes:
        machine: For what must be done first, such as quitting an app.
        phase: Which of the two this is.
        before: In the second phase, what the first recorded.
    """

    def __init__(
        self,
        instance: Instance[V],
        manifest: Manifest,
        machine: Machine,
        blobs: Blobs,
        record: Record,
        *,
        phase: Literal["before", "after"],
        audit_log: Path | None = None,
    ) -> None:
        super().__init__(instance, manifest.memo)
        self.machine = machine
        self.phase = phase
        self.before: Snapshot | None = None
        if phase == "after" and manifest.before is not None:
            self.before = Snapshot(manifest.before, blobs, self.os, {}, is_start=True)
        self._old_ways = manifest.before.ways if self.before and manifest.before else {}
        self._blobs = blobs
        self._record = record
        self._audit_log = audit_log
        self._spellings: dict[str, str] = {}

    @property
    def so_far(self) -> Snapshot:
        """What this phase has recorded, for when one file says where the next is."""
        return Snapshot(self._record, self._blobs, self.os, {})

    def take_audit_log(self) -> Path | None:
        """Claim the file given as `--audit`, for the plugin that reads process logs."""
        log, self._audit_log = self._audit_log, None
        return log

    def file(self, path: str, *, content: bool = True, attributes: bool = False) -> FileInfo | None:
        """Record what is at a path, or that nothing is. A link is recorded, not followed."""
        path = paths.canonical(path)
        file = self._slot(path)
        try:
            self._pass_through(paths.parents(path)[1:])
            if (info := self.machine.info(path)) is not None:
                self._keep(path, info, content=content, attributes=attributes)
        except (Unavailable, Malformed) as error:
            file.gap = Gap.of(error)
        return file.info

    def tree(
        self,
        folder: str,
        *,
        include: Sequence[str] = (),
        exclude: Sequence[str] = (),
        depth: int | None = None,
        content: bool | Callable[[str, FileInfo], bool] = True,
        attributes: bool = False,
    ) -> None:
        """Record what is below a folder. Links below it are not followed.

        Patterns are those of `fnmatch` and ignore case. One with a slash matches the path
        below `folder`; any other matches a name.

        Args:
            folder: Where to search. It need not exist.
            include: Record only what matches.
            exclude: Neither record nor enter what matches.
            depth: How many levels to search; 1 is the folder's own entries.
            content: Whether to keep files' bytes, or a test of each path.
            attributes: Whether to keep extended attributes.
        """
        search = TreeRecord(paths.canonical(folder), tuple(include), tuple(exclude), depth)
        self._record.trees.append(search)
        root, size = self.file(search.folder, content=False, attributes=attributes), 0
        try:
            self._pass_through([*paths.parents(search.folder), search.folder][1:])
            if root is None:
                return
            for count, (path, info) in enumerate(self._search(search), start=1):
                wanted = content(path, info) if callable(content) else content
                size += info.size if wanted and info.size <= limits.FILE_SIZE.most else 0
                limits.FILE_COUNT.check(count, "the folder")
                limits.FOLDER_SIZE.check(size, "the folder")
                self._keep(path, info, content=wanted, attributes=attributes)
        except (Unavailable, OverLimit, Malformed) as error:
            search.gap = Gap.of(error)

    def sqlite(self, path: str) -> None:
        """Record a database with its `-wal` and `-journal`, all from one moment."""
        parts = [paths.canonical(path) + suffix for suffix in SQLITE_SUFFIXES]
        try:
            self._pass_through(paths.parents(parts[0])[1:])
            for _ in range(_SQLITE_ATTEMPTS):
                for part in parts:
                    self._record.files.pop(self._key(part), None)
                if [self.file(part) for part in parts] == [self._info(part) for part in parts]:
                    return
                time.sleep(_SQLITE_PAUSE_SECONDS)
            raise Unavailable(f"{path} kept changing: quit its app, and collect again", retry=True)
        except (Unavailable, Malformed) as error:
            self._record.files[self._key(parts[0])] = FileRecord(gap=Gap.of(error))

    def command(self, name: str, argv: Sequence[str], *, timeout: float = 60) -> Completed | None:
        """Run a command and record its output. Return None if it could not be run."""
        with self.attempt(name):
            done = self.machine.run(argv, timeout=timeout)
            stdout, stderr = self._blobs.put(done.stdout), self._blobs.put(done.stderr)
            command = tuple(map(storable, done.argv))
            self._record.commands[name] = CommandRecord(command, done.status, stdout, stderr)
            return done
        return None

    def ui(self, name: str, app: str) -> UiNode | None:
        """Record an app's UI tree. Return None if it has no window or could not be read."""
        with self.attempt(name):
            tree = self.machine.ui_tree(app)
            self.add(name, msgspec.json.encode(tree))
            return tree
        return None

    def add(self, name: str, content: bytes | BinaryIO) -> None:
        """Record anything else, such as an API's reply, as it came and with no secret in it."""
        self._record.items[name] = self._blobs.put(content)
        self._record.gaps.pop(name, None)

    @contextmanager
    def attempt(self, *names: str) -> Iterator[None]:
        """If the block raises `Unavailable` or `OverLimit`, record why these items are missing."""
        try:
            yield
        except (Unavailable, OverLimit) as error:
            for name in names:
                if name not in self._record.items and name not in self._record.commands:
                    self._record.gaps[name] = Gap.of(error)

    def _pass_through(self, folders: Sequence[str]) -> None:
        """Refuse a link that the agent put on the way, which could lead to the grader's files."""
        ways = self._record.ways
        for folder in folders:
            if (key := storable(folder)) not in ways:
                info = self._info(folder)
                ways[key] = info.target if info else None
            if ways[key] is not None and ways[key] != self._old_ways.get(key, ways[key]):
                raise Malformed(f"{folder} was made a link during the run, and is not followed")

    def _search(self, search: TreeRecord) -> Iterator[tuple[str, FileInfo]]:
        pending, seen = [""], limits.Budget(limits.RECORDS.of("entries"), "the folder")
        while pending:
            prefix = pending.pop()
            limits.NESTING.check(prefix.count("/"), "the folder")
            for name in self._names(paths.canonical(paths.join(search.folder, prefix))):
                seen.spend()
                relative = prefix + name
                path = paths.join(search.folder, relative)
                try:
                    info = self.machine.info(path) if search.enters(relative) else None
                except Unavailable as error:
                    self._slot(path).gap = Gap.of(error)
                    continue
                if info is not None and search.covers(relative):
                    yield path, info
                if info and info.kind == "folder" and relative.count("/") + 1 != search.depth:
                    pending.append(f"{relative}/")

    def _names(self, folder: str) -> list[str]:
        try:
            return self.machine.names(folder)
        except Unavailable as error:
            self._slot(folder).gap = Gap.of(error)
            return []

    def _keep(self, path: str, info: FileInfo, *, content: bool, attributes: bool) -> None:
        file = self._slot(path)
        file.info = _storable_info(info)
        try:
            if attributes:
                found = self.machine.attributes(path).items()
                file.attributes = {storable(name): self._blobs.put(value) for name, value in found}
            if content and info.kind == "file" and file.content is None:
                limits.FILE_SIZE.check(info.size, "it")
                with self.machine.open(path) as stream:
                    file.content = self._blobs.put(stream, limit=limits.FILE_SIZE)
        except (Unavailable, OverLimit) as error:
            file.gap = Gap.of(error)

    def _info(self, path: str) -> FileInfo | None:
        info = self.machine.info(path)
        return info and _storable_info(info)

    def _slot(self, path: str) -> FileRecord:
        return self._record.files.setdefault(self._key(path), FileRecord())

    def _key(self, path: str) -> str:
        """Return the one spelling under which a file is recorded, however it is asked for."""
        path = storable(path)
        if self.os == "linux":
            return path
        return self._spellings.setdefault(paths.fold(path, self.os), path)


def _storable_info(info: FileInfo) -> FileInfo:
    return msgspec.structs.replace(info, target=storable(info.target)) if info.target else info
