"""The things that a task checks: goals, guards and vetoes."""

from __future__ import annotations

from collections.abc import Callable
from typing import Generic, Literal, TypeVar

from msgspec import Struct

import deskcheck  # for annotations that name what in turn imports this module
from deskcheck._tasks.outcome import Outcome

V = TypeVar("V")

Kind = Literal["goal", "guard", "veto"]


class Criterion(Struct, Generic[V], frozen=True):
    """One thing that a task checks. Make it with `goal`, `guard` or `veto`.

    Attributes:
        id: Its name in verdicts.
        kind: How it bears on the score.
        weight: Its percentage.
        description: What it wants, without giving the answer away.
        judge: Judges it. None leaves that to the plugin's own `check` hook.
    """

    id: str
    kind: Kind
    weight: float
    description: str
    judge: Callable[[deskcheck.Case[V]], Outcome] | None = None


def goal(
    id: str,
    weight: float,
    description: str,
    judge: Callable[[deskcheck.Case[V]], Outcome] | None = None,
) -> Criterion[V]:
    """Declare something to be achieved. It must earn 0 on the starting state."""
    return Criterion(id, "goal", weight, description, judge)


def guard(
    id: str,
    weight: float,
    description: str,
    judge: Callable[[deskcheck.Case[V]], Outcome] | None = None,
) -> Criterion[V]:
    """Declare something to be left alone. By default it pays only alongside the goals."""
    return Criterion(id, "guard", weight, description, judge)


def veto(
    id: str, description: str, judge: Callable[[deskcheck.Case[V]], Outcome] | None = None
) -> Criterion[V]:
    """Declare damage that costs the whole score, under every policy and track."""
    return Criterion(id, "veto", 0, description, judge)
