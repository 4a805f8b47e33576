"""The entry point: what this plugin offers."""

from __future__ import annotations

from pathlib import Path

from deskcheck import Family, ViewedFile, hookimpl, lazy_tasks
from deskcheck.reading import decode_text
from deskcheck_kit.views import Readers, holds
from deskcheck_kit.web.plugin import tape_view

API_VERSION = 1

_readers = Readers("deskcheck_onenote.readers")
_TASKS = {
    "archive-and-nest": "R04.06.01.01-T04",
    "tag-meetings": "R04.06.01.01-T08",
    "split-section": "R04.06.01.01-T13",
    "migrate-to-notion": "R04.06.01.01-T16",
    "garden-by-touch": "R04.06.01.01-T18",
}
_PAGE_MARK = b"<body data-absolute-enabled"


def _text(file: ViewedFile) -> str:
    return decode_text(file.data)


family = Family(
    lazy_tasks("onenote", "deskcheck_onenote.tasks", _TASKS),
    views=[
        _readers.view("onenote-page", "content:read_content", holds(_PAGE_MARK), given=_text),
        tape_view("OneNote", "deskcheck_onenote.readers.notebook:READER"),
    ],
    commands={"onenote": "deskcheck_onenote.commands:onenote"},
)


@hookimpl
def credentials() -> list[Path]:
    """Name the file that keeps the grader signed in."""
    from deskcheck_onenote.access import sign_in_file

    return [sign_in_file()]
