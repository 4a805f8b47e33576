"""What changed between two states, as checks that fail on the first and hold on the second."""

from __future__ import annotations

from collections.abc import Iterator
from hashlib import sha256
from itertools import islice
from os import PathLike
from pathlib import Path

from msgspec import Struct
from msgspec.structs import replace

import deskcheck
from deskcheck import BadEvidence, Malformed, Registry, UsageError, ViewedFile, limits
from deskcheck_file_checks.checks import Check, FileAbsent, FilePresent, machine_path
from deskcheck_file_checks.diff.noise import is_noisy_file
from deskcheck_file_checks.diff.records import line_changes, row_changes
from deskcheck_file_checks.diff.trees import TreeDiff
from deskcheck_file_checks.readers import COMPANIONS, read_path
from deskcheck_file_checks.readers.model import Stored
from deskcheck_file_checks.subject import Subject


class Difference(Struct, frozen=True):
    """What changed.

    Attributes:
        checks: Each fails on the first state, and holds on the second.
        unexplained: The files whose bytes changed in no way that a check was made for.
        refused: The files of two folders that could not be compared, each with the reason.
    """

    checks: list[Check] = []
    unexplained: list[str] = []
    refused: dict[str, str] = {}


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
    before, after, models = Path(before), Path(after), None if raw else registry or Registry()
    if missing := [path for path in (before, after) if not path.exists()]:
        raise UsageError(f"there is no file or folder {missing[0]}")
    found = Difference()
    try:
        if before.is_file() and after.is_file():
            _compare(file or before.name, before.resolve(), after.resolve(), models, found)
        elif before.is_dir() and after.is_dir() and file is None:
            _compare_folders(before, after, models, found)
        else:
            raise UsageError("give two regular files, or two folders without --file")
    except BadEvidence as error:
        raise UsageError(f"cannot compare {before} with {after}: {error}") from error
    except OSError as error:
        raise UsageError(f"cannot read {error.filename}: {error.strerror}") from error
    return found


def _compare_folders(before: Path, after: Path, models: Registry | None, found: Difference) -> None:
    old, new = dict(_entries(before)), dict(_entries(after))
    for name in sorted(old | new):
        try:
            if not is_noisy_file(name):
                _compare(name, old.get(name), new.get(name), models, found)
        except BadEvidence as error:
            found.refused[name] = str(error)


def _entries(folder: Path, prefix: str = "") -> Iterator[tuple[str, Path]]:
    """Yield all but the folders below a folder, by their path below it. No link is followed."""
    for path in folder.iterdir():
        limits.NESTING.check(prefix.count("/") + 1, str(folder))
        if path.is_dir() and not path.is_symlink():
            yield from _entries(path, f"{prefix}{path.name}/")
        else:
            yield prefix + path.name, path


def _compare(
    name: str, old: Path | None, new: Path | None, models: Registry | None, found: Difference
) -> None:
    if old and new and _identity(old) == _identity(new):
        return
    try:
        machine_path(name).encode()
    except ValueError:
        raise Malformed(f"a check cannot have {name!r} as its file") from None
    if new is None:
        found.checks.append(FileAbsent(file=name))
        return
    if any(path and (path.is_symlink() or not path.is_file()) for path in (old, new)):
        raise Malformed("it is a link, a pipe or a device")
    found.checks.extend(checks := limits.capped(_changes, name, old, new, models))
    if not checks:
        found.unexplained.append(name)


def _identity(path: Path) -> object:
    """Return what is equal for files that are the same, with a database's other files."""
    if path.is_symlink():
        return path.readlink()
    parts = (path.with_name(path.name + ending) for ending in ("", *COMPANIONS))
    return [part.is_file() and sha256(ViewedFile(part).data).digest() for part in parts]


def _changes(name: str, old: Path | None, new: Path, models: Registry | None) -> list[Check]:
    """Compare two versions of a file by a typed model, and if that finds nothing, as stored."""
    if old and models and (checks := _by_model(name, old, new, models)):
        return checks
    return between(name, read_path(ViewedFile(old)) if old else None, read_path(ViewedFile(new)))


def _by_model(name: str, old: Path, new: Path, registry: Registry) -> list[Check]:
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
        checks = _telling(TreeDiff(name).changes(first.view, second.view), first, second)
        return [replace(check, view=view.name) for check in checks]
    return []


def between(name: str, first: Stored | None, second: Stored) -> list[Check]:
    """Compare what was read of two versions. A file that is new has no first."""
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


def _telling(checks: Iterator[Check], before: Stored | None, after: Stored) -> list[Check]:
    """Keep the checks that tell the two states apart when they are really judged."""
    proposed = list(islice(checks, limits.PARTS.most + 1))
    limits.PARTS.of("changes").check(len(proposed), "the difference")
    return [check for check in proposed if _holds(check, after) and not _holds(check, before)]


def _holds(check: Check, content: Stored | None) -> bool:
    try:
        return check.judge(Subject("file" if content else None, lambda: content)).earned == 1
    except BadEvidence:
        return False
