"""End states that hold a task's verdicts to what they must be. `deskcheck prove` runs them."""

from deskcheck._proofs.kinds import (
    Act,
    Proof,
    Proofs,
    cheat,
    hedge,
    in_turn,
    near_miss,
    recorded,
    solution,
)
from deskcheck._proofs.scene import Process, Scene

__all__ = [
    "Act",
    "Process",
    "Proof",
    "Proofs",
    "Scene",
    "cheat",
    "hedge",
    "in_turn",
    "near_miss",
    "recorded",
    "solution",
]
