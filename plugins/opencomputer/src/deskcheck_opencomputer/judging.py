"""Judging one check from what its verifier printed."""

from __future__ import annotations

import json

from deskcheck import Case, GraderError, Outcome, Unavailable
from deskcheck_opencomputer.checkout import RESTORE, Check, Source
from deskcheck_opencomputer.expressions import holds
from deskcheck_opencomputer.verifier import read_answers

ANSWERS = "answers"


def require_unchanged(source: Source, fingerprint: str) -> None:
    """Refuse an episode that was set up from another version of the task, or of its verifier."""
    if fingerprint != source.fingerprint:
        raise GraderError(
            f"{source.spec.id} or its verifier has changed since this episode was set up: "
            f"name the checkout that it came from, or {RESTORE}"
        )


def judge(source: Source, number: int, case: Case[str]) -> Outcome:
    """Judge a task's check. Without an answer at the start, nobody knows if it is a goal."""
    require_unchanged(source, case.values)
    check = source.spec.verification[number]
    start = case.before.item(ANSWERS, read_answers)[number]
    end = case.after.item(ANSWERS, read_answers)[number]
    start.result(is_start=True)
    is_met, wanted, found = _compared(check, end.result(is_start=False))
    return Outcome(is_met, f"{check.description} ({wanted})".lstrip(), found, check.command)


def _compared(check: Check, result: object) -> tuple[bool, str, str]:
    found = json.dumps(result, ensure_ascii=False)
    if check.expression is not None:
        return holds(check.expression, result), check.expression, found
    if not isinstance(result, dict):
        raise Unavailable(f"its verifier printed no object in which to find {check.key}")
    wanted = f"{check.key} is {json.dumps(check.expected, ensure_ascii=False)}"
    return result.get(check.key) == check.expected, wanted, found
