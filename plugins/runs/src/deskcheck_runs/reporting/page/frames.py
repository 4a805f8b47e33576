"""An agent's turn as frames: each action in words, on the screen that the agent chose it from."""

from __future__ import annotations

from collections.abc import Iterator
from typing import Any, Literal

import msgspec
from msgspec import Struct

from deskcheck import Trajectory

Point = tuple[int, int]
Shape = Literal["none", "point", "path", "box"]

_KEY_SIGNS = str.maketrans("\n\t", "⏎⇥")


class Frame(Struct, kw_only=True, omit_defaults=True):
    """A screen, and the action to draw on it. The last frame is how the turn ended."""

    picture: str
    words: str
    time: float | None
    shape: Shape = "none"
    points: list[Point] = []
    error: str | None = None


class _Place(Struct):
    x: int
    y: int


class _Action(Struct):
    """The fields of Anthropic's and OpenAI's actions."""

    action: str = ""
    type: str = ""
    coordinate: Point | None = None
    start_coordinate: Point | None = None
    x: int | None = None
    y: int | None = None
    path: list[_Place | Point] = []
    region: tuple[int, int, int, int] | None = None
    text: str = ""
    keys: list[str] = []
    button: str = ""
    repeat: int = 1
    duration: float | None = None
    scroll_direction: str = ""
    scroll_amount: int | None = None
    scroll_x: int = 0
    scroll_y: int = 0

    @property
    def name(self) -> str:
        return f"{self.button} {self.action or self.type}".replace("_", " ").strip()

    def marks(self, pointer: Point | None) -> tuple[Shape, list[Point]]:
        """Return what to draw, given where the pointer was."""
        if self.region:
            return "box", [self.region[:2], self.region[2:]]
        if self.path:
            return "path", [(at.x, at.y) if isinstance(at, _Place) else at for at in self.path]
        at = self.coordinate if self.x is None or self.y is None else (self.x, self.y)
        if at and "drag" in self.name and (start := self.start_coordinate or pointer):
            return "path", [start, at]
        if any(word in self.name for word in ("click", "mouse", "scroll")):
            at = at or pointer
        return ("point", [at]) if at else ("none", [])

    def details(self) -> Iterator[str]:
        if self.name == "type":
            yield f"“{self.text.translate(_KEY_SIGNS)}”"
        else:
            yield self.text
        yield from ("+".join(self.keys), self.scroll_direction)
        yield f"{self.scroll_amount}" * (self.scroll_amount is not None)
        yield f"by {self.scroll_x}, {self.scroll_y}" * bool(self.scroll_x or self.scroll_y)
        yield f"{self.repeat} times" * (self.repeat > 1)
        yield f"for {self.duration} s" * (self.duration is not None)


def frames(turn: Trajectory) -> Iterator[Frame]:
    """Yield a frame for each step, and one for the end. A turn with no screens has none."""
    screen, pointer = turn.screen, None
    for step in turn.steps:
        frame = Frame(picture=screen or step.screen, words="", time=step.time, error=step.error)
        if (action := _understood(step.action)) is None:
            frame.words = step.action if isinstance(step.action, str) else str(step.action)
        else:
            frame.shape, frame.points = action.marks(pointer)
            frame.words = " ".join(filter(None, [action.name, *action.details(), _where(frame)]))
            if frame.shape in {"point", "path"} and not step.error:
                pointer = frame.points[-1]
        yield frame
        screen = step.screen
    if screen:
        yield Frame(picture=screen, words="the end", time=turn.duration)


def _understood(action: Any) -> _Action | None:
    try:
        known = msgspec.convert(action, _Action)
    except msgspec.ValidationError:
        return None
    return known if known.name else None


def _where(frame: Frame) -> str:
    places = ["{}, {}".format(*point) for point in frame.points]
    if len(places) > 1:
        return f"from {places[0]} to {places[-1]}"
    return "".join(f"at {place}" for place in places)
