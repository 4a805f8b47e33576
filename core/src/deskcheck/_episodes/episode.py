"""An episode's folder: finding it, locking it, and reading and writing its manifest."""

from __future__ import annotations

import os
import sys
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

import msgspec

from deskcheck._episodes.blobs import Blobs, Digest, digest_of
from deskcheck._episodes.manifest import FORMAT, Manifest
from deskcheck._errors import GraderError, UsageError
from deskcheck.writing import is_draft, make_private, privately, replacing

_MANIFEST = "manifest.json"
_EVIDENCE = "evidence"
_LOCK = ".lock"


class _Header(msgspec.Struct):
    format: int


class Episode:
    """The folder in which one run is kept."""

    def __init__(self, folder: str | os.PathLike[str]) -> None:
        self.folder = Path(folder)
        self.evidence = Blobs(self.folder / _EVIDENCE)

    @property
    def exists(self) -> bool:
        """Whether the folder holds an episode, even one that has lost its manifest."""
        return (self.folder / _MANIFEST).is_file() or (
            (self.folder / _LOCK).is_file() and self.evidence.folder.is_dir()
        )

    def require(self) -> None:
        """Raise `UsageError` unless the folder holds an episode."""
        if not self.exists:
            raise UsageError(
                f"there is no episode at {self.folder}: "
                "give the folder that was passed to `deskcheck setup` as --episode"
            )

    def load(self) -> tuple[Manifest, Digest]:
        """Return the manifest and its hash, which stands for all the evidence that it names."""
        self.require()
        path = self.folder / _MANIFEST
        try:
            data = path.read_bytes()
            version = msgspec.json.decode(data, type=_Header).format
            if not 1 <= version <= FORMAT:
                raise GraderError(
                    f"{self.folder} is in episode format {version}, and this release reads "
                    f"up to format {FORMAT}: upgrade deskcheck"
                )
            return msgspec.json.decode(data, type=Manifest), digest_of(data)
        except (OSError, ValueError, RecursionError) as error:
            raise GraderError(
                f"{path} is not usable ({error}): restore the episode from a copy, or run it again"
            ) from error

    def save(self, manifest: Manifest) -> None:
        """Replace the manifest all at once, then drop the evidence that it no longer names."""
        manifest.format = FORMAT
        with replacing(self.folder / _MANIFEST, private=True) as file:
            file.write(msgspec.json.format(msgspec.json.encode(manifest), indent=1) + b"\n")
        self.evidence.prune(manifest.digests())

    @contextmanager
    def changing(self) -> Iterator[None]:
        """Keep other commands out. The system frees the lock if this process dies."""
        try:
            with open(self.folder / _LOCK, "ab", opener=privately) as file:
                try:
                    _lock(file.fileno())
                except (BlockingIOError, PermissionError):
                    raise UsageError(
                        f"another deskcheck command is working on {self.folder}: wait for it"
                    ) from None
                try:
                    yield
                finally:
                    _unlock(file.fileno())
        except OSError as error:
            raise GraderError(
                f"could not write the episode {self.folder}: {error.strerror or error}", retry=True
            ) from error

    @contextmanager
    def creating(self) -> Iterator[None]:
        """As `changing`, for a folder that must be new or empty, and is made private."""
        try:
            self.folder.mkdir(parents=True, exist_ok=True)
            self._require_empty()
            make_private(self.folder)
        except OSError as error:
            raise UsageError(
                f"cannot make the episode {self.folder} ({error.strerror}): choose another folder"
            ) from error
        with self.changing():
            self._require_empty()
            yield

    def discard(self) -> None:
        """Empty the folder again, after a setup that was rolled back."""
        (self.folder / _MANIFEST).unlink(missing_ok=True)
        if self.evidence.folder.is_dir():
            self.evidence.prune(())
            self.evidence.folder.rmdir()

    def tidy(self) -> None:
        """Remove the folder if it holds nothing but its lock."""
        if self.folder.is_dir() and [entry.name for entry in self.folder.iterdir()] == [_LOCK]:
            (self.folder / _LOCK).unlink()
            self.folder.rmdir()

    def _require_empty(self) -> None:
        if any(e.name != _LOCK and not is_draft(e.name) for e in self.folder.iterdir()):
            held = "an episode" if self.exists else "other files"
            raise UsageError(f"{self.folder} already holds {held}: give a new folder as --episode")


def episodes_under(folder: Path) -> Iterator[Path]:
    """Yield the episode at `folder`, or else all those below it, in a stable order."""
    if Episode(folder).exists:
        yield folder
    elif folder.is_dir():
        for entry in sorted(folder.iterdir()):
            if not entry.is_symlink() or Episode(entry).exists:  # a link could lead in a circle
                yield from episodes_under(entry)


def _lock(descriptor: int) -> None:
    if sys.platform == "win32":
        import msvcrt

        msvcrt.locking(descriptor, msvcrt.LK_NBLCK, 1)
    else:
        import fcntl

        fcntl.flock(descriptor, fcntl.LOCK_EX | fcntl.LOCK_NB)


def _unlock(descriptor: int) -> None:
    """Closing is not enough: a child that another thread has just forked shares the lock."""
    if sys.platform != "win32":
        import fcntl

        fcntl.flock(descriptor, fcntl.LOCK_UN)
