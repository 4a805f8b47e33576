"""Taking evidence from a machine."""

from __future__ import annotations

import io
import time
from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import contextmanager, nullcontext
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING, BinaryIO, Literal, TypeVar

import msgspec

from deskcheck import limits
from deskcheck._episodes.blobs import Digest
from deskcheck._episodes.manifest import (
    CommandRecord,
    Evidence,
    FileRecord,
    Gap,
    Record,
    TreeRecord,
    storable,
)
from deskcheck._episodes.run import Context, Run
from deskcheck._episodes.saved import ReplayExtras
from deskcheck._episodes.snapshot import Snapshot
from deskcheck._errors import Malformed, OverLimit, Unavailable
from deskcheck._machines import paths
from deskcheck._machines.base import Completed, FileInfo, Machine
from deskcheck._machines.recordings import Recorder
from deskcheck._machines.ui import UiNode
from deskcheck._sqlite import SQLITE_SUFFIXES, excerpt_sqlite

if TYPE_CHECKING:
    import sqlite3

T = TypeVar("T")
V = TypeVar("V")

_Keep = Callable[[bytes], bytes]

_GAPS = (Unavailable, OverLimit, Malformed)
_SQLITE_ATTEMPTS = 5
_SQLITE_PAUSE_SECONDS = 0.2


