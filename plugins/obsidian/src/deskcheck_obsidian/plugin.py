"""The entry point: what this plugin offers."""

from __future__ import annotations

from deskcheck import Family, ViewedFile, lazy_tasks
from deskcheck_kit.views import Readers, its_path

API_VERSION = 1

_readers = Readers("deskcheck_obsidian")
_TASKS = {
    "tag-inbox": "R04.06.01.01-T02",
    "merge-duplicates": "R04.06.01.01-T06",
    "roadmap-canvas": "R04.06.01.01-T09",
    "repair-links": "R04.06.01.01-T11",
    "split-notes": "R04.06.01.01-T15",
    "repair-links-by-script": "R04.06.01.01-T17",
}


def _is_vault(file: ViewedFile) -> bool:
    marks = (".obsidian", "*.md", "*/*.md")
    return file.path.is_dir() and any(next(file.path.glob(mark), None) for mark in marks)


family = Family(
    lazy_tasks("obsidian", "deskcheck_obsidian.tasks", _TASKS),
    views=[
        _readers.view("note", "readers:read_note", None, ".md"),
        _readers.view("canvas", "readers.canvas:read_canvas", None, ".canvas"),
        _readers.view("vault", "views:overview", _is_vault, given=its_path),
    ],
)
