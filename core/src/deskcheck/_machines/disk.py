"""The file half of the machines whose files lie on the grader's own disks."""

from __future__ import annotations

import errno
import os
import stat
import sys
from abc import abstractmethod
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from itertools import chain, count, takewhile
from pathlib import Path
from typing import BinaryIO

from deskcheck._errors import Unavailable
from deskcheck._machines import paths
from deskcheck._machines.attributes import read_attributes, write_attribute
from deskcheck._machines.base import FileInfo, Machine
from deskcheck.limits import NESTING
from deskcheck.writing import replacing

_NOTHING_THERE = {errno.ENOENT, errno.ENOTDIR, errno.ELOOP, errno.ENAMETOOLONG}
_INVALID_NAME = 123  # what Windows says of a name that no file of its own can have
# Should a file become a pipe or a link after it was looked at, neither hang nor follow it.
_CAREFULLY = getattr(os, "O_NONBLOCK", 0) | getattr(os, "O_NOFOLLOW", 0)
# The longest path of a folder that leaves room for any name inside it.
_LONGEST_FOLDER = {"linux": 4096, "win32": 32_767}.get(sys.platform, 1024) - 300


def to_host(text: str) -> str:
    """Spell a name so that it reaches the system as UTF-8, whatever the locale."""
    return text if os.name == "nt" else os.fsdecode(text.encode(errors="surrogateescape"))


def from_host(name: str) -> str:
    """Read a name that the system gave as UTF-8, whatever the locale."""
    return name if os.name == "nt" else os.fsencode(name).decode(errors="surrogateescape")


class DiskMachine(Machine):
    """Implements the file methods, given a way to find a machine path on the disk."""

    @abstractmethod
    def locate(self, path: str, *, follow: bool = False) -> Path:
        """Return where a machine path lies, or with `follow`, where a link there leads."""

    def native(self, path: str) -> str:
        with self._trying("find", path):
            return str(self.locate(path))

    def info(self, path: str) -> FileInfo | None:
        with self._trying("look at", path):
            try:
                return _describe(self.locate(path))
            except OSError as error:
                if not _is_absence(error):
                    raise
                return None

    def names(self, path: str) -> list[str]:
        with self._trying("list", path):
            try:
                return _names(self.locate(path, follow=True))
            except OSError as error:
                if not _is_absence(error):
                    raise
                return []

    def open(self, path: str) -> BinaryIO:
        with self._trying("read", path):
            return open(
                self.locate(path), "rb", opener=lambda name, how: os.open(name, how | _CAREFULLY)
            )

    def attributes(self, path: str) -> dict[str, bytes]:
        with self._trying("read the attributes of", path):
            return read_attributes(self.locate(path))

    def write(
        self,
        path: str,
        content: bytes | BinaryIO,
        *,
        mode: int | None = None,
        modified_ns: int | None = None,
    ) -> None:
        import shutil

        with self._trying("write", path):
            place = self.locate(path)
            _make_folders(place.parent)
            with replacing(place, mode=mode) as file:
                if isinstance(content, bytes):
                    file.write(content)
                else:
                    shutil.copyfileobj(content, file)
            _hand_over(place)
            if modified_ns is not None:
                os.utime(place, ns=(modified_ns, modified_ns))

    def set_attribute(self, path: str, name: str, value: bytes) -> None:
        with self._trying(f"set {name} on", path):
            write_attribute(self.locate(path), name, value)

    def make_folder(self, path: str, *, mode: int | None = None) -> None:
        with self._trying("make the folder", path):
            place = self.locate(path, follow=True)
            _make_folders(place)
            if mode is not None:
                place.chmod(mode)

    def make_link(self, path: str, target: str) -> None:
        with self._trying("make the link", path):
            place = self.locate(path)
            _make_folders(place.parent)
            place.symlink_to(to_host(target))
            _hand_over(place)

    def remove(self, path: str) -> None:
        self.flatten(path)
        for entry, info, place in reversed(list(self._places(path))):
            with self._trying("remove", entry):
                if os.name == "nt" and info.kind == "file":
                    place.chmod(stat.S_IWRITE)  # Windows will not delete a read-only file
                place.rmdir() if info.kind == "folder" else place.unlink()

    def walk(self, path: str) -> Iterator[tuple[str, FileInfo]]:
        return ((entry, info) for entry, info, _ in self._places(path))

    def flatten(self, path: str) -> None:
        """Bring within reach all of a folder that is to go, by moving its deepest parts up."""
        if (info := self.info(path)) is None or info.kind != "folder":
            return
        with self._trying("remove", path):
            top = self.locate(path)
            unused = (new for n in count(1) if not os.path.lexists(new := top / f"deep-{n}"))
            pending = [(top, 0)]
            while pending:
                folder, depth = pending.pop()
                if depth > NESTING.most or (depth > 1 and len(bytes(folder)) > _LONGEST_FOLDER):
                    folder, depth = folder.rename(next(unused)), 1
                inside = (each for each in folder.iterdir() if _describe(each).kind == "folder")
                pending += [(each, depth + 1) for each in inside]

    def _places(self, path: str) -> Iterator[tuple[str, FileInfo, Path]]:
        """Walk from where a path lies, without finding each entry from the root again."""
        pending = [(paths.canonical(path), self.locate(path))] if self.info(path) else []
        while pending:
            entry, place = pending.pop()
            with self._trying("look at", entry):
                try:
                    info = _describe(place)
                    names = _names(place) if info.kind == "folder" else []
                except FileNotFoundError:
                    continue
            yield entry, info, place
            pending += [(paths.join(entry, name), place / to_host(name)) for name in names[::-1]]

    @contextmanager
    def _trying(self, verb: str, path: str) -> Iterator[None]:
        try:
            yield
        except PermissionError as error:
            advice = "run deskcheck as a user who may, and close any app that holds it"
            if sys.platform == "darwin":
                advice += "; macOS may also want Full Disk Access, under Privacy & Security"
            raise Unavailable(f"no permission to {verb} {path}: {advice}") from error
        except OSError as error:
            cause = error.strerror or error
            raise Unavailable(f"could not {verb} {path}: {cause}", retry=True) from error


def _is_absence(error: OSError) -> bool:
    return error.errno in _NOTHING_THERE or getattr(error, "winerror", None) == _INVALID_NAME


def _describe(place: Path) -> FileInfo:
    status = place.lstat()
    mode = stat.S_IMODE(status.st_mode)
    junction = getattr(status, "st_reparse_tag", 0) == 0xA0000003  # Windows' other kind of link
    if stat.S_ISLNK(status.st_mode) or junction:
        return FileInfo("link", target=from_host(str(place.readlink())))
    if stat.S_ISDIR(status.st_mode):
        return FileInfo("folder", 0, status.st_mtime_ns, mode)
    if stat.S_ISREG(status.st_mode):
        return FileInfo("file", status.st_size, status.st_mtime_ns, mode)
    return FileInfo("other")


def _names(folder: Path) -> list[str]:
    return sorted(from_host(entry.name) for entry in folder.iterdir())


def _make_folders(place: Path) -> None:
    missing = takewhile(lambda folder: not folder.is_dir(), chain([place], place.parents))
    for folder in reversed(list(missing)):
        folder.mkdir(exist_ok=True)
        _hand_over(folder)


def _hand_over(place: Path) -> None:
    """Give what root made to the folder's owner, who otherwise could not save over it."""
    if sys.platform != "win32" and os.geteuid() == 0:
        folder = place.parent.stat()
        with suppress(PermissionError):  # a mounted image may keep no owners
            os.lchown(place, folder.st_uid, folder.st_gid)
