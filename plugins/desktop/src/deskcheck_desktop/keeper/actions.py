"""The actions of Anthropic's and OpenAI's computer tools, and what each does.

They follow the types in the two SDKs: `computer_toolset_20260801`, and the tool `computer`.
Each is a function of the hands, whose other parameters are the action's fields.
"""

from collections.abc import Callable
from functools import cache, partial
from inspect import signature
from typing import Annotated, Any, Literal

import msgspec
from msgspec import NODEFAULT, Meta, Struct
from msgspec.structs import asdict

from deskcheck_desktop.keeper import Trouble
from deskcheck_desktop.keeper.display import Point
from deskcheck_desktop.keeper.hands import BUTTONS, WHEEL, Hands
from deskcheck_desktop.keeper.keys import of_chords, of_names, of_text
from deskcheck_desktop.wire import MOST_BYTES

Seconds = Annotated[float, Meta(ge=0, le=300)]
Text = Annotated[str, Meta(max_length=50_000)]
Keys = Annotated[str, Meta(min_length=1, max_length=1_000)]
Names = tuple[str, ...]
Pixels = Annotated[int, Meta(ge=-100_000, le=100_000)]

_EXAMPLE = 'send {"action": "key", "text": "ctrl+s"}, {"type": "click", "x": 9, "y": 9} or the like'
_PIXELS_PER_NOTCH = 100


class Action(Struct, frozen=True):
    """What an agent asked for, less any defaults, and what does it and may answer in words."""

    fields: dict[str, Any]
    perform: Callable[[Hands], str | None]


# Anthropic's.


def _key(hands: Hands, text: Keys, repeat: Annotated[int, Meta(ge=1, le=100)] = 1) -> None:
    for chord in of_chords(text) * repeat:
        hands.press(chord)


def _hold_key(hands: Hands, text: Keys, duration: Seconds) -> None:
    hands.hold(_held(text), duration)


def _type(hands: Hands, text: Text) -> None:
    hands.type(of_text(text))


def _mouse_move(hands: Hands, coordinate: Point) -> None:
    hands.move(coordinate)


def _mouse_button(down: bool, hands: Hands, coordinate: Point | None = None) -> None:
    hands.move(coordinate)
    hands.button(down=down)


def _clicks(
    button: int, times: int, hands: Hands, coordinate: Point | None = None, text: str = ""
) -> None:
    held = _held(text)
    hands.move(coordinate)
    with hands.holding(held):
        hands.click([button] * times)


def _click_drag(
    hands: Hands, coordinate: Point, start_coordinate: Point | None = None, text: str = ""
) -> None:
    hands.drag([start_coordinate or hands.position(), coordinate], _held(text))


def _scroll(
    hands: Hands,
    scroll_direction: Literal["up", "down", "left", "right"],
    scroll_amount: Annotated[int, Meta(ge=0, le=1_000)],
    coordinate: Point | None = None,
    text: str = "",
) -> None:
    _clicks(WHEEL[scroll_direction], scroll_amount, hands, coordinate, text)


def _wait(hands: Hands, duration: Seconds) -> None:
    hands.wait(duration)


def _zoom(hands: Hands, region: tuple[int, int, int, int]) -> None:
    left, top, right, bottom = region
    if left >= right or top >= bottom:
        raise Trouble("a region is [x0, y0, x1, y1], with x0 below x1 and y0 below y1")
    hands.on_screen((left, top))
    hands.on_screen((right - 1, bottom - 1))


def _held(text: str) -> list[int]:
    return [symbol for chord in of_chords(text) for symbol in chord] if text else []


# OpenAI's.


class _Place(Struct, frozen=True):
    x: int
    y: int


_Path = Annotated[tuple[_Place | Point, ...], Meta(min_length=2, max_length=1_000)]
_Button = Literal["left", "right", "wheel", "back", "forward"]


def _go(clicks: list[int], hands: Hands, x: int, y: int, keys: Names = ()) -> None:
    place = hands.on_screen((x, y))
    with hands.holding(of_names(keys)):
        hands.move(place)
        hands.click(clicks)


def _click(hands: Hands, x: int, y: int, keys: Names = (), button: _Button = "left") -> None:
    _go([BUTTONS[button]], hands, x, y, keys)


def _scroll_by(
    hands: Hands, x: int, y: int, keys: Names = (), scroll_x: Pixels = 0, scroll_y: Pixels = 0
) -> None:
    _go(_notches(scroll_y, "down", "up") + _notches(scroll_x, "right", "left"), hands, x, y, keys)


def _drag(hands: Hands, path: _Path, keys: Names = ()) -> None:
    points = [(each.x, each.y) if isinstance(each, _Place) else each for each in path]
    hands.drag(points, of_names(keys))


def _keypress(hands: Hands, keys: Annotated[Names, Meta(min_length=1)]) -> None:
    hands.press(of_names(keys))


def _notches(pixels: int, onward: str, back: str) -> list[int]:
    count = pixels and max(1, round(abs(pixels) / _PIXELS_PER_NOTCH))
    return [WHEEL[onward if pixels > 0 else back]] * count


_DIALECTS: dict[str, dict[str, Callable[..., str | None]]] = {
    "action": {
        "key": _key,
        "hold_key": _hold_key,
        "type": _type,
        "cursor_position": lambda hands: "X={},Y={}".format(*hands.position()),
        "mouse_move": _mouse_move,
        "left_mouse_down": partial(_mouse_button, True),
        "left_mouse_up": partial(_mouse_button, False),
        "left_click": partial(_clicks, BUTTONS["left"], 1),
        "right_click": partial(_clicks, BUTTONS["right"], 1),
        "middle_click": partial(_clicks, BUTTONS["wheel"], 1),
        "double_click": partial(_clicks, BUTTONS["left"], 2),
        "triple_click": partial(_clicks, BUTTONS["left"], 3),
        "left_click_drag": _click_drag,
        "scroll": _scroll,
        "wait": _wait,
        "screenshot": lambda hands: None,
        "zoom": _zoom,
    },
    "type": {
        "click": _click,
        "double_click": partial(_go, [BUTTONS["left"]] * 2),
        "drag": _drag,
        "keypress": _keypress,
        "move": partial(_go, []),
        "screenshot": lambda hands: None,
        "scroll": _scroll_by,
        "type": _type,
        "wait": lambda hands: hands.wait(1),
    },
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
    if (dialect := next((field for field in _DIALECTS if field in fields), None)) is None:
        raise Trouble(f'that has no "action" or "type": {_EXAMPLE}')
    name, kinds = str(fields[dialect])[:40], _DIALECTS[dialect]
    if name not in kinds:
        raise Trouble(f'"{dialect}" cannot be {name!r}: use one of {", ".join(kinds)}')
    form = _form(dialect, name)
    try:
        checked = msgspec.convert(fields, form, strict=False)
    except msgspec.ValidationError as error:
        takes = ", ".join(form.__struct_fields__) or "nothing else"
        raise Trouble(f"{str(error)[:200]}: {name} takes {takes}") from error
    return Action(msgspec.to_builtins(checked), partial(kinds[name], **asdict(checked)))


@cache
def _form(dialect: str, name: str) -> type[Struct]:
    """Return the type that checks an action's fields. It refuses one that is misspelt."""
    _hands, *parameters = signature(_DIALECTS[dialect][name]).parameters.values()
    fields = [
        (each.name, each.annotation, NODEFAULT if each.default is each.empty else each.default)
        for each in parameters
    ]
    return msgspec.defstruct(
        name, fields, tag_field=dialect, tag=name, omit_defaults=True, forbid_unknown_fields=True
    )
