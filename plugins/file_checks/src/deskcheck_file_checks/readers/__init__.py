"""Any file as typed JSON, by what it holds rather than by the app that wrote it."""

from __future__ import annotations

import hashlib
from collections.abc import Mapping

from deskcheck import BadEvidence, ViewedFile, limits
from deskcheck.reading import Archive, gunzip, open_sqlite
from deskcheck_file_checks.readers import gvariant
from deskcheck_file_checks.readers.databases import read_tables
from deskcheck_file_checks.readers.dconf import read_dconf
from deskcheck_file_checks.readers.documents import read_document
from deskcheck_file_checks.readers.model import Frame, Stored, Unread

COMPANIONS = ("-wal", "-journal")
"""The endings of the files that hold a database's latest changes."""

_SQLITE = b"SQLite format 3\0"
GZIP = b"\x1f\x8b"
_ZIP = (b"PK\x03\x04", b"PK\x05\x06")


def read_stored(data: bytes, companions: Mapping[str, bytes] | None = None) -> Stored:
    """Read a file. `companions` has the bytes of a database's other files, by their ending."""
    if data.startswith(GZIP):
        data = gunzip(data)
    if data.startswith(_SQLITE):
        with open_sqlite({"": data, **(companions or {})}) as database:
            return Stored("sqlite", Frame(tables=read_tables(database)))
    if data.startswith(gvariant.SIGNATURE) and b"\0" in data:
        return Stored("dconf", read_dconf(data))
    if data.startswith(_ZIP):
        return Stored("zip", _listing(Archive(data)))
    return read_document(data, limits.Budget(limits.DOCUMENT_SIZE, "it"))


def read_path(file: ViewedFile) -> Stored:
    """Read a file on the grader's own disk."""
    beside = {end: file.path.with_name(file.path.name + end) for end in COMPANIONS}
    present = {end: ViewedFile(path).data for end, path in beside.items() if path.is_file()}
    return read_stored(file.data, present)


def _listing(archive: Archive) -> Frame:
    room = limits.Budget(limits.DOCUMENT_SIZE, "the archive's text")
    # The smallest go first, so that a huge member costs no other its view.
    smallest_first = sorted(archive, key=archive.size)
    entries = {name: _entry(name, archive.read(name), room) for name in smallest_first}
    in_order = [entries[name] for name in archive]
    return Frame(entries=in_order, entry_count=len(entries), truncated=False)


def _entry(name: str, data: bytes, room: limits.Budget) -> Frame:
    try:
        stored = read_document(data, room)
    except BadEvidence as error:
        stored = Stored("binary", Unread(str(error)))
    return Frame(
        name=name,
        size=len(data),
        sha256=hashlib.sha256(data).hexdigest(),
        format=stored.format,
        view=stored.view,
        view_error=stored.view.reason if isinstance(stored.view, Unread) else None,
    )
