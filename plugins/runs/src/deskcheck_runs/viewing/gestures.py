"""From a person's input to the few actions of Anthropic's computer tool that do the same."""

from __future__ import annotations

import math
from collections.abc import Iterable, Iterator, Sequence
from itertools import pairwise
from typing import Any, NamedTuple

from deskcheck_runs.viewing.rfb import Key, Point, Pointer
from deskcheck_runs.viewing.scenes import Event, Pasted

_SLIP_PIXELS = 4  # a hand that means to keep still moves this far
_STRAY_PIXELS = 16  # and one that means to go straight strays this far, or a tenth of its way
_DOUBLE_SECONDS = 0.4  # from one press of a double click to the next
_REST_SECONDS = 0.3  # a pointer that stays for this long may have opened a submenu
_HOLD_SECONDS = 1  # a button that is down for this long is not just clicked
_RUN_SECONDS = 1  # a key or a notch that comes again this soon is counted with the last
_TIMER_SECONDS = 0.5  # outlasts an app's timers for submenus and double clicks
_TIMER_ACTIONS = 5  # as do this many actions
_MOST_REPEATS = 100

_LEFT, _MIDDLE, _RIGHT = 1, 2, 4
_WHEEL = {8: "up", 16: "down"}  # x11vnc passes on no sideways turn
_CLICKS = {_LEFT: "left_click", _MIDDLE: "middle_click", _RIGHT: "right_click"}
_OPEN_NO_MENU = ("type", "double_click", "triple_click")
_ONE_MORE = {"left_click": "double_click", "double_click": "triple_click"}

_MODIFIERS = {
    "ctrl": {0xFFE3, 0xFFE4},
    "alt": {0xFFE7, 0xFFE8, 0xFFE9, 0xFFEA},  # Meta is Alt's key, with Shift
    "super": {0xFFEB, 0xFFEC},
    "shift": {0xFFE1, 0xFFE2},
}
# The locks and AltGr, which the browser has applied to the other keys already.
_APPLIED = {0xFFE5, 0xFFE6, 0xFF7F, 0xFF14, 0xFE03, 0xFF7E}
_KEYPAD = {0xFF80 + ord(each): each for each in "0123456789.*+-/"}
_UNICODE = 0x0100_0000


class _Visit(NamedTuple):
    time: float
    point: Point


class _Press(NamedTuple):
    button: int
    time: float
    point: Point
    held: list[str]


def actions(events: Iterable[tuple[float, Event]]) -> list[dict[str, object]]:
    """Return the actions for some events, each of which comes with its time in seconds."""
    scribe = _Scribe()
    for time, event in events:
        scribe.take(time, event)
    return scribe.actions


