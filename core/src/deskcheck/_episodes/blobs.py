"""Bytes stored under their SHA-256, and checked against it whenever they are read."""

from __future__ import annotations

import hashlib
import io
import os
from collections.abc import Callable, Collection, Iterator
from pathlib import Path
from typing import Annotated, BinaryIO, TypeVar

from msgspec import Meta

from deskcheck._errors import GraderError
from deskcheck.limits import Limit
from deskcheck.writing import PRIVATE_FOLDER, draft_in, privately

Digest = Annotated[str, Meta(pattern=r"\A[0-9a-f]{64}\Z")]

Content = TypeVar("Content", bytes, BinaryIO)

_CHUNK = 1 << 16


def digest_of(content: bytes | BinaryIO) -> Digest:
    """Return the name under which some content is stored."""
    digest = hashlib.sha256()
    for chunk in _chunks(content):
        digest.update(chunk)
    return digest.hexdigest()


class Blobs:
    """A folder of content-addressed files.

    Args:
        folder: Where they lie.
        durable: Wait for each to reach the disk, as the only copy of a user's file must.
    """

    def __init__(self, folder: Path, *, durable: bool = False) -> None:
        self.folder = folder
        self._durable = durable
        self._verified: set[Digest] = set()

    def put(self, content: bytes | BinaryIO, *, limit: Limit | None = None) -> Digest:
        """Store some content, unless it is longer than `limit`."""
        self.folder.mkdir(PRIVATE_FOLDER, exist_ok=True)
        digest, draft = hashlib.sha256(), draft_in(self.folder)
        try:
            with open(draft, "xb", opener=privately) as file:
                for chunk in _chunks(content):
                    digest.update(chunk)
                    file.write(chunk)
                    if limit is not None:
                        limit.check(file.tell(), "it")
                if self._durable:
                    file.flush()
                    os.fsync(file.fileno())
            draft.replace(self.folder / digest.hexdigest())
        finally:
            draft.unlink(missing_ok=True)
        return digest.hexdigest()

    def get(self, name: Digest) -> bytes:
        """Return stored content."""
        return self._read(name, lambda file: file.read())

    def open(self, name: Digest) -> BinaryIO:
        """Open stored content that is too long to hold in memory."""
        self.verify(name)
        return (self.folder / name).open("rb")

    def verify(self, name: Digest) -> None:
        """Raise `GraderError` if stored content is missing or changed."""
        if name not in self._verified:
            self._read(name, lambda file: file)

    def prune(self, keep: Collection[Digest]) -> None:
        """Delete everything else, such as what an interrupted command left."""
        for path in self.folder.glob("*"):
            if path.name not in keep:
                path.unlink()

    def _read(self, name: Digest, take: Callable[[BinaryIO], Content]) -> Content:
        """Return what `take` makes of a stored file, which must have the hash that names it."""
        path = f"{self.folder}{os.sep}{name}"  # `pathlib` would double the cost of a small file
        try:
            if not os.path.isfile(path):  # noqa: PTH113 - a pipe or a device is not
                raise self._damaged(name, "is missing")
            with io.FileIO(path) as file:
                if digest_of(content := take(file)) != name:
                    raise self._damaged(name, "was changed after it was recorded")
        except OSError as error:
            raise GraderError(f"could not read {path}: {error.strerror}", retry=True) from error
        self._verified.add(name)
        return content

    def _damaged(self, name: Digest, how: str) -> GraderError:
        return GraderError(
            f"{self.folder.name}/{name} {how}: restore the episode from a copy, or run it again"
        )


def _chunks(content: bytes | BinaryIO) -> Iterator[bytes]:
    if isinstance(content, bytes):
        return iter([content])
    return iter(lambda: content.read(_CHUNK), b"")
