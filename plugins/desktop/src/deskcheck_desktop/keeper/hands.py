"""Working the keyboard and the mouse."""

from __future__ import annotations

from collections import OrderedDict
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from itertools import pairwise

from deskcheck_desktop.keeper import Trouble, keys
from deskcheck_desktop.keeper.display import Display, Point
from deskcheck_desktop.keeper.watch import Watch

BUTTONS = {"left": 1, "wheel": 2, "right": 3, "back": 8, "forward": 9}
WHEEL = {"up": 4, "down": 5, "left": 6, "right": 7}

_FIRST_MEDIA_KEY = 208  # the keys from here on are lent to characters that no key has
_PRINTABLE = range(0x20, 0x7F)
_BURST = 32  # the characters that are lent keys at one time
_CLICK_SECONDS = 0.2  # held for longer, a button would repeat or open a menu
_DRAG_STEPS = 8  # apps tell a drag from a click by the moves on the way


class Hands:
    """Turns each kind of input into the X server's events."""

    def __init__(self, display: Display, watch: Watch) -> None:
        self._display, self._watch = display, watch
        self._keys: dict[int, tuple[int, ...]] = {}
        keymap = display.keymap()
        shift = next(code for code, symbols in keymap.items() if symbols[0] == keys.SHIFT)
        for code, (plain, shifted) in keymap.items():
            if code < _FIRST_MEDIA_KEY:
                self._keys.setdefault(plain, (code,))
                if shifted in _PRINTABLE:
                    self._keys.setdefault(shifted, (shift, code))
        self._free = [code for code in keymap if code >= _FIRST_MEDIA_KEY]
        self._lent: OrderedDict[int, int] = OrderedDict()

    def position(self) -> Point:
        """Return where the pointer is."""
        return self._display.sync()

    def move(self, to: Point | None) -> None:
        """Move the pointer, if a place is given, and let the app notice."""
        if to is not None and self.on_screen(to) != self.position():
            self._display.move(to)
            self._catch_up()

    def click(self, buttons: Sequence[int]) -> None:
        """Click buttons in turn, where the pointer is. The wheel's notches are buttons too."""
        for button in buttons:
            self._display.button(button, down=True)
            if [*buttons] == [BUTTONS["left"]]:  # some controls look whether it is still down
                self._display.sync()
                self._watch.catch_up(_CLICK_SECONDS)
            self._display.button(button, down=False)

    def button(self, *, down: bool) -> None:
        """Press or release the left button."""
        self._display.button(BUTTONS["left"], down=down)

    def drag(self, path: Sequence[Point], held: Sequence[int]) -> None:
        """Drag along two or more points with the left button, holding some keys."""
        first, *_ = map(self.on_screen, path)
        steps = max(1, _DRAG_STEPS // (len(path) - 1))
        self.move(first)
        with self.holding(held):
            self.button(down=True)
            self._catch_up()
            for (x, y), (to_x, to_y) in pairwise(path):
                for n in range(1, steps + 1):
                    self.move((x + (to_x - x) * n // steps, y + (to_y - y) * n // steps))
            self.button(down=False)

    def type(self, symbols: Sequence[int]) -> None:
        """Press keys one after another, each once the app has taken the last.

        Sent faster, a doubled letter passes for a repeat, and text can reach the wrong field.
        """
        for start in range(0, len(symbols), _BURST):
            self._provide(burst := symbols[start : start + _BURST])
            for symbol in burst:
                self.press([symbol])

    def press(self, chord: Sequence[int]) -> None:
        """Press keys together."""
        with self.holding(chord):
            if len(chord) > 1:  # a window switcher sees Alt go up only once it has opened
                self._catch_up()
        self._catch_up()

    def hold(self, chord: Sequence[int], seconds: float) -> None:
        """Hold keys down, which then repeat as a real keyboard's do."""
        self._display.repeat_keys(True)
        with self.holding(chord):
            self.wait(seconds)
        self._display.repeat_keys(False)

    def wait(self, seconds: float) -> None:
        """Let time pass."""
        self._display.sync()
        self._watch.interrupted.wait(seconds)

    @contextmanager
    def holding(self, chord: Sequence[int]) -> Iterator[None]:
        """Hold keys down for the length of a block."""
        self._provide(chord)
        each = (self._keys.get(symbol) or (self._lent[symbol],) for symbol in chord)
        codes = list(dict.fromkeys(code for codes in each for code in codes))
        for code in codes:
            self._display.key(code, down=True)
        try:
            yield
        finally:
            for code in reversed(codes):
                self._display.key(code, down=False)

    def on_screen(self, point: Point) -> Point:
        """Return a point, or raise `Trouble` if it is off the screen."""
        width, height = self._watch.size
        if not (0 <= point[0] < width and 0 <= point[1] < height):
            raise Trouble(
                f"{list(point)} is off the screen: x runs from 0 to {width - 1}, "
                f"and y from 0 to {height - 1}"
            )
        return point

    def _provide(self, symbols: Sequence[int]) -> None:
        """Lend a spare key to each symbol that has none.

        An app looks a key up when it gets round to it, so none is lent anew while an app is behind.
        """
        foreign = [symbol for symbol in dict.fromkeys(symbols) if symbol not in self._keys]
        if len(foreign) > _BURST:
            raise Trouble("that is too many keys to hold at once")
        for symbol in filter(self._lent.__contains__, foreign):
            self._lent.move_to_end(symbol)
        if lacking := [symbol for symbol in foreign if symbol not in self._lent]:
            if len(lacking) > len(self._free):
                self._display.sync()
                self._watch.settle()
            for symbol in lacking:
                code = self._free.pop() if self._free else self._lent.popitem(last=False)[1]
                self._lent[symbol] = code
                self._display.assign(code, symbol)
            self._catch_up()

    def _catch_up(self) -> None:
        self._display.sync()
        self._watch.catch_up()
        if self._watch.interrupted.is_set():
            raise Trouble("the episode ended during this action")
