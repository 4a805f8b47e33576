"""Folders of task files. One stands wherever a family does, and a plugin can ship one."""

from __future__ import annotations

import re
from os import PathLike
from pathlib import Path

from deskcheck._tasks.task import LazyTask

_SUFFIXES = (".toml", ".json", ".py")
_NO_TASKS = ("_", ".", "test_", "conftest.", "pyproject.")


def task_file_at(path: Path) -> Path | None:
    """Return the file that a path names: itself, or the `task.toml` or the like in a folder."""
    try:
        places = (path, *(path / f"task{suffix}" for suffix in _SUFFIXES))
        return next((place for place in places if place.is_file()), None)
    except (OSError, ValueError):
        return None


def members(folder: Path) -> list[Path]:
    """Return the files that may be a folder's tasks: those in it, and its folders' task files."""
    if own := task_file_at(folder):
        return [own]
    entries = (each for each in sorted(folder.iterdir()) if not each.name.startswith(_NO_TASKS))
    return [file for file in map(task_file_at, entries) if file and file.suffix in _SUFFIXES]


def task_files(family: str, folder: str | PathLike[str]) -> list[LazyTask]:
    """List a folder of task files as a family's tasks, each named for its file or its folder."""
    return [
        LazyTask(f"{family}/{_slug(file)}", None, str(file))
        for file in members(Path(folder).absolute())
    ]


def _slug(file: Path) -> str:
    name = file.parent.name if file.stem == "task" else file.stem
    return re.sub("[^a-z0-9]+", "-", name.lower()).strip("-")
