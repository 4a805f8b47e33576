"""The file half of the machines whose files lie on the grader's own disks."""

from __future__ import annotations

import errno
import os
import stat
import sys
from abc import abstractmethod
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from itertools import chain, takewhile
from pathlib import Path
from typing import BinaryIO

from deskcheck._atomic import replacing
from deskcheck._errors import Unavailable
from deskcheck._machines.attributes import host_attributes
from deskcheck._machines.base import FileInfo, Machine

_NOTHING_THERE = {errno.ENOENT, errno.ENOTDIR, errno.ELOOP, errno.ENAMETOOLONG}
# Should a file become a pipe or a link after it was looked at, neither hang nor follow it.
_CAREFULLY = getattr(os, "O_NONBLOCK", 0) | getattr(os, "O_NOFOLLOW", 0)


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
                if error.errno not in _NOTHING_THERE:
                    raise
                return None

    def names(self, path: str) -> list[str]:
        with self._trying("list", path):
            try:
                return sorted(entry.name for entry in self.locate(path, follow=True).iterdir())
            except OSError as error:
                if error.errno not in _NOTHING_THERE:
                    raise
                return []

    def open(self, path: str) -> BinaryIO:
        with self._trying("read", path):
            return open(
                self.locate(path), "rb", opener=lambda name, how: os.open(name, how | _CAREFULLY)
            )

    def attributes(self, path: str) -> dict[str, bytes]:
        with self._trying("read the attributes of", path):
            return host_attributes().read(self.locate(path))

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
            host_attributes().write(self.locate(path), name, value)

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
            place.symlink_to(target)
            _hand_over(place)

    def remove(self, path: str) -> None:
        for entry, info in reversed(list(self.walk(path))):
            with self._trying("remove", entry):
                place = self.locate(entry)
                if os.name == "nt" and info.kind == "file":
                    place.chmod(stat.S_IWRITE)  # Windows will not delete a read-only file
                place.rmdir() if info.kind == "folder" else place.unlink()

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


def _describe(place: Path) -> FileInfo:
    status = place.lstat()
    mode = stat.S_IMODE(status.st_mode)
    junction = getattr(status, "st_reparse_tag", 0) == 0xA0000003  # Windows' other kind of link
    if stat.S_ISLNK(status.st_mode) or junction:
        return FileInfo("link", target=str(place.readlink()))
    if stat.S_ISDIR(status.st_mode):
        return FileInfo("folder", 0, status.st_mtime_ns, mode)
    if stat.S_ISREG(status.st_mode):
        return FileInfo("file", status.st_size, status.st_mtime_ns, mode)
    return FileInfo("other")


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
