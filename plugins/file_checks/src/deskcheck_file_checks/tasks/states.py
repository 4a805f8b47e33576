"""Reading the start and the end states that a task file names."""

from __future__ import annotations

from pathlib import Path
from typing import Literal

from deskcheck import UsageError
from deskcheck_file_checks.checks.base import machine_path
from deskcheck_file_checks.tasks.fields import Content, State
from deskcheck_file_checks.tasks.loading import Template
from deskcheck_file_checks.tasks.values import Values, filled_file, names_in

KEEPER = ".gitkeep"
"""Holds an empty folder in Git, and is no part of a state."""

Entries = dict[str, bytes | Literal["folder"] | None]
"""Each machine path with its content, or None if it is absent."""


def read_start(template: Template, values: Values) -> Entries:
    """Return the starting files. Without its path, a task file has none."""
    return _read(template, template.at(values).start, values, "start")


def read_end(template: Template, end: State, values: Values) -> Entries:
    """Return what a run leaves. A folder is the whole state, so what it lacks was deleted."""
    entries = _read(template, end, values, "end")
    if not isinstance(end, str):
        return entries
    start = read_start(template, values)
    return {path: None for path in start if path.startswith("~/")} | entries


def sources_of(template: Template, state: State) -> list[Path]:
    """Return the files and folders that a state is read from."""
    names = state.values() if isinstance(state, dict) else [state]
    return [template.beside(each) for each in names if isinstance(each, str)]


def require_values_used(template: Template) -> None:
    """Refuse a value that changes what is asked, and neither the checks nor the start."""
    if template.path is None or not template.first_values:
        return
    start = _read(template, template.first.start, {}, "start")
    rest = (template.fields["checks"], template.fields.get("start"), start)
    used = {name.partition(".")[0] for name in names_in(str(rest))}
    for name in names_in(str(template.fields.get("instruction", ""))):
        if name.partition(".")[0] not in used:
            raise UsageError(
                f"{template.path}: the instruction varies by {{{{{name}}}}}, and no check or "
                "starting file does, so other seeds would be graded wrongly: put it in a check"
            )


def _read(template: Template, state: State, values: Values, field: str) -> Entries:
    if template.path is None:
        return {}
    if isinstance(state, str):
        if not (folder := template.beside(state)).is_dir():
            raise UsageError(f"{template.path}, {field}: there is no folder {folder}")
        return _folder(folder, values, has_folders=template.first.format > 1)
    entries: Entries = {}
    for name, source in state.items():
        if isinstance(source, Content):
            text = None if source.text is None else source.text.encode()
            entries[machine_path(name)] = "folder" if source.folder else text
        elif (path := template.beside(source)).is_file():
            entries[machine_path(name)] = _bytes(path, values)
        else:
            raise UsageError(
                f"{template.path}, {field}, {name}: there is no file {path}. "
                'To give the content itself, write { text = "..." }'
            )
    return entries


def _folder(folder: Path, values: Values, *, has_folders: bool) -> Entries:
    entries: Entries = {}
    for path in sorted(folder.rglob("*")):
        below = path.relative_to(folder).as_posix().encode(errors="surrogateescape")
        name = "~/" + filled_file(below, values).decode(errors="surrogateescape")
        if path.is_file() and not (has_folders and path.name == KEEPER):
            entries[name] = _bytes(path, values)
        elif has_folders and path.is_dir():
            entries[name] = "folder"
    return entries


def _bytes(path: Path, values: Values) -> bytes:
    try:
        data = path.read_bytes()
    except OSError as error:
        raise UsageError(f"cannot read {path}: {error.strerror}") from error
    return data if b"\0" in data else filled_file(data, values)  # only a text can take them
