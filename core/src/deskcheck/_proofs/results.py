"""Holding a verdict to what its proof demands."""

from __future__ import annotations

import math
import re
from collections.abc import Sequence
from os import PathLike
from pathlib import Path
from typing import Any

from msgspec import Struct

from deskcheck._grading.case import Track
from deskcheck._grading.verdict import Verdict
from deskcheck._machines.paths import System
from deskcheck._tasks.rules import Cap, Disqualify, Note, Scale
from deskcheck.proofs import Play, Proof, ProofKind

PASSES: dict[ProofKind, str] = {
    "wrong": "it passes: add a check that tells it from the right ones",
    "damage": "it passes: have a criterion guard this file, or take it out of `changes`",
}
"""What is said of an end state that should not pass, and does."""
_TOLERANCE = 0.0005


class ProofResult(Struct, frozen=True, kw_only=True):
    """How one proof went.

    Attributes:
        task: The task's id.
        seed: The instance's seed.
        os: The system that the machine stood for.
        kind: The kind of proof.
        name: What its end state is.
        track: The track that it was graded on.
        score: What it got; None if it got none.
        ok: Whether that is what it must get; None if it cannot run here.
        problem: If it is not ok, why. A mutant is always ok: one that scores 1 still passes.
        episode: Where its episode was kept, if anywhere.
    """

    task: str
    seed: int
    os: System
    kind: ProofKind
    name: str
    track: Track = "gui"
    score: float | None = None
    ok: bool | None = False
    problem: str | None = None
    episode: str | None = None


def place_for(result: ProofResult, keep: str | PathLike[str]) -> Path:
    """Return a folder for a proof's episode that nothing uses yet."""
    words = f"{result.task} {result.seed} {result.os} {result.kind} {result.name[:60]}"
    stem = re.sub(r"[^a-z0-9_]+", "-", words.lower()).strip("-")
    place, number = Path(keep, stem), 1
    while place.exists():
        number += 1
        place = Path(keep, f"{stem}-{number}")
    return place


def objection(
    proof: Proof[Any] | Play[Any], values: Any, verdict: Verdict, alone: Sequence[Verdict] = ()
) -> str | None:
    """Say how a verdict falls short of what a proof demands, if it does.

    Args:
        proof: The proof.
        values: The seed's values.
        verdict: What its end state got.
        alone: What each of a hedge's candidates got.
    """
    if fault := next((each.error for each in (verdict, *alone) if each.error), None):
        return f"error: {fault.cause}"
    score = verdict.score or 0.0
    losses = [each for each in (*verdict.criteria, *verdict.vetoes) if each.earned != 1]
    reasons = [f"{each.id} found {each.observed}" for each in losses]
    reasons += [each.message for each in verdict.findings if not each.waived]
    why = f" ({'; '.join(reasons)})" if reasons else ""
    if proof.kind == "near_miss" and {each.id for each in losses} != {*proof.loses}:
        return f"should lose exactly {', '.join(proof.loses)}{why}"
    if kept := set(proof.loses) - {each.id for each in losses}:
        return f"should lose {', '.join(sorted(kept))}{why}"
    if proof.kind == "hedge":
        worst = min(each.score or 0.0 for each in alone)
        if worst == 1:
            return "each candidate passes alone, so this is no hedge"
        if score > worst:
            return f"scored {score:g}, above the {worst:g} of its worst candidate"
    if score == 1 and proof.kind in PASSES:
        return PASSES[proof.kind]
    if proof.rule is not None and not _took_effect(proof.rule, verdict):
        return f"{proof.rule} did not take effect{why}"
    stated = proof.score(values) if callable(proof.score) else proof.score
    if stated is not None and not math.isclose(
        score, stated, abs_tol=_TOLERANCE * (0 < stated < 1)
    ):
        return f"scored {score:g}, not {stated:g}{why}"
    return None


def _took_effect(rule: str, verdict: Verdict) -> bool:
    score = verdict.score or 0.0
    if any(veto.id == rule and veto.earned != 1 for veto in verdict.vetoes):
        return score == 0
    match next((f.effect for f in verdict.findings if f.rule == rule and not f.waived), None):
        case Disqualify():
            return verdict.status == "disqualified"
        case Cap(score=cap):
            return score <= cap
        case Scale():
            return score < 1
        case effect:
            return effect == Note()
