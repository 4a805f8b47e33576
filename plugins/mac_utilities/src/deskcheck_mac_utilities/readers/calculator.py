"""What Calculator shows, from its accessibility tree.

The identifiers of macOS 15's layout and the label of the older one come from the logs that
automation projects have published. None of those shows a unit menu, a base button or the row of
bits, so they are found by their roles and by what they say.
"""

from __future__ import annotations

import re
from collections.abc import Iterator
from contextlib import suppress

from msgspec import Struct

from deskcheck import UiNode
from deskcheck.text import plain

_MODE = re.compile(r"Mode: (\w+); unitConversion: (true|false)")
_MENUS = {"AXPopUpButton", "AXMenuButton"}
_HISTORY = {"AXList", "AXOutline", "AXTable"}
_BASES = {"2": 2, "8": 8, "10": 10, "16": 16}
_BITS = re.compile(r"(?:[01]{4} ?)+")
_WORD_BITS = 64


class Calculator(Struct, frozen=True, kw_only=True):
    """Calculator's main window. None means that its layout does not say.

    Attributes:
        mode: `basic`, `scientific` or `programmer`.
        converting: Whether Convert is on, which it can be beside a mode.
        units: What its menus say, from the top: when converting, the two units.
        display: The number that it shows, as it is spelt there.
        base: The base that is chosen in Programmer mode.
        bits: The row of 64 bits in Programmer mode.
        size: Its width and height, in points.
    """

    mode: str | None
    converting: bool | None
    units: tuple[str, ...]
    display: str | None
    base: int | None
    bits: str | None
    size: tuple[float, float] | None

    @property
    def integers(self) -> set[int]:
        """What Programmer mode's number is: several values, if its base cannot be seen."""
        if self.bits:
            return {int(self.bits, 2)}
        digits = re.sub(r"[ ,.']", "", self.display or "")
        bases = [16] if "0x" in digits else [self.base] if self.base else _BASES.values()
        values = set()
        for base in bases:
            with suppress(ValueError):
                values.add(int(digits, base))
        return values


def read_calculator(tree: UiNode) -> Calculator | None:
    """Read the tree of either layout. Return None if no window in it has a display."""
    windows = [node for node in tree.walk() if node.role == "AXWindow"] or [tree]
    for window in windows:
        if (display := _display(window)) is not None:
            return _read_window(window, display)
    return None


def _read_window(window: UiNode, display: UiNode) -> Calculator:
    mode = next((found for node in window.walk() if (found := _MODE.match(node.id))), None)
    nodes = [node for node in _elements(window) if node is not display and not _MODE.match(node.id)]
    chosen = [node for node in window.walk() if {"checked", "selected"} & {*node.states}]
    bits = "".join(_said(node) for node in nodes if _BITS.fullmatch(_said(node))).replace(" ", "")
    return Calculator(
        mode=mode[1] if mode else None,
        converting=mode[2] == "true" if mode else None,
        units=tuple(_said(node) for node in nodes if node.role in _MENUS and _said(node)),
        display=plain(display.value) if display.value is not None else None,
        base=next((_BASES[node.name] for node in chosen if node.name in _BASES), None),
        bits=bits if len(bits) == _WORD_BITS else None,
        size=window.bounds[2:] if window.bounds else None,
    )


def _display(window: UiNode) -> UiNode | None:
    """Return the number's element. `StandardResultView`, for all its name, has the last sum."""
    for node in _elements(window):
        if node.id.partition(";")[0] == "StandardInputView":  # later systems append its state
            return node.find(role="AXStaticText") or node
        if "main display" in (node.name, node.extra.get("description")):
            return node
    return None


def _elements(node: UiNode) -> Iterator[UiNode]:
    """Yield a window's elements in order, but for the entries of its history."""
    if node.role not in _HISTORY:
        yield node
        for child in node.children:
            yield from _elements(child)


def _said(node: UiNode) -> str:
    return plain(node.value or node.name)
