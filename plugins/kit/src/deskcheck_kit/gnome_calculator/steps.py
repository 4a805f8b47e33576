"""Working Calculator by screen and input. It needs the extra `screen`."""

from __future__ import annotations

from collections.abc import Callable
from typing import Any, Literal

from deskcheck.proofs import Player, Point
from deskcheck_kit.screen import picture

Mode = Literal["basic", "advanced", "financial", "programming"]

AND = "\u2227"
"""The sign for `and`, whose first letter would be taken for a digit in hex."""

HEX = "\u2081\u2086"
"""The subscript that marks a number as hex, whatever the display's base."""

_EQUALS_KEY = bytes((255, 120, 0)) * 20

# The window has no title bar to be found by, so each of these is measured from its orange = key.
_MARGIN = (30, 98)
_CATEGORY, _SWAP = (50, -214), (159, -174)
_VARIABLES, _VARIABLE_NAME = (120, 69), (90, 3)
_WORD_SIZE = (300, 69)
_WORD_SIZES = {64: (320, -84), 32: (320, -52), 16: (320, -20), 8: (320, 12)}
_PMT = (220, -74)

_CATEGORIES = ("Angle", "Length", "Speed", "Area", "Volume", "Mass")
_MASSES = ("Tonnes", "Kilograms", "Pounds")


def focus(player: Player[Any]) -> None:
    """Go to the window."""
    _click(player, _MARGIN)


def switch_to(player: Player[Any], mode: Mode) -> None:
    """Choose a mode. Even if it is that already, this puts the caret in the display."""
    player.press(f"ctrl+alt+{mode[0]}")


def set_base(player: Player[Any], base: Literal["hexadecimal", "decimal"]) -> None:
    """Choose Programming mode's base, in which the display is then shown."""
    player.press(f"ctrl+{base[0]}")


def set_word_size(player: Player[Any], bits: int) -> None:
    """Choose Programming mode's word size."""
    _click(player, _WORD_SIZE)
    _click(player, _WORD_SIZES[bits])
    switch_to(player, "programming")


def calculate(player: Player[Any], *equations: str) -> None:
    """Solve each in turn. `_` stands for the last result, and `name=...` stores a variable."""
    for equation in equations:  # one at a time, since it drops the keys that come while it solves
        player.press("Escape")
        player.type(f"{equation} \n")  # without the space, Return would complete a name


def copy(player: Player[Any], *equations: str) -> None:
    """Go to the window, solve any equations, and copy the display."""
    focus(player)
    calculate(player, *equations)
    player.press("ctrl+c")


def paste_result(
    go_there: Callable[[Player[Any]], object],
    player: Player[Any],
    before: str,
    *equations: str,
    after: str = "",
) -> None:
    """Solve any equations, and paste the display in another window, between two texts."""
    copy(player, *equations)
    go_there(player)
    player.type(before)
    player.press("ctrl+v")
    if after:
        player.type(after)


def rounded(expression: str, places: int) -> str:
    """Return what rounds an expression to so many decimals."""
    scale = 10**places
    return f"round(({expression})*{scale})/{scale}" if places else f"round({expression})"


def store(player: Player[Any], name: str, mode: Mode = "advanced") -> None:
    """Store the display from the menu of variables, in Advanced or Programming mode."""
    _click(player, _VARIABLES)
    _click(player, _VARIABLE_NAME)
    player.type(f"{name}\n")
    player.press("Escape")
    switch_to(player, mode)


def convert_masses(player: Player[Any], source: str, target: str) -> None:
    """Set Advanced mode's converter to two units of mass."""
    _click(player, _CATEGORY)
    _choose(player, _CATEGORIES.index("Mass"))
    for keys, unit in (("Tab space", source), ("Tab Tab space", target)):
        player.press(keys)
        _choose(player, _MASSES.index(unit))
    switch_to(player, "advanced")


def swap_units(player: Player[Any]) -> None:
    """Turn the converter round. Its button lies where two units of mass put it."""
    _click(player, _SWAP)


def periodic_payment(player: Player[Any], *figures: object) -> None:
    """Fill in Financial mode's Pmt, with the principal, the periodic rate and the term."""
    _click(player, _PMT)
    for figure in figures:
        player.fill(f"{figure}\n")
    switch_to(player, "financial")


def close(player: Player[Any], keys: str = "ctrl+q") -> None:
    """Go to the window, and close it."""
    focus(player)
    player.press(keys)


def _choose(player: Player[Any], row: int) -> None:
    player.press("Home " + "Down " * row + "Return")


def _click(player: Player[Any], offset: Point) -> None:
    left, top = player.until("Calculator's = key", _equals_key)
    player.click((left + offset[0], top + offset[1]))


def _equals_key(png: bytes) -> Point | None:
    image = picture(png)
    if (start := image.tobytes().find(_EQUALS_KEY)) < 0:
        return None
    y, x = divmod(start // 3, image.width)
    return x, y
