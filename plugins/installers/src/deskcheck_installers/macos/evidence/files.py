"""Judging a file that must be left alone."""

from __future__ import annotations

from typing import Any

from deskcheck import Case, GraderError, Outcome


def kept(case: Case[Any], path: str) -> Outcome:
    """Earn 1 if a file or a link is as it was at the start."""
    if (old := case.before.info(path)) is None:
        raise GraderError(f"the recorded start lacks {path}: set the task up again")
    if (new := case.after.info(path)) is None:
        return Outcome(0, "as it was", f"{path} is gone", path)
    is_same = new.target == old.target and case.after.digest(path) == case.before.digest(path)
    return Outcome(is_same, "as it was", "as it was" if is_same else f"{path} has changed", path)
