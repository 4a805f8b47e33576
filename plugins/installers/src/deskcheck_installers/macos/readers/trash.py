"""A Trash folder. It has no index: what is in it may be renamed, and is known by its content."""

from __future__ import annotations

import hashlib
from pathlib import Path

from msgspec import Struct

from deskcheck import Malformed, limits
from deskcheck_installers.macos.readers.bundles import INFO, identifier_in


class Trashed(Struct, frozen=True, omit_defaults=True):
    """Something in the Trash, with the `sha256` of a file or the `identifier` of an app."""

    name: str
    sha256: str | None = None
    identifier: str | None = None


def read_trash(folder: Path) -> list[Trashed]:
    """List a Trash folder. Links are not followed."""
    if not folder.is_dir():
        raise Malformed("it is not a folder")
    entries = sorted(entry for entry in folder.iterdir() if entry.name != ".DS_Store")
    limits.FILE_COUNT.check(len(entries), "the Trash")
    return [_trashed(entry) for entry in entries]


def _trashed(entry: Path) -> Trashed:
    if entry.is_symlink():
        return Trashed(entry.name)
    if entry.is_file():
        with entry.open("rb") as file:
            return Trashed(entry.name, sha256=hashlib.file_digest(file, "sha256").hexdigest())
    if (info := entry / INFO).is_file():
        limits.DOCUMENT_SIZE.check(info.stat().st_size, f"{entry.name}/{INFO}")
        return Trashed(entry.name, identifier=identifier_in(info.read_bytes()))
    return Trashed(entry.name)
