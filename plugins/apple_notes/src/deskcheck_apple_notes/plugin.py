"""The entry point: what this plugin offers."""

from __future__ import annotations

import zlib

from deskcheck import Family, View, ViewedFile, lazy_tasks
from deskcheck.reading import open_sqlite

API_VERSION = 1

_TASKS = {
    "file-notes": "R04.06.01.01-T01",
    "receipts-smart-folder": "R04.06.01.01-T05",
    "merge-recipes": "R04.06.01.01-T12",
    "move-out-checklist": "R04.06.01.01-T19",
}


def _is_store(file: ViewedFile) -> bool:
    return file.head.startswith(b"SQLite format 3\0") and b"ZICCLOUDSYNCINGOBJECT" in file.data


def _is_body(file: ViewedFile) -> bool:
    """Whether it is gzip that unpacks to the two fields with which Notes begins any document."""
    try:
        return zlib.decompressobj(wbits=31).decompress(file.head, 3) == b"\x08\x00\x12"
    except zlib.error:
        return False


def _library(file: ViewedFile) -> object:
    from deskcheck_apple_notes.readers.notestore import read_library

    with open_sqlite(file.path) as database:
        return read_library(database)


def _body(file: ViewedFile) -> object:
    from deskcheck_apple_notes.readers.body import read_body

    return {"paragraphs": read_body(file.data)}


family = Family(
    lazy_tasks("apple_notes", "deskcheck_apple_notes.tasks", _TASKS),
    views=[
        View(name="apple-notes", accepts=_is_store, read=_library),
        View(name="apple-note-body", accepts=_is_body, read=_body),
    ],
)