class _Scribe:
    """Writes an action as soon as it is whole, and amends the last one if the next continues it."""

    def __init__(self) -> None:
        self.actions: list[dict[str, Any]] = []
        self._now = self._written = 0.0
        self._down: set[int] = set()  # the symbols of the modifiers
        self._is_alt_alone = False
        self._buttons = 0
        self._trail: list[_Visit] = []  # since the actions last caught up with the pointer
        self._placed: Point | None = None  # where they leave it
        self._press: _Press | None = None
        self._is_spelt_out = False  # whether that press has had its `left_mouse_down`
        self._clicked: tuple[_Press, int] | None = None  # the last click, and the actions by then

    def take(self, time: float, event: Event) -> None:
        self._now = time
        if isinstance(event, Key):
            self._key(event)
        elif isinstance(event, Pointer):
            self._pointer(event)
        elif isinstance(event, Pasted):
            self._trail.clear()  # it was on its way to the page's field
            self._write("type", text=event.text)
        else:  # the page has left
            if self._press is not None:
                self._release(self._press)
            self._down, self._buttons, self._trail, self._is_alt_alone = set(), 0, [], False

    # The keyboard.

    def _held(self) -> list[str]:
        return [name for name, symbols in _MODIFIERS.items() if symbols & self._down]

    def _key(self, key: Key) -> None:
        if any(key.symbol in symbols for symbols in _MODIFIERS.values()):
            if self._is_alt_alone and not key.is_down:  # a tap, which goes to the menu bar
                self._chord(["alt"])
            self._down = self._down | {key.symbol} if key.is_down else self._down - {key.symbol}
            self._is_alt_alone = key.is_down and self._held() == ["alt"]
        elif key.is_down and key.symbol not in _APPLIED:
            self._is_alt_alone = False
            if character := _character(key.symbol):
                self._character(character)
            elif name := _name(key.symbol):
                self._chord([*self._held(), name])

    def _character(self, character: str) -> None:
        # x11vnc holds Shift if the character needs it, whatever the person holds.
        if held := [name for name in self._held() if name != "shift"]:
            shift = ["shift"] * character.isupper()
            self._chord([*held, *shift, "space" if character == " " else character.lower()])
            return
        if self._press is None:
            self._trail.clear()  # it was only put out of the way
        self._catch_up()
        if last := self._last("type"):
            last["text"] += character
        else:
            self._write("type", text=character)

    def _chord(self, names: Sequence[str]) -> None:
        self._catch_up()
        if not self._count("repeat", "key", text="+".join(names)):
            self._write("key", text="+".join(names))

    # The mouse.

    def _pointer(self, pointer: Pointer) -> None:
        self._trail.append(_Visit(self._now, pointer.point))
        pressed, self._buttons = pointer.buttons & ~self._buttons, pointer.buttons
        self._is_alt_alone &= not pressed
        if self._press is not None and not self._press.button & pointer.buttons:
            self._release(self._press)
        if pressed in _WHEEL:
            self._scroll(_WHEEL[pressed], pointer.point)
        elif pressed in _CLICKS and self._press is None:
            self._hover(until=pointer.point)
            self._press = _Press(pressed, self._now, pointer.point, self._held())

    def _scroll(self, direction: str, point: Point) -> None:
        if self._press is None:
            self._hover(until=point)
        else:
            self._catch_up()
        if self._placed is not None and _are_close(self._placed, point):
            point = self._placed
        fields = {"coordinate": point, "scroll_direction": direction, **_holding(self._held())}
        if not self._count("scroll_amount", "scroll", **fields):
            self._write("scroll", **fields, scroll_amount=1)

    def _release(self, press: _Press) -> None:
        end = self._trail[-1].point if self._trail else self._placed or press.point
        is_still = all(_are_close(press.point, visit.point) for visit in self._trail)
        is_long = self._now - press.time >= _HOLD_SECONDS
        held = [name for name in _MODIFIERS if name in {*press.held, *self._held()}]
        if press.button != _LEFT:
            self._click(press)
            if press.button == _RIGHT and not _are_close(press.point, end, _STRAY_PIXELS):
                self._hover(until=end)  # through a menu, in which only the left can be clicked
                self._write("left_click", coordinate=end)
        elif is_still and not self._is_spelt_out and (held or not is_long):
            self._click(press)
        elif self._is_spelt_out or (not held and (is_still or self._waypoints())):
            self._spell_out(press)
            if is_still and is_long and self._last("left_mouse_down"):
                self._write("wait", duration=min(round(self._now - press.time, 1), 300))
            self._write("left_mouse_up")
        else:  # only this action can hold keys
            self._keep_apart(press)
            self._write(
                "left_click_drag", start_coordinate=press.point, coordinate=end, **_holding(held)
            )
        self._press, self._is_spelt_out, self._trail = None, False, [_Visit(self._now, end)]

    def _click(self, press: _Press) -> None:
        last = self._last(*_ONE_MORE) if press.button == _LEFT else None
        if last and self._follows(press, within=_DOUBLE_SECONDS):
            last["action"] = _ONE_MORE[last["action"]]
        else:
            self._keep_apart(press)
            self._write(_CLICKS[press.button], coordinate=press.point, **_holding(press.held))
        self._clicked = press, len(self.actions)

    def _follows(self, press: _Press, *, within: float) -> bool:
        """Whether a press repeats the last click, and a replay would soon come to it too."""
        if self._clicked is None:
            return False
        click, count = self._clicked
        return (
            (click.button, click.held) == (press.button, press.held)
            and _are_close(click.point, press.point)
            and press.time - click.time <= within
            and len(self.actions) - count < _TIMER_ACTIONS
        )

    def _keep_apart(self, press: _Press) -> None:
        """Wait, if a replay would otherwise make a double click of two single ones."""
        is_quick = self._follows(press, within=_DOUBLE_SECONDS)
        if self._follows(press, within=math.inf) and not is_quick and not self._last("wait"):
            self._write("wait", duration=_TIMER_SECONDS)

    def _catch_up(self) -> None:
        """Write what the mouse has done so far, since something else is about to happen."""
        if self._press is None:
            self._hover()
        elif self._press.button == _LEFT:
            self._spell_out(self._press)

    def _hover(self, until: Point | None = None) -> None:
        """If a menu may be open, go to each place where the pointer rested on its way."""
        may_be_open = self.actions and not self._last(*_OPEN_NO_MENU)
        for index in _rests(self._trail, self._now) if may_be_open else ():
            point = self._trail[index].point
            if not any(each and _are_close(point, each) for each in (self._placed, until)):
                self._rest_at(point)
        del self._trail[:-1]

    def _rest_at(self, point: Point) -> None:
        self._arrive_at(*point)
        self._write("wait", duration=_TIMER_SECONDS)

    def _arrive_at(self, x: int, y: int) -> None:
        for short in (2, 1, 0):  # LibreOffice's menus ignore the first two moves that they get
            self._write("mouse_move", coordinate=(abs(x - short), y))

    def _spell_out(self, press: _Press) -> None:
        """Write a drag as far as it has come, move by move."""
        if not self._is_spelt_out:
            self._keep_apart(press)
            self._write("left_mouse_down", coordinate=press.point)
            self._is_spelt_out = True
        for point, is_rest in self._waypoints():
            if is_rest:
                self._rest_at(point)
            else:
                self._write("mouse_move", coordinate=point)
        del self._trail[:-1]
        if self._trail and self._trail[0].point != self._placed:
            self._arrive_at(*self._trail[0].point)

    def _waypoints(self) -> list[tuple[Point, bool]]:
        """Return where a drag turned or rested between its ends, and whether it rested."""
        points = [visit.point for visit in self._trail]
        rests = {
            index
            for index in _rests(self._trail, self._now)
            if not any(_are_close(points[index], points[end], _STRAY_PIXELS) for end in (0, -1))
        }
        stops = [0, *sorted(rests), len(points) - 1]
        turns = {index for ends in pairwise(stops) for index in _turns(points, *ends)}
        return [(points[index], index in rests) for index in sorted(rests | turns)]

    # The actions.

    def _write(self, action: str, **fields: Any) -> None:
        self.actions.append(_action(action, fields))
        self._written, self._placed = self._now, fields.get("coordinate", self._placed)

    def _last(self, *names: str) -> dict[str, Any] | None:
        return self.actions[-1] if self.actions and self.actions[-1]["action"] in names else None

    def _count(self, counter: str, action: str, **fields: Any) -> bool:
        """Add one to the last action's counter, if it is this action and has just been done."""
        last = self._last(action) or {}
        count = last.get(counter, 1)
        is_same = last | {counter: count} == _action(action, fields | {counter: count})
        if not is_same or count == _MOST_REPEATS or self._now - self._written > _RUN_SECONDS:
            return False
        last[counter], self._written = count + 1, self._now
        return True


