"""Offering readers to `deskcheck view`. Every command imports this, so it stays light."""

from __future__ import annotations

import re
from collections.abc import Callable
from pathlib import Path
from pkgutil import resolve_name
from typing import Any

from deskcheck import View, ViewedFile
from deskcheck.reading import decode_text, open_sqlite

Test = Callable[[ViewedFile], bool]


class Readers:
    """A package of readers, each named as `module:function` and imported when it is called."""

    def __init__(self, package: str) -> None:
        self._package = package

    def __getitem__(self, reader: str) -> Callable[[Any], Any]:
        def read(source: object) -> Any:
            return resolve_name(f"{self._package}.{reader}")(source)

        return read

    def view(
        self,
        name: str,
        reader: str,
        accepts: Test | None = None,
        *suffixes: str,
        given: Callable[[ViewedFile], object] = lambda file: file.data,
        raw: Callable[[ViewedFile], object] | None = None,
    ) -> View:
        """Offer a reader. It is `given` a file's bytes, or else what that function makes of it."""

        def read(file: ViewedFile) -> object:
            return self[reader](given(file))

        return View(name=name, accepts=accepts, suffixes=suffixes, read=read, raw=raw)

    def sqlite_view(self, name: str, reader: str, accepts: Test) -> View:
        """Offer a reader of an open database."""

        def read(file: ViewedFile) -> object:
            with open_sqlite(file.path) as database:
                return self[reader](database)

        return View(name=name, accepts=accepts, read=read)


def its_path(file: ViewedFile) -> Path:
    """Give a reader the path, as one of a folder needs."""
    return file.path


def begins(pattern: bytes) -> Test:
    """Accept a file that starts so, after any byte-order mark of UTF-8 and any white space."""
    return holds(rb"\A(?:\xef\xbb\xbf)?\s*(?:%s)" % pattern)


def text_begins(pattern: str) -> Test:
    """Accept text that starts so, in whichever encoding."""
    return lambda file: re.match(pattern, decode_text(file.head)) is not None


def holds(pattern: bytes) -> Test:
    """Accept a file that has this near its start."""
    return lambda file: re.search(pattern, file.head) is not None


def named(pattern: str, holding: bytes = b"") -> Test:
    """Accept a file by its whole name, and by some bytes near its start."""
    return lambda file: re.fullmatch(pattern, file.path.name) is not None and holding in file.head


def packs(member: str) -> Test:
    """Accept a zip archive with this member."""
    return lambda file: file.archive is not None and member in file.archive
