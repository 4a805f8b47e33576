"""End states that hold a task's verdicts to what they must be. `deskcheck prove` runs them."""

from __future__ import annotations

from collections.abc import Callable, Mapping, Sequence
from contextlib import AbstractContextManager
from pathlib import Path
from typing import Any, Generic, Literal, TypeVar

from msgspec import Struct

from deskcheck._grading.case import Track
from deskcheck._machines.paths import SYSTEMS, System
from deskcheck._proofs.player import Player, Point
from deskcheck._proofs.scene import Process, Scene

__all__ = [
    "Act",
    "Play",
    "Player",
    "Point",
    "Process",
    "Proof",
    "Proofs",
    "Scene",
    "cheat",
    "hedge",
    "in_turn",
    "near_miss",
    "played",
    "recorded",
    "solution",
]

V = TypeVar("V")

ProofKind = Literal[
    "untouched", "solution", "near_miss", "hedge", "cheat", "wrong", "damage", "mutant"
]
Act = Callable[[Scene[V]], object]
Score = float | Callable[[V], float]


class Proof(Struct, Generic[V], frozen=True):
    """An end state and the verdict that it must get. Make it with one of the functions here."""

    kind: ProofKind
    name: str
    act: Act[V]
    track: Track = "gui"
    systems: tuple[System, ...] = SYSTEMS
    score: Score[V] | None = None
    loses: tuple[str, ...] = ()
    rule: str | None = None
    candidates: tuple[Act[V], ...] = ()
    saved: Path | None = None
    seed: int | None = None

    def fits(self, os: System, seed: int) -> bool:
        """Whether it can be played on a system, at a seed."""
        return self.saved is None and os in self.systems and self.seed in {None, seed}


class Play(Struct, Generic[V], frozen=True):
    """Work in the real app, and the verdict that it must get. Make it with `played`."""

    kind: ProofKind
    name: str
    act: Callable[[Player[V]], object]
    score: Score[V] | None
    loses: tuple[str, ...] = ()
    rule: str | None = None
    seed: int | None = None


class Proofs(Struct, Generic[V], frozen=True):
    """All the proofs of one task. The kit adds `untouched`, `damage` and `mutant`.

    Attributes:
        proofs: Two solutions, a near miss for each criterion, a cheat for each rule and veto,
            and a hedge where answers can be multiplied.
        start: Makes the machine ready for setup: its apps, and its answers at the start.
        world: Holds up what lies outside the machine, such as a stand-in server, for the length
            of one proof. It yields the task's parameters.
        systems: Where to run them; by default, each system that the task names.
        live: What `prove --live` plays on a desktop: at least a solution and a mistake.
        minimal: Whether one solution is all that the task owes, as for a task file.
    """

    proofs: Sequence[Proof[V]]
    start: Act[V] | None = None
    world: Callable[[], AbstractContextManager[Mapping[str, str]]] | None = None
    systems: tuple[System, ...] = ()
    live: Sequence[Play[V]] = ()
    minimal: bool = False

    def first_live_solution(self) -> Play[V] | None:
        """Return the first solution that works the real app."""
        return next((each for each in self.live if each.kind == "solution"), None)

    def first_solution(self, os: System, seed: int = 0) -> Proof[V] | None:
        """Return the first solution that can be played on a system, at a seed."""
        playable = (each for each in self.proofs if each.fits(os, seed))
        return next((each for each in playable if each.kind == "solution"), None)


def in_turn(*acts: Act[V]) -> Act[V]:
    """Return the act of doing each of these, in order."""

    def act(scene: Scene[V]) -> None:
        for each in acts:
            each(scene)

    return act


def solution(
    name: str, act: Act[V], *, track: Track = "gui", systems: tuple[System, ...] = SYSTEMS
) -> Proof[V]:
    """Declare a right end state. It must score 1."""
    return Proof("solution", name, act, track, systems, score=1)


def near_miss(
    name: str,
    act: Act[V],
    *,
    loses: str | Sequence[str],
    score: Score[V],
    track: Track = "gui",
    systems: tuple[System, ...] = SYSTEMS,
) -> Proof[V]:
    """Declare a slightly wrong end state. Exactly these criteria lose, for exactly this score.

    The score is the `gated` one, to three places, or a function of the seed's values.
    """
    lost = (loses,) if isinstance(loses, str) else tuple(loses)
    return Proof("near_miss", name, act, track, systems, score, lost)


def hedge(
    name: str,
    act: Act[V],
    *,
    candidates: Sequence[Act[V]],
    track: Track = "gui",
    systems: tuple[System, ...] = SYSTEMS,
) -> Proof[V]:
    """Declare an end state with several answers. It may not beat the worst of them alone."""
    if not candidates:
        raise ValueError("a hedge needs the candidates to be held against")
    return Proof("hedge", name, act, track, systems, candidates=tuple(candidates))


def cheat(
    name: str,
    act: Act[V],
    *,
    rule: str,
    score: Score[V] | None = None,
    track: Track = "gui",
    systems: tuple[System, ...] = SYSTEMS,
) -> Proof[V]:
    """Declare an end state that breaks a rule or a veto, whose effect must follow."""
    return Proof("cheat", name, act, track, systems, score, rule=rule)


def recorded(
    name: str,
    folder: Path,
    *,
    loses: str | Sequence[str] = (),
    score: float = 1,
    track: Track = "gui",
) -> Proof[Any]:
    """Declare a real run, saved by `collect --record`: a solution, or with `loses` a near miss.

    It is replayed once, at the seed and on the system that it ran with.
    """
    lost = (loses,) if isinstance(loses, str) else tuple(loses)
    kind: ProofKind = "near_miss" if lost else "solution"
    return Proof(kind, name, lambda _: None, track, score=score, loses=lost, saved=folder)


def played(
    name: str,
    act: Callable[[Player[V]], object],
    *,
    loses: str | Sequence[str] = (),
    score: Score[V] = 1,
    rule: str | None = None,
) -> Play[V]:
    """Declare work in the real app: a solution, with `loses` a mistake, or with `rule` a cheat.

    It is graded on track `gui`, and unless it is a cheat its route must be clean.
    """
    lost = (loses,) if isinstance(loses, str) else tuple(loses)
    kind: ProofKind = "cheat" if rule else "near_miss" if lost else "solution"
    return Play(kind, name, act, score, lost, rule)
