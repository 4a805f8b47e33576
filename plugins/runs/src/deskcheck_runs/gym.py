"""A task on a private desktop, as a Gymnasium environment. It needs the extra `gym`.

gymnasium.make("deskcheck_runs.gym:deskcheck/Desktop-v0", task="writer/move-delivery")
"""

from __future__ import annotations

import dataclasses
import io
import json
import secrets
from collections.abc import Mapping, Sequence
from contextlib import ExitStack
from os import PathLike
from pathlib import Path
from typing import Any

import gymnasium
import numpy as np
from gymnasium import spaces
from msgspec.structs import replace
from numpy.typing import NDArray
from PIL import Image

from deskcheck import GraderError, UsageError
from deskcheck_desktop import Action, Observation
from deskcheck_desktop.wire import SIZE
from deskcheck_runs.rollout import Rollout

ID = "deskcheck/Desktop-v0"

_HOW_TO_FINISH = 'to finish, send {"action": "finish", "message": "your final message"} on its own'


class _AnyLength(spaces.Space[Any]):
    @property
    def is_np_flattenable(self) -> bool:
        return False


@dataclasses.dataclass(init=False, unsafe_hash=True)
class Instructions(_AnyLength):
    """Any text. Gymnasium's `Text` would need every character listed."""

    def sample(self, mask: None = None, probability: None = None) -> str:
        """Return the empty text."""
        return ""

    def contains(self, x: object) -> bool:
        """Whether this is text."""
        return isinstance(x, str)


@dataclasses.dataclass(unsafe_hash=True)
class Actions(_AnyLength):
    """Whatever has the form of an `Action`. An episode goes on after a bad one."""

    screen: tuple[int, int]

    def __post_init__(self) -> None:
        super().__init__()

    def sample(self, mask: None = None, probability: None = None) -> Action:
        """Return a click somewhere on the screen."""
        return {"action": "left_click", "coordinate": self.np_random.integers(self.screen).tolist()}

    def contains(self, x: object) -> bool:
        """Whether this has the form of an action."""
        if isinstance(x, str | Mapping):
            return True
        return isinstance(x, Sequence) and all(isinstance(each, Mapping) for each in x)


class DesktopEnv(gymnasium.Env[dict[str, Any], Action]):
    """Gives each episode a new desktop.

    An observation has `screen`, as rows of RGB, and `instruction`. `info` has the `text`, `error`
    and `steps` of a `deskcheck_desktop.Observation`, and at the end the `verdict`.

    `{"action": "finish", "message": "..."}` terminates an episode, and its last allowed action
    truncates it, with an empty message. Either way it is graded, and the score is that step's
    reward. Every other reward is 0. A desktop that stops answering truncates it too. A verdict
    that is an `error` pays 0, so that breaking the desktop never beats failing.

    A seed fixes the task's values, but not each pixel: a caret blinks, and apps read the clock.
    So the spec says `nondeterministic`.

    Args:
        task: An id, a catalog id or a task file.
        max_steps: How many actions the agent may take. Each in a list counts; finishing does not.
        screen: The screen's width and height.
        episodes: A folder to keep the episodes in. By default they are deleted.
        render_mode: With `rgb_array`, `render` returns the last screen.
        **options: `Rollout`'s `parameters`, `labels`, `track`, `policy` and `deadline`.
    """

    metadata = {"render_modes": ["rgb_array"], "render_fps": 2}  # noqa: RUF012 - as in `Env`

    def __init__(
        self,
        task: str,
        *,
        max_steps: int | None = 100,
        screen: tuple[int, int] = SIZE,
        episodes: str | PathLike[str] | None = None,
        render_mode: str | None = None,
        **options: Any,
    ) -> None:
        if render_mode not in {None, "rgb_array"}:
            raise UsageError(f"there is no render mode {render_mode!r}: use rgb_array")
        width, height = screen
        self._size, self._episodes = (width, height), episodes
        self._options = {"task": task, "max_steps": max_steps, "screen": self._size, **options}
        self._held = ExitStack()
        self._rollout: Rollout | None = None
        self._last: Observation | None = None
        self.render_mode = render_mode
        self.action_space = Actions(self._size)
        pixels = spaces.Box(0, 255, (height, width, 3), np.uint8)
        self.observation_space = spaces.Dict({"screen": pixels, "instruction": Instructions()})
        given = self._options | {"episodes": episodes, "render_mode": render_mode}
        self.spec = dataclasses.replace(gymnasium.spec(ID), kwargs=given)  # also without `make`

    def reset(
        self, *, seed: int | None = None, options: dict[str, Any] | None = None
    ) -> tuple[dict[str, Any], dict[str, Any]]:
        """Set the task up at `seed`. Without one it is secret, whatever seeds came before."""
        super().reset(seed=seed)
        self.close()
        episode = None if self._episodes is None else Path(self._episodes, secrets.token_hex(6))
        rollout = Rollout(seed=seed, machine="desktop", episode=episode, **self._options)
        self._rollout = self._held.enter_context(rollout)
        return self._show(rollout, rollout.observe())

    def step(self, action: Action) -> tuple[dict[str, Any], float, bool, bool, dict[str, Any]]:
        """Take an action, or finish. A bad action comes back as `info["error"]`."""
        if (rollout := self._rollout) is None or self._last is None:
            raise gymnasium.error.ResetNeeded("no episode is under way: call `reset`")
        message = _final_message(action)
        try:
            seen = rollout.step(action) if message is None else rollout.observe()
        except GraderError as error:
            seen = replace(self._last, text="", error=str(error), ended=True)
        observation, info = self._show(rollout, seen)
        if seen.error is not None and "'finish'" in seen.error:
            info["error"] = f"{seen.error}; {_HOW_TO_FINISH}"
        if message is None and not seen.ended:
            return observation, 0.0, False, False, info
        try:
            info["verdict"] = verdict = rollout.reward(message or "")
        finally:
            self.close()
        if verdict.error is not None:
            info["error"] = f"could not grade: {verdict.error.cause}"
        return observation, float(verdict.score or 0), message is not None, message is None, info

    def render(self) -> Any:
        """Return the last screen, if `render_mode` asks for it."""
        if self.render_mode is None or self._last is None:
            return None
        return self._pixels(self._last)

    def close(self) -> None:
        """End the desktop, if one runs."""
        self._rollout = None
        self._held.close()

    def _show(self, rollout: Rollout, seen: Observation) -> tuple[dict[str, Any], dict[str, Any]]:
        self._last = seen
        observation = {"screen": self._pixels(seen), "instruction": rollout.instruction}
        return observation, {"text": seen.text, "error": seen.error, "steps": seen.steps}

    def _pixels(self, seen: Observation) -> NDArray[np.uint8]:
        image = Image.open(io.BytesIO(seen.screen))
        # A zoomed region keeps its shape, so black fills the rest.
        return np.array(image.crop((0, 0, *self._size)))


def _final_message(action: object) -> str | None:
    """Return the message of an action that finishes, or None for any other."""
    if isinstance(action, str):
        try:
            action = json.loads(action)
        except (ValueError, RecursionError):
            return None
    match action:
        case {"action": "finish", **rest} | {"type": "finish", **rest}:
            message = rest.pop("message", "")
            return message if isinstance(message, str) and not rest else None
    return None


gymnasium.register(ID, entry_point=f"{__name__}:DesktopEnv", nondeterministic=True)
