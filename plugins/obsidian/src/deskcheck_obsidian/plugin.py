"""The entry point: what this plugin offers."""

from __future__ import annotations

from deskcheck import Family, View, ViewedFile, lazy_tasks

API_VERSION = 1

_TASKS = {
    "tag-inbox": "R04.06.01.01-T02",
    "merge-duplicates": "R04.06.01.01-T06",
    "roadmap-canvas": "R04.06.01.01-T09",
    "repair-links": "R04.06.01.01-T11",
    "split-notes": "R04.06.01.01-T15",
    "repair-links-by-script": "R04.06.01.01-T17",
}


def _note(file: ViewedFile) -> object:
    from deskcheck_obsidian.readers import read_note

    return read_note(file.data)


def _canvas(file: ViewedFile) -> object:
    from deskcheck_obsidian.readers.canvas import read_canvas

    return read_canvas(file.data)


def _is_vault(file: ViewedFile) -> bool:
    marks = (".obsidian", "*.md", "*/*.md")
    return file.path.is_dir() and any(next(file.path.glob(mark), None) for mark in marks)


def _vault(folder: ViewedFile) -> object:
    from deskcheck_obsidian.views import overview

    return overview(folder.path)


family = Family(
    lazy_tasks("obsidian", "deskcheck_obsidian.tasks", _TASKS),
    views=[
        View(name="note", suffixes=(".md",), read=_note),
        View(name="canvas", suffixes=(".canvas",), read=_canvas),
        View(name="vault", accepts=_is_vault, read=_vault),
    ],
)
