"""Putting a proof together from steps."""

from __future__ import annotations

from typing import TypeVar

from deskcheck.proofs import Act

V = TypeVar("V")


def steps(*acts: Act[V]) -> Act[V]:
    """Do one thing after another."""
    return lambda scene: [act(scene) for act in acts]