def _action(name: str, fields: dict[str, Any]) -> dict[str, Any]:
    """Return an action as JSON would give it back."""
    return {"action": name} | {k: list(v) if isinstance(v, tuple) else v for k, v in fields.items()}


def _holding(names: Sequence[str]) -> dict[str, str]:
    return {"text": "+".join(names)} if names else {}


def _character(symbol: int) -> str | None:
    """Return what a key types, if its symbol says so."""
    code = symbol if symbol <= 0xFF else symbol - _UNICODE
    if 0x20 <= code < 0x7F or 0xA0 <= code <= 0x10FFFF:
        return chr(code)
    return _KEYPAD.get(symbol)


def _name(symbol: int) -> str | None:
    from deskcheck_desktop.keeper import keys  # it needs X's library, which only Linux has

    return keys.name_of(symbol)


def _are_close(one: Point, other: Point, pixels: int = _SLIP_PIXELS) -> bool:
    return math.dist(one, other) <= pixels


def _rests(trail: Sequence[_Visit], now: float) -> Iterator[int]:
    """Yield, for each spot where the pointer lingered, the index of its longest visit there."""
    stays = [then - time for time, then in pairwise([*(visit.time for visit in trail), now])]
    first = 0
    for end in range(1, len(trail) + 1):
        if end == len(trail) or not _are_close(trail[first].point, trail[end].point):
            if sum(stays[first:end]) >= _REST_SECONDS:
                yield max(range(first, end), key=stays.__getitem__)
            first = end


def _turns(points: Sequence[Point], first: int, last: int) -> list[int]:
    """Return the indexes of the corners between two points, by Ramer, Douglas and Peucker."""
    if last - first < 2:
        return []
    start, end = complex(*points[first]), complex(*points[last])

    def stray(index: int) -> float:
        point = complex(*points[index])
        share = ((point - start) / (end - start)).real if end != start else 0
        return abs(start + (end - start) * min(max(share, 0), 1) - point)

    corner = max(range(first + 1, last), key=stray)
    if stray(corner) <= max(_STRAY_PIXELS, abs(end - start) / 10):
        return []
    return [*_turns(points, first, corner), corner, *_turns(points, corner, last)]
