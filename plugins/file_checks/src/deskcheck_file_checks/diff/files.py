"""Changes in one file, each tried as a check on both of its versions."""

from __future__ import annotations

from collections.abc import Iterator
from itertools import islice
from pathlib import Path

from msgspec.structs import replace

import deskcheck
from deskcheck import BadEvidence, Registry, UsageError, ViewedFile, limits
from deskcheck_file_checks.checks import Check, FilePresent
from deskcheck_file_checks.diff.records import line_changes, row_changes
from deskcheck_file_checks.diff.trees import TreeDiff
from deskcheck_file_checks.readers import read_path
from deskcheck_file_checks.readers.model import Stored
from deskcheck_file_checks.subject import Subject


def changes(name: str, old: Path | None, new: Path, models: Registry | None) -> list[Check]:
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