class Collector(Context[V]):
    """Records raw evidence, once before the agent works and once after.

    What the machine will not give is recorded as a gap, and leaves untold only the criteria
    that need it. An exception that escapes a collector abandons the whole phase.

    For whatever comes from a person's profile, give `keep`: a function that makes, from the
    bytes, a file of the same format with only what the criteria read. That excerpt is stored, and
    the rest never is. If `keep` raises `Malformed`, `OverLimit` or `Unavailable`, nothing is
    stored, and reading the evidence raises the same. An excerpt's excerpt must read as it does.
    A run that is saved for replay has only the excerpt too. `keep` runs under `limits.capped`, so
    it can change nothing outside itself.

    Attributes:
        machine: For what must be done first, such as quitting an app.
        phase: Which of the two this is.
        before: In the second phase, what the first recorded.
    """

    def __init__(
        self,
        run: Run,
        machine: Machine,
        record: Record,
        saved: ReplayExtras,
        *,
        phase: Literal["before", "after"],
        plugin: str | None = None,
        audit_log: Path | None = None,
    ) -> None:
        """Collect into a record for a plugin, by default the task's own."""
        super().__init__(run.instance, run.manifest.memo)
        self.machine = machine
        self.phase = phase
        self._blobs = run.episode.evidence
        self._snapshot = partial(Snapshot, run, plugin=plugin)
        start = run.manifest.before if phase == "after" else None
        self.before = self._snapshot(start, cache={}, is_start=True) if start else None
        self._old_ways = start.ways if start else {}
        self._whole_record = record
        self._record = record if plugin is None else record.others.setdefault(plugin, Evidence())
        self._audit_log = audit_log
        self._recorder = machine if isinstance(machine, Recorder) else None
        self._saved = saved
        self._settled = {*saved.items, *saved.gaps}
        self._spellings = {paths.fold(path, self.os): path for path in saved.files}

    @property
    def so_far(self) -> Snapshot:
        """What this phase has recorded, for when one file says where the next is."""
        return self._snapshot(self._whole_record, cache={})

    def take_audit_log(self) -> Path | None:
        """Claim the file given as `--audit`, for the plugin that reads process logs."""
        log, self._audit_log = self._audit_log, None
        return log

    def file(
        self,
        path: str,
        *,
        content: bool = True,
        attributes: bool = False,
        keep: Callable[[bytes], bytes] | None = None,
    ) -> FileInfo | None:
        """Record what is at a path, or that nothing is. A link is recorded, not followed.

        Its size and dates are the file's own, even if only an excerpt is kept.
        """
        path = paths.canonical(path)
        file = self._slot(path)
        with _noting_gap(file):
            self._pass_through(paths.parents(path)[1:])
            if (info := self.machine.info(path)) is not None:
                self._store(path, info, keep, content=content, attributes=attributes)
        return file.info

    def peek(self, path: str) -> bytes | None:
        """Return a file's bytes, or None if nothing is there, and do not record them."""
        path = paths.canonical(path)
        self._pass_through(paths.parents(path)[1:])
        if (info := self.machine.info(path)) is None:
            return None
        if info.kind != "file":
            raise Malformed(f"{path} is not a file")
        limits.FILE_SIZE.check(info.size, "it")
        with self.machine.open(path) as stream:
            return _whole(stream)

    def tree(
        self,
        folder: str,
        *,
        include: Sequence[str] = (),
        exclude: Sequence[str] = (),
        depth: int | None = None,
        content: bool | Callable[[str, FileInfo], bool] = True,
        attributes: bool = False,
        keep: Callable[[bytes], bytes] | None = None,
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
            keep: Makes the excerpt of each file whose bytes are kept.
        """
        search = TreeRecord(paths.canonical(folder), tuple(include), tuple(exclude), depth)
        search.gap = self._saved.trees.get(search.folder)
        self._record.trees.append(search)
        root, size = self.file(search.folder, content=False, attributes=attributes), 0
        with _noting_gap(search):
            self._pass_through([*paths.parents(search.folder), search.folder][1:])
            if root is None:
                return
            for count, (path, info) in enumerate(self._search(search), start=1):
                wanted = content(path, info) if callable(content) else content
                size += info.size if wanted and info.size <= limits.FILE_SIZE.most else 0
                limits.FILE_COUNT.check(count, "the folder")
                limits.FOLDER_SIZE.check(size, "the folder")
                self._store(path, info, keep, content=wanted, attributes=attributes)

    def sqlite(
        self, path: str, *, keep: Callable[[sqlite3.Connection], Mapping[str, str]] | None = None
    ) -> None:
        """Record a database with its `-wal` and `-journal`, all from one moment.

        Args:
            path: The database.
            keep: Given the database, returns a `SELECT` for each table to keep, by its name.
                Their results are stored as a new database with no logs, and nothing else is.
                Text that is not valid is mended, so read it first if that should fail.
        """
        parts = [paths.canonical(path) + suffix for suffix in SQLITE_SUFFIXES]
        try:
            self._pass_through(paths.parents(parts[0])[1:])
            for _ in range(_SQLITE_ATTEMPTS):
                for part in parts:
                    self._record.files.pop(self._key(part), None)
                infos = [self.file(part, content=keep is None) for part in parts]
                is_there = infos[0] and self._key(parts[0]) not in self._saved.files
                files = self._peek_at_sqlite(parts[0]) if keep and is_there else None
                if infos == [self._info(part) for part in parts]:
                    break
                time.sleep(_SQLITE_PAUSE_SECONDS)
            else:
                raise Unavailable(
                    f"{path} kept changing: quit its app, and collect again", retry=True
                )
        except (Unavailable, Malformed) as error:
            self._record.files[self._key(parts[0])] = FileRecord(gap=Gap.of(error))
            return
        if keep and files:
            self._record.files.update({self._key(log): FileRecord() for log in parts[1:]})
            file = self._slot(parts[0])
            file.content = file.gap = None
            with _noting_gap(file):
                file.content = self._excerpt(partial(excerpt_sqlite, keep=keep), files)

    def command(
        self,
        name: str,
        argv: Sequence[str],
        *,
        timeout: float = 60,
        keep: Callable[[bytes], bytes] | None = None,
    ) -> Completed | None:
        """Run a command and record its output. Return None if it could not be run.

        `keep` is for standard output, which is recorded as empty if `keep` refuses it.
        """
        with self.attempt(name):
            done = self.machine.run(argv, timeout=timeout)
            stdout, stderr = self._blobs.put(b""), self._blobs.put(done.stderr)
            try:
                stdout = self._put(done.stdout, keep)
            except _GAPS as error:
                if isinstance(error, limits.CutShort):  # which is no refusal, but our own fault
                    raise
            finally:
                if keep and self._recorder:
                    self._recorder.shorten(done.stdout, self._blobs.get(stdout))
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

    def add(
        self, name: str, content: bytes | BinaryIO, *, keep: Callable[[bytes], bytes] | None = None
    ) -> None:
        """Record anything else, such as an API's reply, with no secret in it.

        With `keep`, obtain the content inside `attempt(name)`, and record nothing else there. A
        saved run then has the excerpt in place of all that the machine answered in that block.
        """
        if keep and self._recorder:
            self._recorder.recording.excerpted.append(name)
            if isinstance(content, bytes):
                self._recorder.shorten(content)
        if keep and name in self._settled:
            return
        try:
            self._record.items[name] = self._put(content, keep)
            self._record.gaps.pop(name, None)
        except _GAPS as error:
            self._record.items.pop(name, None)
            self._record.gaps[name] = Gap.of(error)

    @contextmanager
    def attempt(self, *names: str) -> Iterator[None]:
        """If the block raises `Unavailable` or `OverLimit`, record why these items are missing."""
        with self._recorder.making(names) if self._recorder else nullcontext():
            try:
                yield
            except (Unavailable, OverLimit) as error:
                known = (self._record.items, self._record.commands, self._settled)
                for name in names:
                    if not any(name in each for each in known):
                        self._record.gaps[name] = Gap.of(error)

    def _pass_through(self, folders: Sequence[str]) -> None:
        """Refuse a link that the agent put on the way, which could lead to the grader's files."""
        ways = self._whole_record.ways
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

    def _store(
        self, path: str, info: FileInfo, keep: _Keep | None, *, content: bool, attributes: bool
    ) -> None:
        file = self._slot(path)
        file.info = _storable_info(info)
        content = content and self._key(path) not in self._saved.files
        with _noting_gap(file):
            if attributes:
                found = self.machine.attributes(path).items()
                file.attributes = {storable(name): self._blobs.put(value) for name, value in found}
            if content and info.kind == "file" and file.content is None:
                limits.FILE_SIZE.check(info.size, "it")
                with self.machine.open(path) as stream:
                    file.content = self._put(stream, keep, limits.FILE_SIZE)

    def _peek_at_sqlite(self, path: str) -> dict[str, bytes] | None:
        """Return a database's files by suffix, or record why they cannot be had."""
        with _noting_gap(self._slot(path)):
            found = {suffix: self.peek(path + suffix) for suffix in SQLITE_SUFFIXES}
            return {suffix: data for suffix, data in found.items() if data is not None}
        return None

    def _put(
        self, content: bytes | BinaryIO, keep: _Keep | None, limit: limits.Limit | None = None
    ) -> Digest:
        if keep is None:
            return self._blobs.put(content, limit=limit)
        return self._excerpt(keep, _whole(content))

    def _excerpt(self, keep: Callable[[T], bytes], whole: T) -> Digest:
        return self._blobs.put(limits.capped(_discreetly, keep, whole))

    def _info(self, path: str) -> FileInfo | None:
        info = self.machine.info(path)
        return info and _storable_info(info)

    def _slot(self, path: str) -> FileRecord:
        key = self._key(path)
        return self._record.files.setdefault(key, FileRecord(gap=self._saved.files.get(key)))

    def _key(self, path: str) -> str:
        """Return the one spelling under which a file is recorded, however it is asked for."""
        path = storable(path)
        if self.os == "linux":
            return path
        return self._spellings.setdefault(paths.fold(path, self.os), path)


@contextmanager
def _noting_gap(entry: FileRecord | TreeRecord) -> Iterator[None]:
    """If a block cannot get its evidence, record why, and go on."""
    try:
        yield
    except _GAPS as error:
        entry.gap = Gap.of(error)


def _discreetly(keep: Callable[[T], bytes], whole: T) -> bytes:
    """Leave out a parser's own complaint, which comes in brackets and may quote what it read."""
    try:
        return keep(whole)
    except _GAPS as error:
        if error.__cause__:
            error.args = (str(error).partition(" (")[0],)
        raise


def _whole(content: bytes | BinaryIO) -> bytes:
    if isinstance(content, bytes):
        return content
    data = bytearray()
    while chunk := content.read(io.DEFAULT_BUFFER_SIZE):
        data += chunk
        limits.FILE_SIZE.check(len(data), "it")
    return bytes(data)


def _storable_info(info: FileInfo) -> FileInfo:
    return msgspec.structs.replace(info, target=storable(info.target)) if info.target else info
