"""Writing a file so that a reader, or a crash, sees all of it or none."""

from __future__ import annotations

import os
import re
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import BinaryIO

__all__ = ["replacing", "write_whole"]

PRIVATE_FOLDER = 0o700


def draft_in(folder: Path) -> Path:
    """Return an unused name in `folder` for a file that is still being written."""
    return folder / f".deskcheck-{os.urandom(8).hex()}.part"


def is_draft(name: str) -> bool:
    """Whether a name is one of `draft_in`'s, such as a killed command leaves behind."""
    return re.fullmatch(r"\.deskcheck-[0-9a-f]{16}\.part", name) is not None


def privately(path: str, flags: int) -> int:
    """An opener for `open`, whose new files only their owner can read."""
    return os.open(path, flags, 0o600)


def make_private(folder: Path) -> None:
    """Close a folder to everyone but its owner, unless it is another's or its disk has no modes."""
    with suppress(OSError):
        folder.chmod(PRIVATE_FOLDER)


@contextmanager
def replacing(
    path: Path, *, mode: int | None = None, private: bool = False, durable: bool = False
) -> Iterator[BinaryIO]:
    """Yield a file that takes the place of `path` once the block ends without an error.

    Args:
        path: The file to create or replace.
        mode: Its permission bits, set before anything is written.
        private: Let only its owner read it, where the disk keeps modes.
        durable: Wait until the bytes are on the disk.
    """
    draft = draft_in(path.parent)
    try:
        with open(draft, "xb", opener=privately if private or mode is not None else None) as file:
            if mode is not None:
                draft.chmod(mode)
            yield file
            if durable:
                file.flush()
                os.fsync(file.fileno())
        draft.replace(path)
    finally:
        draft.unlink(missing_ok=True)


def write_whole(path: Path, data: bytes, *, mode: int | None = None) -> None:
    """Create or replace a file, so that a kill or a full disk leaves the old one or the new."""
    with replacing(path, mode=mode) as file:
        file.write(data)
