"""The entry point: what this plugin offers."""

from __future__ import annotations

import zlib

from deskcheck import Family, View, ViewedFile, lazy_tasks
from deskcheck_kit.views import Readers

API_VERSION = 1

_readers = Readers("deskcheck_apple_notes.readers")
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


def _body(file: ViewedFile) -> object:
    return {"paragraphs": _readers["body:read_body"](file.data)}


family = Family(
    lazy_tasks("apple_notes", "deskcheck_apple_notes.tasks", _TASKS),
    views=[
        _readers.sqlite_view("apple-notes", "notestore:read_library", _is_store),
        View(name="apple-note-body", accepts=_is_body, read=_body),
    ],
)
