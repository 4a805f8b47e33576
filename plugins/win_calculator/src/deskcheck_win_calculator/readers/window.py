"""From UI Automation trees of a Calculator window to its state.

The ids and formats are those of microsoft/calculator as of July 2026. No tree that the real app
gave has been read.
"""

from __future__ import annotations

import re
from decimal import Decimal

import msgspec

from deskcheck import UiNode
from deskcheck.reading import parse_json, parsing
from deskcheck_kit.answers import Answer, Mark
from deskcheck_win_calculator.readers import names
from deskcheck_win_calculator.readers.graph import read_graph
from deskcheck_win_calculator.readers.model import Calculation, Calculator, Conversion, Mode, Visit
from deskcheck_win_calculator.readers.names import spoken

EXIT_OVERLAY = "ExitAlwaysOnTopButton"
EMPTY_NOTICES = {"Memory": "MemoryPaneEmpty", "History": "HistoryEmpty"}

_RADIX_ROWS = {16: "hexButton", 10: "decimalButton", 8: "octolButton", 2: "binaryButton"}
_WORD_SIZES = ("qword", "dword", "word", "byte")
_DECIMAL_MODES = {"standard", "scientific"}
_QUANTITY = re.compile(r"(-?\d(?:[\d.,' ]*\d)?(?:\.?e[+-]\d+)?)[.,]? (?:point |Komma )?(.+)")


def read_capture(data: bytes) -> dict[str, list[Calculator]]:
    """Read a visit to one window, or the tree of them all, as an episode stores it."""
    stored = parse_json(data)
    with parsing("a capture of Calculator"):
        if "looks" in stored:
            visits = [msgspec.convert(stored, Visit)]
        else:
            visits = [*map(Visit.at_a_glance, msgspec.convert(stored, UiNode).children)]
    return {"windows": [read_visit(visit) for visit in visits]}


def read_visit(visit: Visit, mark: Mark = ".") -> Calculator:
    """Return a window's state. `mark` is the regional decimal mark, which settles 1,234."""
    left = visit.looks[0].window
    mode = mode_of(left)
    is_decimal = mode in _DECIMAL_MODES
    rows = {radix: row for radix, id in _RADIX_ROWS.items() if (row := left.find(id=id))}
    return Calculator(
        mode=mode,
        on_top=left.find(id=EXIT_OVERLAY) is not None,
        size=left.bounds[2:] if left.bounds else None,
        display=_display(left),
        memory=visit.first(lambda each: _memory(each, mark)) if is_decimal else None,
        history=visit.first(lambda each: _history(each, mark)) if is_decimal else None,
        radix=next((r for r, row in rows.items() if {"selected", "checked"} & {*row.states}), None),
        readouts={r: value for r, row in rows.items() if (value := _readout(row, r)) is not None},
        word_size=next((size for size in _WORD_SIZES if _shows(left, f"{size}Button")), None),
        converter=_converter(left, mark) if mode == "converter" else None,
        graph=read_graph(visit) if mode == "graphing" else None,
        failure=visit.failure,
    )


def mode_of(window: UiNode) -> Mode | None:
    """Return a window's mode. The overlay has no header, and only Standard mode offers it."""
    if window.find(id=EXIT_OVERLAY):
        return "standard"
    if (header := window.find(id="Header")) is None:
        return None
    if window.find(id="Value1") or names.fields(header, names.CONVERTER):
        return "converter"
    for mode, words in names.MODES.items():
        if any(word.casefold() in spoken(header).casefold() for word in words):
            return mode
    raise names.unreadable(header)


def _shows(window: UiNode, id: str) -> bool:
    node = window.find(id=id)
    return node is not None and "offscreen" not in node.states


def _display(window: UiNode) -> str | None:
    node = window.find(id="CalculatorResults") or window.find(id="CalculatorAlwaysOnTopResults")
    return names.required_fields(node, names.DISPLAY)[-1] if node else None


def _number(text: str, mark: Mark) -> Decimal | None:
    numbers = Answer(re.sub(r"[.,](?=e[+-])", "", text), mark).numbers
    return numbers[0].value if len(numbers) == 1 else None


def _items(window: UiNode, name: str) -> list[UiNode] | None:
    """Return the rows of a list, or None if its panel is closed."""
    if window.find(id=EMPTY_NOTICES[name]):
        return []
    node = window.find(id=f"{name}ListView")
    return [each for each in node.walk() if each.role == "ListItem"] if node else None


def _memory(window: UiNode, mark: Mark) -> tuple[Decimal, ...] | None:
    rows = _items(window, "Memory")
    if rows is None:
        button = window.find(id="MemoryButton")
        # The overlay disables it whatever is in memory.
        is_empty = button and "disabled" in button.states and not window.find(id=EXIT_OVERLAY)
        return () if is_empty else None
    values = []
    for node in (row.find(id="MemoryItemValue") or row for row in rows):
        if (value := _number(spoken(node), mark)) is None:
            raise names.unreadable(node)
        values.append(value)
    return tuple(values)


def _history(window: UiNode, mark: Mark) -> tuple[Calculation, ...] | None:
    rows = _items(window, "History")
    return None if rows is None else tuple(_calculation(row, mark) for row in rows)


def _calculation(row: UiNode, mark: Mark) -> Calculation:
    texts = [row.find(id="HistoryItemExpression"), row.find(id="HistoryItemValue")]
    whole = " ".join(spoken(text) for text in texts if text) if all(texts) else spoken(row)
    # A row's own name says "Minus (" for each minus sign, and never closes the bracket.
    expression, _, result = whole.replace("Minus (", "-").rpartition("=")
    return Calculation(expression.strip(), _number(result, mark))


def _readout(row: UiNode, radix: int) -> int | None:
    """Return a radix row's value, or None if an error has left it without one."""
    text = spoken(row).partition(" ")[2]
    if text:
        names.required_fields(row, names.READOUTS[radix])
    try:
        return int(re.sub(r"[\s.,'\u2019]", "", text), radix)
    except ValueError:
        return None


def _converter(window: UiNode, mark: Mark) -> Conversion | None:
    values = [node for id in ("Value1", "Value2") if (node := window.find(id=id))]
    if not values:
        return None
    sides: list[tuple[Decimal, str]] = []
    for formats in (names.CONVERT_FROM, names.CONVERTS_INTO):
        said = next(filter(None, (names.fields(node, formats) for node in values)), None)
        if said is None:
            raise names.unreadable(values[0])
        quantity = _QUANTITY.fullmatch(said[0])
        if quantity is None or (amount := _number(quantity[1], mark)) is None:
            return None
        sides.append((amount, quantity[2]))
    header = window.find(id="Header") or window
    (category,) = names.fields(header, names.CONVERTER) or (spoken(header),)
    return Conversion(category, *sides[0], *sides[1])
