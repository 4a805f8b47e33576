"""Judging files that must be left alone."""

from __future__ import annotations

from collections.abc import Iterable
from typing import Any

from deskcheck import Case, GraderError, Outcome
from deskcheck.text import listed


def kept(case: Case[Any], path: str) -> Outcome:
    """Earn 1 if a file or a link is as it was at the start."""
    if (old := case.before.info(path)) is None:
        raise GraderError(f"the recorded start lacks {path}: set the task up again")
    if (new := case.after.info(path)) is None:
        return Outcome(0, "as it was", f"{path} is gone", path)
    is_same = new.target == old.target and case.after.digest(path) == case.before.digest(path)
    return Outcome(is_same, "as it was", "as it was" if is_same else f"{path} has changed", path)


def none_gone(case: Case[Any], paths: Iterable[str]) -> Outcome:
    """Earn 1 if others' files are all still there. Their own updaters may have rewritten them."""
    gone = sorted(path for path in paths if not case.after.exists(path))
    observed = f"gone: {listed(gone)}" if gone else "still there"
    return Outcome(not gone, "still there", observed, gone[0] if gone else "")
