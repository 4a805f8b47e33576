"""End states for each task, in the shape that its app leaves."""

from __future__ import annotations

import sqlite3
from collections.abc import Callable
from contextlib import closing
from typing import Any, Concatenate, ParamSpec

from deskcheck.proofs import Act, Proof, Scene, in_turn, near_miss

P = ParamSpec("P")


def step(do: Callable[Concatenate[Scene[Any], P], object]) -> Callable[P, Act[Any]]:
    """Let a function of a scene be given its other arguments first, which makes it an act."""
    return lambda *args, **kwargs: lambda scene: do(scene, *args, **kwargs)


ran = step(Scene.ran)
write = step(Scene.write)
remove = step(Scene.remove)


def losing(*criteria: str, score: float) -> Callable[..., Proof[Any]]:
    """Return what declares, from a name and some acts, a near miss that loses these criteria."""
    return lambda name, *acts: near_miss(name, in_turn(*acts), loses=criteria, score=score)


def database(script: str) -> bytes:
    """Return the SQLite file that some statements make."""
    with closing(sqlite3.connect(":memory:")) as made:
        made.executescript(script)
        return made.serialize()
