"""The actions of Anthropic's and OpenAI's computer tools, and what each does.

They follow the types in the two SDKs: `computer_toolset_20260801`, and the tool `computer`.
"""

from __future__ import annotations

from typing import Annotated, ClassVar, Literal, get_args

import msgspec
from msgspec import Meta, Struct

from deskcheck_desktop.keeper import Trouble, keys
from deskcheck_desktop.keeper import hands as mouse
from deskcheck_desktop.keeper.display import Point
from deskcheck_desktop.keeper.hands import Hands
from deskcheck_desktop.wire import MOST_BYTES

Seconds = Annotated[float, Meta(ge=0, le=300)]
Text = Annotated[str, Meta(max_length=50_000)]
Keys = Annotated[str, Meta(min_length=1, max_length=1_000)]
Pixels = Annotated[int, Meta(ge=-100_000, le=100_000)]

_EXAMPLE = 'send {"action": "key", "text": "ctrl+s"}, {"type": "click", "x": 9, "y": 9} or the like'
_PIXELS_PER_NOTCH = 100
_WHEEL = {
    "up": mouse.WHEEL_UP,
    "down": mouse.WHEEL_DOWN,
    "left": mouse.WHEEL_LEFT,
    "right": mouse.WHEEL_RIGHT,
}
_BUTTONS = {
    "left": mouse.LEFT,
    "wheel": mouse.MIDDLE,
    "right": mouse.RIGHT,
    "back": mouse.BACK,
    "forward": mouse.FORWARD,
}


class Action(Struct, frozen=True, kw_only=True, omit_defaults=True, forbid_unknown_fields=True):
    """Something that an agent asks for. A misspelt field is refused, and not left out."""

    def perform(self, hands: Hands) -> str | None:
        """Do it, and return any answer in words."""
        return None


def _held(text: str) -> list[int]:
    return [symbol for chord in keys.of_chords(text) for symbol in chord] if text else []


# Anthropic's.


class _Anthropic(Action, frozen=True, tag_field="action"):
    pass


class _Key(_Anthropic, frozen=True, tag="key"):
    text: Keys
    repeat: Annotated[int, Meta(ge=1, le=100)] = 1

    def perform(self, hands: Hands) -> None:
        for chord in keys.of_chords(self.text) * self.repeat:
            hands.press(chord)


class _HoldKey(_Anthropic, frozen=True, tag="hold_key"):
    text: Keys
    duration: Seconds

    def perform(self, hands: Hands) -> None:
        hands.hold(_held(self.text), self.duration)


class _Type(_Anthropic, frozen=True, tag="type"):
    text: Text

    def perform(self, hands: Hands) -> None:
        hands.type(keys.of_text(self.text))


class _CursorPosition(_Anthropic, frozen=True, tag="cursor_position"):
    def perform(self, hands: Hands) -> str:
        return "X={},Y={}".format(*hands.position())


class _MouseMove(_Anthropic, frozen=True, tag="mouse_move"):
    coordinate: Point

    def perform(self, hands: Hands) -> None:
        hands.move(self.coordinate)


class _LeftMouseDown(_Anthropic, frozen=True, tag="left_mouse_down"):
    down: ClassVar[bool] = True
    coordinate: Point | None = None

    def perform(self, hands: Hands) -> None:
        hands.move(self.coordinate)
        hands.button(down=self.down)


class _LeftMouseUp(_LeftMouseDown, frozen=True, tag="left_mouse_up"):
    down = False


class _LeftClick(_Anthropic, frozen=True, tag="left_click"):
    button: ClassVar[int] = mouse.LEFT
    times: ClassVar[int] = 1
    coordinate: Point | None = None
    text: str = ""

    def perform(self, hands: Hands) -> None:
        held = _held(self.text)
        hands.move(self.coordinate)
        with hands.holding(held):
            hands.click(self.button, self.times)


class _RightClick(_LeftClick, frozen=True, tag="right_click"):
    button = mouse.RIGHT


class _MiddleClick(_LeftClick, frozen=True, tag="middle_click"):
    button = mouse.MIDDLE


class _DoubleClick(_LeftClick, frozen=True, tag="double_click"):
    times = 2


class _TripleClick(_LeftClick, frozen=True, tag="triple_click"):
    times = 3


class _LeftClickDrag(_Anthropic, frozen=True, tag="left_click_drag"):
    coordinate: Point
    start_coordinate: Point | None = None
    text: str = ""

    def perform(self, hands: Hands) -> None:
        hands.drag([self.start_coordinate or hands.position(), self.coordinate], _held(self.text))


class _Scroll(_Anthropic, frozen=True, tag="scroll"):
    scroll_direction: Literal["up", "down", "left", "right"]
    scroll_amount: Annotated[int, Meta(ge=0, le=1_000)]
    coordinate: Point | None = None
    text: str = ""

    def perform(self, hands: Hands) -> None:
        held = _held(self.text)
        hands.move(self.coordinate)
        with hands.holding(held):
            hands.click(_WHEEL[self.scroll_direction], self.scroll_amount)


class _Wait(_Anthropic, frozen=True, tag="wait"):
    duration: Seconds

    def perform(self, hands: Hands) -> None:
        hands.wait(self.duration)


class _Screenshot(_Anthropic, frozen=True, tag="screenshot"):
    pass


