"""What an agent did, step by step. It is kept for people to look at, and is never graded."""

from __future__ import annotations

from collections.abc import Callable
from typing import Any

from msgspec import Struct
from msgspec.structs import replace


class Step(Struct, frozen=True, kw_only=True, omit_defaults=True):
    """One action of an agent.

    Attributes:
        time: When it was sent, in seconds since the agent's turn began.
        action: What was sent: its JSON, or the start of its text if it was not understood.
        screen: The PNG file of the screen after it.
        error: Why it was not carried out.
    """

    time: float
    action: Any
    screen: str
    error: str | None = None


class Trajectory(Struct, frozen=True, kw_only=True, omit_defaults=True):
    """An agent's turn. Only a machine that passes on the agent's input knows its steps.

    Attributes:
        duration: The seconds that it took.
        ending: How it ended: `finished`, `exit N`, `out of time` or `out of steps`.
        screen: The PNG file of the screen that it began with.
        steps: Its actions, in order.
    """

    duration: float | None = None
    ending: str | None = None
    screen: str | None = None
    steps: tuple[Step, ...] = ()

    @property
    def screens(self) -> set[str]:
        """Every screen that it names."""
        return {*filter(None, [self.screen]), *(step.screen for step in self.steps)}


def relocated(trajectory: Trajectory, move: Callable[[str], str]) -> Trajectory:
    """Return a trajectory whose screens are named as `move` names them, which sees each once."""
    moved = {screen: move(screen) for screen in trajectory.screens}
    return replace(
        trajectory,
        screen=trajectory.screen and moved[trajectory.screen],
        steps=tuple(replace(step, screen=moved[step.screen]) for step in trajectory.steps),
    )
