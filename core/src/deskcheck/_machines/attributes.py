"""Extended attributes of the grader's own disks, on each of the three systems.

Python offers them on Linux only. The macOS and Windows halves follow `getxattr(2)` and
`FindFirstStreamW`, and have not been run on those systems.
"""

from __future__ import annotations

import errno
import os
import sys
from collections.abc import Callable
from pathlib import Path
from typing import Any, Protocol


class AttributeStore(Protocol):
    """One system's way to keep named values beside a file. Failures are `OSError`."""

    def read(self, path: Path) -> dict[str, bytes]:
        """Return all of them."""

    def write(self, path: Path, name: str, value: bytes) -> None:
        """Set one."""


class LinuxAttributes:
    """The `user.` namespace, named without that prefix as other systems name theirs."""

    _os: Any = os  # typeshed hides these calls when checking for another system

    def read(self, path: Path) -> dict[str, bytes]:
        try:
            names = self._os.listxattr(path, follow_symlinks=False)
        except OSError as error:
            if error.errno != errno.ENOTSUP:
                raise
            return {}
        return {
            name.removeprefix("user."): self._os.getxattr(path, name, follow_symlinks=False)
            for name in names
            if name.startswith("user.")
        }

    def write(self, path: Path, name: str, value: bytes) -> None:
        self._os.setxattr(path, f"user.{name}", value, follow_symlinks=False)


class MacAttributes:
    """The C library's calls, which on macOS take a position and options as well."""

    _NO_FOLLOW = 1

    def __init__(self, libc: Any) -> None:
        from ctypes import c_char_p, c_int, c_size_t, c_ssize_t, c_uint32, c_void_p

        libc.listxattr.argtypes = [c_char_p, c_void_p, c_size_t, c_int]
        libc.getxattr.argtypes = [c_char_p, c_char_p, c_void_p, c_size_t, c_uint32, c_int]
        libc.setxattr.argtypes = libc.getxattr.argtypes
        libc.listxattr.restype = libc.getxattr.restype = c_ssize_t
        self._libc = libc

    def read(self, path: Path) -> dict[str, bytes]:
        file = os.fsencode(path)
        listing = self._fetch(lambda *buffer: self._libc.listxattr(file, *buffer, self._NO_FOLLOW))
        return {os.fsdecode(name): self._value(file, name) for name in listing.split(b"\0") if name}

    def write(self, path: Path, name: str, value: bytes) -> None:
        file, key = os.fsencode(path), os.fsencode(name)
        self._checked(self._libc.setxattr(file, key, value, len(value), 0, self._NO_FOLLOW))

    def _value(self, file: bytes, name: bytes) -> bytes:
        return self._fetch(
            lambda *buffer: self._libc.getxattr(file, name, *buffer, 0, self._NO_FOLLOW)
        )

    def _fetch(self, call: Callable[..., int]) -> bytes:
        import ctypes

        size = self._checked(call(None, 0))
        buffer = ctypes.create_string_buffer(size)
        length = self._checked(call(buffer, size)) if size else 0
        return buffer.raw[:length]

    @staticmethod
    def _checked(result: int) -> int:
        import ctypes

        if result < 0:
            code = ctypes.get_errno()
            raise OSError(code, os.strerror(code))
        return result


class WindowsAttributes:
    """NTFS alternate data streams, such as `Zone.Identifier`."""

    def __init__(self, kernel32: Any) -> None:
        from ctypes import c_int, c_uint32, c_void_p, c_wchar_p

        kernel32.FindFirstStreamW.argtypes = [c_wchar_p, c_int, c_void_p, c_uint32]
        kernel32.FindFirstStreamW.restype = c_void_p
        kernel32.FindNextStreamW.argtypes = [c_void_p, c_void_p]
        kernel32.FindClose.argtypes = [c_void_p]
        self._kernel32 = kernel32

    def read(self, path: Path) -> dict[str, bytes]:
        return {name: Path(f"{path}:{name}").read_bytes() for name in self._names(path) if name}

    def write(self, path: Path, name: str, value: bytes) -> None:
        Path(f"{path}:{name}").write_bytes(value)

    def _names(self, path: Path) -> list[str]:
        import ctypes

        class StreamData(ctypes.Structure):
            _fields_ = (("size", ctypes.c_int64), ("name", ctypes.c_wchar * (260 + 36)))

        found = StreamData()
        search = self._kernel32.FindFirstStreamW(str(path), 0, ctypes.pointer(found), 0)
        if search == ctypes.c_void_p(-1).value:  # no streams, or a disk without them
            return []
        try:
            streams = [found.name]
            while self._kernel32.FindNextStreamW(search, ctypes.pointer(found)):
                streams.append(found.name)
        finally:
            self._kernel32.FindClose(search)
        return [stream.split(":")[1] for stream in streams]  # each reads ":name:$DATA"


def host_attributes() -> AttributeStore:
    """Return the store for the system that the grader runs on."""
    import ctypes

    if sys.platform == "darwin":
        return MacAttributes(ctypes.CDLL(None, use_errno=True))
    if sys.platform == "win32":
        return WindowsAttributes(ctypes.WinDLL("kernel32"))
    return LinuxAttributes()