class Zoom(_Anthropic, frozen=True, tag="zoom"):
    """Ask for a region of the screen, enlarged."""

    region: tuple[int, int, int, int]

    def perform(self, hands: Hands) -> None:
        """Check the region."""
        left, top, right, bottom = self.region
        if left >= right or top >= bottom:
            raise Trouble("a region is [x0, y0, x1, y1], with x0 below x1 and y0 below y1")
        hands.on_screen((left, top))
        hands.on_screen((right - 1, bottom - 1))


# OpenAI's.


class _OpenAI(Action, frozen=True, tag_field="type"):
    pass


class _Place(Struct, frozen=True):
    x: int
    y: int


class _Move(_OpenAI, frozen=True, tag="move"):
    x: int
    y: int
    keys: tuple[str, ...] = ()

    def perform(self, hands: Hands) -> None:
        place = hands.on_screen((self.x, self.y))
        with hands.holding(keys.of_names(self.keys)):
            hands.move(place)
            self._on_arrival(hands)

    def _on_arrival(self, hands: Hands) -> None:
        pass


class _Click(_Move, frozen=True, tag="click"):
    button: Literal["left", "right", "wheel", "back", "forward"] = "left"

    def _on_arrival(self, hands: Hands) -> None:
        hands.click(_BUTTONS[self.button])


class _ClickTwice(_Move, frozen=True, tag="double_click"):
    def _on_arrival(self, hands: Hands) -> None:
        hands.click(mouse.LEFT, 2)


class _ScrollBy(_Move, frozen=True, tag="scroll"):
    scroll_x: Pixels = 0
    scroll_y: Pixels = 0

    def _on_arrival(self, hands: Hands) -> None:
        hands.click(_WHEEL["down" if self.scroll_y > 0 else "up"], _notches(self.scroll_y))
        hands.click(_WHEEL["right" if self.scroll_x > 0 else "left"], _notches(self.scroll_x))


class _Drag(_OpenAI, frozen=True, tag="drag"):
    path: Annotated[tuple[_Place | Point, ...], Meta(min_length=2, max_length=1_000)]
    keys: tuple[str, ...] = ()

    def perform(self, hands: Hands) -> None:
        path = [(each.x, each.y) if isinstance(each, _Place) else each for each in self.path]
        hands.drag(path, keys.of_names(self.keys))


class _Keypress(_OpenAI, frozen=True, tag="keypress"):
    keys: Annotated[tuple[str, ...], Meta(min_length=1)]

    def perform(self, hands: Hands) -> None:
        hands.press(keys.of_names(self.keys))


class _TypeText(_OpenAI, frozen=True, tag="type"):
    text: Text

    def perform(self, hands: Hands) -> None:
        hands.type(keys.of_text(self.text))


class _Pause(_OpenAI, frozen=True, tag="wait"):
    def perform(self, hands: Hands) -> None:
        hands.wait(1)


class _Look(_OpenAI, frozen=True, tag="screenshot"):
    pass


def _notches(pixels: int) -> int:
    return pixels and max(1, round(abs(pixels) / _PIXELS_PER_NOTCH))


_DIALECTS = {
    "action": (
        _Key | _HoldKey | _Type | _CursorPosition | _MouseMove | _LeftMouseDown | _LeftMouseUp
        | _LeftClick | _RightClick | _MiddleClick | _DoubleClick | _TripleClick | _LeftClickDrag
        | _Scroll | _Wait | _Screenshot | Zoom
    ),
    "type": (
        _Click | _ClickTwice | _Drag | _Keypress | _Move | _Look | _ScrollBy | _TypeText | _Pause
    ),
}  # fmt: skip
_KINDS: dict[str, dict[str, type[Action]]] = {
    field: {kind.__struct_config__.tag: kind for kind in get_args(union)}
    for field, union in _DIALECTS.items()
}


def split(request: bytes) -> list[bytes]:
    """Return the JSON of each action in a list. Anything else is taken for one action."""
    try:
        return [bytes(each) for each in msgspec.json.decode(request, type=list[msgspec.Raw])]
    except (ValueError, RecursionError):
        return [request.strip()]


def parse(text: bytes) -> Action:
    """Read one action of either dialect, or raise `Trouble` with words that a model can use."""
    try:
        given = msgspec.json.decode(text)
    except (ValueError, RecursionError) as error:
        is_cut = len(text) >= MOST_BYTES
        cause = "that is over 1 MiB" if is_cut else f"that is not JSON ({error})"
        raise Trouble(f"{cause}: {_EXAMPLE}") from error
    fields = {k: v for k, v in given.items() if v is not None} if isinstance(given, dict) else {}
    if (dialect := next((field for field in _KINDS if field in fields), None)) is None:
        raise Trouble(f'that has no "action" or "type": {_EXAMPLE}')
    name, kinds = str(fields[dialect])[:40], _KINDS[dialect]
    if name not in kinds:
        raise Trouble(f'"{dialect}" cannot be {name!r}: use one of {", ".join(kinds)}')
    try:
        return msgspec.convert(fields, kinds[name], strict=False)
    except msgspec.ValidationError as error:
        takes = ", ".join(kinds[name].__struct_fields__) or "nothing else"
        raise Trouble(f"{str(error)[:200]}: {name} takes {takes}") from error
