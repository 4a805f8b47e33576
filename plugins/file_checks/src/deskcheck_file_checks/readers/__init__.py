"""Any file as typed JSON, by what it holds rather than by the app that wrote it."""

from __future__ import annotations

import hashlib
from collections.abc import Mapping

from deskcheck import BadEvidence, OverLimit, ViewedFile
from deskcheck.reading import Archive, gunzip, open_sqlite
from deskcheck_file_checks.readers.databases import read_tables
from deskcheck_file_checks.readers.documents import MAX_DOCUMENT_BYTES, read_document
from deskcheck_file_checks.readers.model import Frame, Stored, Unread

__all__ = ["COMPANIONS", "read_path", "read_stored"]

COMPANIONS = ("-wal", "-journal")
"""The endings of the files that hold a database's latest changes."""

_SQLITE = b"SQLite format 3\0"
_GZIP = b"\x1f\x8b"
_ZIP = (b"PK\x03\x04", b"PK\x05\x06")
_MAX_BYTES_VIEWED = 2 * MAX_DOCUMENT_BYTES


def read_stored(data: bytes, companions: Mapping[str, bytes] | None = None) -> Stored:
    """Read a file. `companions` has the bytes of a database's other files, by their ending."""
    if data.startswith(_GZIP):
        data = gunzip(data)
    if data.startswith(_SQLITE):
        with open_sqlite({"": data, **(companions or {})}) as database:
            return Stored("sqlite", Frame(tables=read_tables(database)))
    if data.startswith(_ZIP):
        return Stored("zip", _listing(Archive(data)))
    return read_document(data)


def read_path(file: ViewedFile) -> Stored:
    """Read a file on the grader's own disk."""
    beside = {end: file.path.with_name(file.path.name + end) for end in COMPANIONS}
    present = {end: ViewedFile(path).data for end, path in beside.items() if path.is_file()}
    return read_stored(file.data, present)


def _listing(archive: Archive) -> Frame:
    entries, room = [], _MAX_BYTES_VIEWED
    # The smallest go first, so that a huge member costs no other its view.
    for name in sorted(archive, key=archive.size):
        room -= archive.size(name)
        entries.append(_entry(name, archive.read(name), has_room=room >= 0))
    order = {name: number for number, name in enumerate(archive)}
    entries.sort(key=lambda entry: order[entry["name"]])
    return Frame(entries=entries, entry_count=len(entries), truncated=False)


def _entry(name: str, data: bytes, *, has_room: bool) -> Frame:
    try:
        if not has_room:
            raise OverLimit(f"only {_MAX_BYTES_VIEWED >> 20} MiB of an archive are read")
        stored = read_document(data)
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
