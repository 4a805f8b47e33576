"""What a live proof has to work with: a desktop's screen, keyboard and mouse."""

from __future__ import annotations

import time
from collections.abc import Callable, Mapping, Sequence
from typing import Generic, Literal, Protocol, TypeVar

from deskcheck._errors import GraderError

V = TypeVar("V")
T = TypeVar("T")

Point = tuple[int, int]

_PATIENCE_SECONDS = 60
_LOOK_SECONDS = 0.1


class _Seen(Protocol):
    @property
    def screen(self) -> bytes: ...

    @property
    def error(self) -> str | None: ...


class Player(Generic[V]):
    """Works a desktop of 1280 by 800 pixels as an agent would, and in no other way.

    Each action returns once the screen has settled.

    Attributes:
        instruction: What the agent is told.
        values: The seed's values. They stand in for reading the instruction and the screen, so
            use none that an agent could not find out there.
        message: The final message, for the proof to set.
    """

    def __init__(
        self, instruction: str, values: V, step: Callable[[Sequence[Mapping[str, object]]], _Seen]
    ) -> None:
        self.instruction, self.values = instruction, values
        self.message = ""
        self._step = step

    @property
    def screen(self) -> bytes:
        """What the screen shows now, as a PNG."""
        return self._step([]).screen

    def act(self, action: str, **fields: object) -> None:
        """Take any action of Anthropic's computer tool."""
        self.send({"action": action, **fields})

    def send(self, action: Mapping[str, object]) -> None:
        """Take an action as an agent sends it, in either dialect."""
        if error := self._step([action]).error:
            raise GraderError(f"the desktop refused an action of a live proof: {error}")

    def press(self, keys: str, times: int = 1) -> None:
        """Press keys one after another, such as `ctrl+h Tab`."""
        self.act("key", text=keys, repeat=times)

    def type(self, text: str) -> None:
        """Type a text, in which a line break is Return and a tab is Tab."""
        self.act("type", text=text)

    def fill(self, text: str) -> None:
        """Replace the text of the field that has the focus."""
        self.press("ctrl+a")
        self.type(text)

    def click(
        self, at: Point, how: Literal["left", "right", "middle", "double", "triple"] = "left"
    ) -> None:
        """Click a pixel."""
        self.act(f"{how}_click", coordinate=at)

    def drag(self, start: Point, end: Point) -> None:
        """Drag with the left button."""
        self.act("left_click_drag", start_coordinate=start, coordinate=end)

    def until(self, what: str, find: Callable[[bytes], T | None]) -> T:
        """Watch the screen for what an app does by a timer, and return what `find` finds there."""
        deadline = time.monotonic() + _PATIENCE_SECONDS
        while not (found := find(self.screen)):
            if time.monotonic() > deadline:
                raise GraderError(f"a live proof gave up waiting for {what}")
            time.sleep(_LOOK_SECONDS)
        return found
