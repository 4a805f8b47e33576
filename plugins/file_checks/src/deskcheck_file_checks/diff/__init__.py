"""What changed between two states, as checks that fail on the first and hold on the second."""

from __future__ import annotations

from collections.abc import Iterator
from os import PathLike
from pathlib import Path

from msgspec import Struct
from msgspec.structs import replace

import deskcheck
from deskcheck import BadEvidence, Registry, UsageError, ViewedFile
from deskcheck_file_checks.checks import Check, Subject
from deskcheck_file_checks.checks.base import machine_path
from deskcheck_file_checks.checks.files import FileAbsent, FilePresent
from deskcheck_file_checks.diff.noise import is_noisy_file
from deskcheck_file_checks.diff.records import line_changes, row_changes
from deskcheck_file_checks.diff.trees import TreeDiff
from deskcheck_file_checks.readers import read_path
from deskcheck_file_checks.readers.model import Stored, Unread
from deskcheck_file_checks.tasks.states import files_below

__all__ = ["Difference", "diff"]


class Difference(Struct, frozen=True):
    """What changed.

    Attributes:
        checks: Each fails on the first state, and holds on the second.
        unexplained: The files whose bytes changed in no way that a check was made for.
    """

    checks: list[Check]
    unexplained: list[str]


def diff(
    before: str | PathLike[str],
    after: str | PathLike[str],
    *,
    file: str | None = None,
    raw: bool = False,
    registry: Registry | None = None,
) -> Difference:
    """Compare two files, or two folders that each stand for the home folder.

    Args:
        before: The start.
        after: The end.
        file: For two files, their path in the checks; by default, the name of the first.
        raw: Compare files as stored, even where an installed family has a typed model.
        registry: The plugins whose models to use.
    """
    registry = registry or Registry()
    checks, unexplained = list[Check](), []
    for name, old, new in _pairs(Path(before), Path(after), file):
        try:
            found = None if raw else _by_model(name, old, new, registry)
            found = found or _by_content(name, old, new)
            if not found and old and new and ViewedFile(old).data != ViewedFile(new).data:
                unexplained.append(name)
        except BadEvidence as error:
            raise UsageError(f"cannot compare {name}: {error}") from error
        except OSError as error:
            raise UsageError(f"cannot read {error.filename}: {error.strerror}") from error
        checks += found
    return Difference(checks, unexplained)


def _pairs(
    before: Path, after: Path, file: str | None
) -> Iterator[tuple[str, Path | None, Path | None]]:
    if missing := [path for path in (before, after) if not path.exists()]:
        raise UsageError(f"there is no file or folder {missing[0]}")
    if before.is_file() and after.is_file():
        try:
            machine_path(name := file or before.name)
        except ValueError as error:
            raise UsageError(f"--file {error}") from error
        yield name, before, after
    elif before.is_dir() and after.is_dir() and file is None:
        old, new = files_below(before), files_below(after)
        names = [name for name in sorted(old | new) if not is_noisy_file(name)]
        yield from ((name, old.get(name), new.get(name)) for name in names)
    else:
        raise UsageError("give two files, or two folders without --file")


def _by_model(name: str, old: Path | None, new: Path | None, registry: Registry) -> list[Check]:
    """Compare by the first typed view that knows the file, as that ignores how it was stored."""
    if old is None or new is None:
        return []
    viewed = ViewedFile(new)
    for _, view in registry.views:
        try:
            if view.generic or view.accepts is None or not view.accepts(viewed):
                continue
            first, second = (
                Stored("model", deskcheck.view(path, kind=view.name, registry=registry))
                for path in (old, new)
            )
        except (BadEvidence, UsageError):
            continue
        changes = TreeDiff(name).changes(first.view, second.view)
        return [replace(check, view=view.name) for check in _telling(changes, first, second)]
    return []


def _by_content(name: str, old: Path | None, new: Path | None) -> list[Check]:
    if new is None:
        return [FileAbsent(file=name)]
    first, second = _read(old) if old else None, _read(new)
    comparable = first if first and first.format == second.format else None
    if second.format == "text":
        changes = line_changes(name, (first and first.lines) or [], second.lines or [])
    elif second.format == "sqlite":
        tables = comparable.view["tables"] if comparable else {}
        changes = row_changes(name, tables, second.view["tables"])
    else:
        changes = TreeDiff(name).changes(comparable.view if comparable else {}, second.view)
    created: list[Check] = [FilePresent(file=name)] if first is None else []
    return created + _telling(changes, first, second)


def _read(path: Path) -> Stored:
    try:
        return read_path(ViewedFile(path))
    except BadEvidence as error:
        return Stored("binary", Unread(str(error)))


def _telling(checks: Iterator[Check], before: Stored | None, after: Stored) -> list[Check]:
    """Keep the checks that tell the two states apart when they are really judged."""
    return [check for check in checks if _holds(check, after) and not _holds(check, before)]


def _holds(check: Check, content: Stored | None) -> bool:
    try:
        return check.judge(Subject("file" if content else None, lambda: content)).earned == 1
    except BadEvidence:
        return False
