"""Judging a snip of Calculator's window."""

from __future__ import annotations

import re
from collections.abc import Callable
from decimal import Decimal

import deskcheck_screens as screens
from deskcheck import Case, Outcome
from deskcheck.text import listed
from deskcheck_win_calculator import app
from deskcheck_win_calculator.fixtures import Chiller
from deskcheck_win_calculator.readers.model import Calculator

# A snip leaves out the window's invisible borders, which grow with the display's scale.
_BORDER_PIXELS, _BORDER_SHARE = 16, 0.04
# The window's title and mode, in either language. One is enough, since OCR may miss the other.
_CAPTIONS = ("calculator", "scientific", "rechner", "wissenschaftlich")
# The display lies above the keys, in this share of the window, and is larger than the history.
_ABOVE_THE_KEYS, _LARGER = 1 / 3, 1.3


def shows_cop(
    path: str, window_of: Callable[[Case[Chiller]], Calculator], case: Case[Chiller]
) -> Outcome:
    """Judge whether a picture is of the agent's whole window, with the COP on its display."""
    shot, window = screens.screenshot(case.after, path), case.shared(window_of)
    found, wanted = (shot.width, shot.height), app.seen(window.size, "size", window)
    sides = zip(found, wanted, strict=True)
    if any(abs(side - true) > _BORDER_PIXELS + _BORDER_SHARE * true for side, true in sides):
        size = "{:g} x {:g} pixels"
        return Outcome(0, f"the window's size, {size.format(*wanted)}", size.format(*found), path)
    lines = sorted(screens.lines(case.after, path), key=lambda line: -line.box.height)
    if not any(word in line.text.lower() for line in lines for word in _CAPTIONS):
        read = f"OCR read {listed(line.text for line in lines) or 'nothing'}"
        return Outcome(0, "Calculator's name or mode in the picture", read, path)

    def gives_it(line: screens.Line) -> bool:
        digits = line.text.replace(" ", "").replace(",", ".")
        return digits.count(".") == 1 and case.values.is_cop(Decimal(digits))

    # A readout is a number alone. One among words is in some other window, such as the note's.
    readouts = [line for line in lines if re.fullmatch(r"-?\d[\d., ]*", line.text)]
    right = next(filter(gives_it, readouts), None)
    high = (line for line in readouts if line.box.top < _ABOVE_THE_KEYS * shot.height)
    larger = [line for line in high if right and line.box.height > _LARGER * right.box.height]
    read = f"OCR read {listed(line.text for line in larger or ([right] if right else lines))}"
    expected = f"{case.values.cop:.2f} on the display in the picture"
    return Outcome(right is not None and not larger, expected, read, path)
