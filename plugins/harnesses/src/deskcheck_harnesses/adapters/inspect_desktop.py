"""For Inspect AI: a private desktop for each sample, and the tool `computer` that works it."""

from __future__ import annotations

import asyncio
import base64
from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from typing import TYPE_CHECKING, Any

from inspect_ai.agent import AgentState
from inspect_ai.model import ContentImage, ContentText
from inspect_ai.solver import TaskState
from inspect_ai.tool import ToolDef, ToolError, ToolResult
from inspect_ai.tool import computer as inspects_computer
from inspect_ai.util import store

import deskcheck
from deskcheck import MachineSpec, Unavailable, UsageError, Verdict
from deskcheck_harnesses.draws import Draw, Terms, require_desktops

if TYPE_CHECKING:
    from deskcheck_runs import Rollout

SCREEN = (1366, 768)
"""What Inspect tells Gemini and Anthropic's earlier tools, whatever the screenshots' size."""
SOLUTIONS_SCREEN = (1280, 800)
"""What the tasks' live solutions are written for."""

_KEY = "deskcheck desktop"
_DESCRIPTION = (
    "Work a Linux desktop with its mouse and keyboard. The screen is {}x{} pixels. Each call "
    "returns a screenshot once the screen has settled. `open_web_browser` and `navigate` are not "
    "available: use the apps on the screen."
).format(*SCREEN)
_SIDE_BUTTONS = {"back_click": "back", "forward_click": "forward"}


@dataclass
class Seat:
    """A sample's desktop.

    Attributes:
        task: What its task was asked for as.
        has_ended: Whether the desktop takes no more actions.
        overran: Whether the agent has been told so, and has sent more.
    """

    rollout: Rollout
    task: str
    has_ended: bool = False
    overran: bool = False

    async def solve(self) -> str:
        """Play the task's live solution, and return its final message."""
        return await asyncio.to_thread(deskcheck.solve, self.rollout.episode, task=self.task)

    async def grade(self, terms: Terms, message: str) -> Verdict:
        """Collect and grade. This cuts short an action that a time limit left running."""
        machine = MachineSpec(str(self.rollout.machine))
        return await asyncio.to_thread(terms.grade, self.rollout.episode, machine, message)


_seats: dict[str, Seat] = {}
"""By their episodes, as named in each sample's store, which can hold only plain data."""


async def start_desktop(
    draw: Draw, *, keep: str | None, max_steps: int | None, screen: tuple[int, int]
) -> Seat:
    """Give the current sample a desktop, with an episode below `keep` or else a temporary one."""
    require_desktops()
    from deskcheck_runs import Rollout

    rollout = Rollout(
        draw.task,
        seed=draw.seed,
        machine="desktop",
        episode=keep and draw.episode_in(keep),
        parameters=draw.parameters,
        max_steps=max_steps,
        screen=screen,
    )
    seat = Seat(await rollout.__aenter__(), draw.task)
    store().set(_KEY, str(rollout.episode))
    _seats[str(rollout.episode)] = seat
    return seat


async def end_desktop(state: TaskState) -> None:
    """End a sample's desktop, if it has one. Give this as a task's `cleanup`."""
    if (seat := _seats.pop(state.store.get(_KEY, ""), None)) is not None:
        await seat.rollout.__aexit__()


def current_seat() -> Seat | None:
    """Return the current sample's desktop, if it has one."""
    return _seats.get(store().get(_KEY, ""))


async def may_go_on(state: AgentState) -> bool:
    """Stop an agent that is out of steps. Give this as the `on_continue` of `react`."""
    return (seat := current_seat()) is None or not seat.overran


def computer(max_screenshots: int | None = 1) -> ToolDef:
    """Make the tool. It has the parameters of Inspect's own, by which providers recognise it.

    Args:
        max_screenshots: How many of the latest screenshots the model is sent. None means all.
    """

    async def execute(**kwargs: Any) -> ToolResult:  # Inspect knows the name `kwargs`
        if (seat := current_seat()) is None:
            raise UsageError("this sample has no desktop: give its task `setup=set_up_desktop()`")
        asked = kwargs.get("actions") or [kwargs | {"actions": None}]
        actions = [action for each in asked for action in _translated(each)]
        seat.overran = seat.has_ended
        try:
            seen = await seat.rollout.astep(actions)
        except Unavailable as error:  # the verdict tells whose fault that is
            seat.has_ended = True
            raise ToolError(str(error)) from error
        seat.has_ended = seen.ended
        if seen.error is not None:
            raise ToolError(seen.error)
        url = f"data:image/png;base64,{base64.b64encode(seen.screen).decode()}"
        return [*(ContentText(text=each) for each in seen.remarks), ContentImage(image=url)]

    theirs = ToolDef(inspects_computer(max_screenshots))
    return ToolDef(
        execute,
        name=theirs.name,
        description=_DESCRIPTION,
        parameters=theirs.parameters,
        model_input=theirs.model_input,
    )


def _translated(asked: Mapping[str, Any]) -> Iterator[dict[str, Any]]:
    """Spell out what Inspect adds to Anthropic's actions. The desktop refuses any that remain."""
    action = {field: value for field, value in asked.items() if value is not None}
    enters, clears = action.pop("press_enter", False), action.pop("clear_before_typing", False)
    match action:
        case {"action": "type"}:
            if (place := action.pop("coordinate", None)) is not None:
                yield {"action": "triple_click" if clears else "left_click", "coordinate": place}
            elif clears:
                raise ToolError("nothing was done: clear_before_typing needs a coordinate")
            is_deleting = clears and action.get("text") == ""
            yield {"action": "key", "text": "BackSpace"} if is_deleting else action
            if enters:
                yield {"action": "key", "text": "Return"}
        case {"action": str(name), "coordinate": [x, y]} if name in _SIDE_BUTTONS:
            yield {"type": "click", "button": _SIDE_BUTTONS[name], "x": x, "y": y}
        case {"action": str(name)} if name in _SIDE_BUTTONS:
            raise ToolError(f"nothing was done: {name} needs a coordinate, as [x, y]")
        case _:
            yield action
