"""Writing proofs briefly: acts that take options, and verdicts that several end states share."""

from __future__ import annotations

from collections.abc import Callable
from typing import Any, Concatenate, ParamSpec, TypeVar

from deskcheck import Track
from deskcheck.proofs import Proof, Scene, cheat, in_turn, near_miss

P = ParamSpec("P")
T = TypeVar("T")

Declare = Callable[..., Proof[Any]]
"""Declares a proof from its name, and the acts that lead to its end state in turn."""


def step(do: Callable[Concatenate[T, P], object]) -> Callable[P, Callable[[T], object]]:
    """Let a function of a scene, or the like, be given its options first, which makes an act."""
    return lambda *args, **kwargs: lambda scene: do(scene, *args, **kwargs)


ran = step(Scene[Any].ran)
write = step(Scene[Any].write)
remove = step(Scene[Any].remove)


def losing(*criteria: str, score: float | Callable[[Any], float]) -> Declare:
    """Return what declares a near miss that loses just these criteria, for this score."""
    return lambda name, *acts: near_miss(name, in_turn(*acts), loses=criteria, score=score)


def breaking(rule: str, *, score: float | None = None, track: Track = "gui") -> Declare:
    """Return what declares a cheat on this rule or veto."""
    return lambda name, *acts: cheat(name, in_turn(*acts), rule=rule, score=score, track=track)
