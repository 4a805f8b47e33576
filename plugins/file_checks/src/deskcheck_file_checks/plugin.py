"""The entry point: what this plugin offers."""

from __future__ import annotations

from pathlib import Path
from typing import Any

from deskcheck import Family, Task, View, ViewedFile, hookimpl

API_VERSION = 1


def _stored(file: ViewedFile) -> object:
    from deskcheck_file_checks.readers import read_path

    return read_path(file).shown()


def _is_file(file: ViewedFile) -> bool:
    return file.path.is_file()


family = Family(
    views=[View(name="stored", accepts=_is_file, read=_stored, raw=_stored, generic=True)],
    commands={
        "diff": "deskcheck_file_checks.commands:diff_command",
        "checks": "deskcheck_file_checks.commands:checks_command",
    },
)


@hookimpl
def load_task(source: bytes, path: Path | None) -> Task[Any] | None:
    """Make a task of a TOML or JSON task file, or of an agentenv bundle's `verify.py`."""
    from deskcheck_file_checks.tasks.building import build_task
    from deskcheck_file_checks.tasks.loading import is_task_file, read_task_file

    if path is not None and not is_task_file(source, path):
        return None
    return build_task(read_task_file(source, path), path)
