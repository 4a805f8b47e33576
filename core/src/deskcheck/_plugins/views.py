"""How a plugin offers a file format to `deskcheck view`."""

from __future__ import annotations

from collections.abc import Callable, Mapping
from functools import cached_property
from pathlib import Path
from typing import Any

import msgspec
from msgspec import Struct

from deskcheck._errors import BadEvidence, Malformed
from deskcheck.limits import FILE_SIZE
from deskcheck.reading import Archive

_HEAD_BYTES = 4096


class ViewedFile:
    """The file or folder to be shown, read only as far as a view asks.

    Attributes:
        path: Where it is.
        suffix: The end of its name in lower case, such as `.odt`.
    """

    def __init__(self, path: Path) -> None:
        self.path = path
        self.suffix = path.suffix.lower()

    @cached_property
    def head(self) -> bytes:
        """Its first 4 KiB. A folder has none."""
        if not self.path.is_file():
            return b""
        with self.path.open("rb") as file:
            return file.read(_HEAD_BYTES)

    @cached_property
    def data(self) -> bytes:
        """All its bytes."""
        if not self.path.is_file():
            raise Malformed("it is not a regular file")
        FILE_SIZE.check(self.path.stat().st_size, "it")
        return self.path.read_bytes()

    @cached_property
    def archive(self) -> Archive | None:
        """The zip archive that it is, if it is one."""
        try:
            return Archive(self.data) if self.head.startswith(b"PK") else None
        except BadEvidence:
            return None


class View(Struct, frozen=True, kw_only=True):
    """A format that a plugin reads. Its functions import their libraries when called.

    Attributes:
        name: What `view --as` calls it.
        accepts: Whether a file's content is of this format. It is asked of every file.
        suffixes: Endings that mark the format, for a file that no view accepts by content.
        read: Gives the typed model, as anything that msgspec can encode.
        raw: Gives the structure as it is stored.
        picture: Draws the file as a PNG.
        generic: Whether it yields to a view that knows the app, as one of any XML should.
    """

    name: str
    accepts: Callable[[ViewedFile], bool] | None = None
    suffixes: tuple[str, ...] = ()
    read: Callable[[ViewedFile], object]
    raw: Callable[[ViewedFile], object] | None = None
    picture: Callable[[ViewedFile], bytes] | None = None
    generic: bool = False


def read_files(view: View, files: Mapping[str, bytes]) -> Any:
    """Return the model of the first of some files, as plain data. The rest lie beside it."""
    from tempfile import TemporaryDirectory

    with TemporaryDirectory(prefix="deskcheck-") as folder:
        places = [Path(folder, Path(name).name) for name in files]
        for place, data in zip(places, files.values(), strict=True):
            place.write_bytes(data)
        return msgspec.json.decode(msgspec.json.encode(view.read(ViewedFile(places[0]))))
