"""Writing a file so that a reader, or a crash, sees all of it or none."""

from __future__ import annotations

import os
import re
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import BinaryIO


def draft_in(folder: Path) -> Path:
    """Return an unused name in `folder` for a file that is still being written."""
    return folder / f".deskcheck-{os.urandom(8).hex()}.part"


def is_draft(name: str) -> bool:
    """Whether a name is one of `draft_in`'s, such as a killed command leaves behind."""
    return re.fullmatch(r"\.deskcheck-[0-9a-f]{16}\.part", name) is not None


@contextmanager
def replacing(path: Path, *, mode: int | None = None, durable: bool = False) -> Iterator[BinaryIO]:
    """Yield a file that takes the place of `path` once the block ends without an error.

    Args:
        path: The file to create or replace.
        mode: Its permission bits, set before anything is written.
        durable: Wait until the bytes are on the disk.
    """
    draft = draft_in(path.parent)
    try:
        with draft.open("xb") as file:
            if mode is not None:
                draft.chmod(mode)
            yield file
            if durable:
                file.flush()
                os.fsync(file.fileno())
        draft.replace(path)
    finally:
        draft.unlink(missing_ok=True)
