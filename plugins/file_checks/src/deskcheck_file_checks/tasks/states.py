"""The files of a task's start and end."""

from __future__ import annotations

from pathlib import Path

from deskcheck import UsageError
from deskcheck_file_checks.checks.base import machine_path
from deskcheck_file_checks.tasks.model import Content, State

Files = dict[str, Path | bytes | None]
"""Each machine path with its content, where that is on disk, or None if it is absent."""


def locate(state: State, task_file: Path, field: str) -> Files:
    """Find a state's files, which are named from the task file's own folder.

    Raises:
        UsageError: One is not there.
    """
    if isinstance(state, str):
        if not (folder := task_file.parent / state).is_dir():
            raise UsageError(f"{task_file}, {field}: there is no folder {folder}")
        found = (path for path in sorted(folder.rglob("*")) if path.is_file())
        return {f"~/{path.relative_to(folder).as_posix()}": path for path in found}
    files: Files = {}
    for name, source in state.items():
        if isinstance(source, Content):
            files[machine_path(name)] = None if source.text is None else source.text.encode()
        elif (path := task_file.parent / source).is_file():
            files[machine_path(name)] = path
        else:
            raise UsageError(
                f"{task_file}, {field}, {name}: there is no file {path}. "
                'To give the content itself, write { text = "..." }'
            )
    return files


def content_of(source: Path | bytes) -> bytes:
    """Return a file's bytes."""
    try:
        return source if isinstance(source, bytes) else source.read_bytes()
    except OSError as error:
        raise UsageError(f"cannot read {error.filename}: {error.strerror}") from error
