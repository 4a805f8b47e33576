"""Writing a file so that a kill or a full disk leaves the old one, and never half of the new."""

from __future__ import annotations

import secrets
from pathlib import Path


def write_whole(path: Path, data: bytes, *, mode: int = 0o666) -> None:
    """Create or replace a regular file."""
    draft = path.with_name(f".{secrets.token_hex(8)}.part")
    try:
        draft.touch(mode)
        draft.write_bytes(data)
        draft.replace(path)
    finally:
        draft.unlink(missing_ok=True)
