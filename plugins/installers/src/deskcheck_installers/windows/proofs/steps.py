"""Building an end state from steps."""

from __future__ import annotations

from typing import TypeVar

from deskcheck.proofs import Act, Scene

V = TypeVar("V")


def in_turn(*steps: Act[V]) -> Act[V]:
    """Return the act of doing each step, in order."""

    def act(scene: Scene[V]) -> None:
        for step in steps:
            step(scene)

    return act
