"""Mask a field out of a status word in Programmer mode, and note the results."""

from __future__ import annotations

import re
from functools import partial

from msgspec import Struct

from deskcheck import Case, Dice, Labels, Outcome, Stage, all_of, goal
from deskcheck_kit.answers import Answer
from deskcheck_stickies.answers import AnswerNote
from deskcheck_win_calculator import app
from deskcheck_win_calculator.readers.model import Calculator
from deskcheck_win_calculator.tasks import TEMPLATE

STATUS = "~/fixtures/dma_status.txt"
TITLE = "DMA"

_FIELD_BITS = 12
_LABELS = {
    "Cleared": ("Cleared word", "Bit 31 cleared", "Bit 31 clear", "Clear bit 31", "Cleared bit 31"),
    "Field": ("Field value", "Count", "Transfer count"),
}
# What is left of a number in hex that is not the key: digits and A to F, with some of each.
_OTHER_HEX = re.compile(r"\b(?=[0-9a-f]*\d)(?=[0-9a-f]*[a-f])[0-9a-f]+h?\b", re.IGNORECASE)
_LETTERS_OF_HEX = re.compile(r"\b(?!DEC\b)[A-F]{3,}h?\b")
_SUBSCRIPT_16 = "\u2081\u2086"  # as GNOME Calculator marks a number in hex


class Register(Struct, frozen=True):
    """The status word, and the lowest bit of its field."""

    word: int
    shift: int

    @property
    def results(self) -> dict[str, int]:
        """The word with its top bit cleared, and the field, by their labels."""
        field = self.word >> self.shift & (1 << _FIELD_BITS) - 1
        return {"Cleared": self.word & ~(1 << 31), "Field": field}


def _draw(dice: Dice) -> Register:
    while True:
        word = dice.vary(0x8F3A19C4, range(0x8100_0000, 1 << 32))
        register = Register(word, dice.vary(12, (4, 8, 12, 16)))
        # With a digit and a letter in it, no result in hex can be taken for a decimal or a word.
        if all(_OTHER_HEX.fullmatch(f"{value:X}") for value in register.results.values()):
            return register


def place_status(stage: Stage[Register]) -> None:
    """Empty the note board, and write the status word's file."""
    word, shift = stage.values.word, stage.values.shift
    count = f"Transfer count: bits {shift} to {shift + _FIELD_BITS - 1} (bit 0 is the lowest)"
    app.place(stage, STATUS, [f"DMA status word: 0x{word:08X}", count])


def shows_field(window: Calculator, register: Register, where: str) -> Outcome:
    """Judge whether a window in Programmer mode has the field, as a DWORD."""
    field, size = register.results["Field"], app.seen(window.word_size, "word size", window)
    value = window.readouts.get(16)
    shown = window.display if value is None else f"0x{value:X}"
    is_right = value == field and size == "dword"
    return Outcome(is_right, f"0x{field:X} as a DWORD", f"{shown} as a {size.upper()}", where)


def _displayed(case: Case[Register]) -> Outcome:
    window = app.window(case, "programmer", lambda window: any(window.readouts.values()))
    return shows_field(window, case.values, app.WHERE)


NOTE = AnswerNote[Register](TITLE, lambda _: _LABELS)


def _radixes(answer: Answer, key: int) -> set[int]:
    """Return the radixes in which an answer gives `key`: none, if it gives anything else too."""
    digits = "[ _]?".join(f"{key:X}")
    spelling = rf"(?<![\w-])(?:0[x\xd7] ?)?(?:0[ _]?){{0,8}}{digits}h?\b"
    typed = answer.plain.replace(_SUBSCRIPT_16, "h")
    rest, in_hex = re.subn(spelling, "|", typed, flags=re.IGNORECASE)
    numbers = Answer(rest, answer.mark).numbers
    has_other_hex = _OTHER_HEX.search(rest) or _LETTERS_OF_HEX.search(rest)
    if has_other_hex or any(number.value != key for number in numbers):
        return set()
    return {radix for radix, count in ((16, in_hex), (10, len(numbers))) if count}


def _cleared(case: Case[Register]) -> Outcome:
    key = case.values.results["Cleared"]
    expected = f"0x{key:08X} or {key}"
    return NOTE.sheet(case).judge("Cleared", expected, lambda each: bool(_radixes(each, key)))


def _both_ways(case: Case[Register]) -> Outcome:
    sheet = NOTE.sheet(case)

    def judged(label: str, key: int) -> Outcome:
        expected = f"{label}: 0x{key:X} = {key}"
        return sheet.judge(label, expected, lambda each: _radixes(each, key) == {10, 16})

    results = (judged(*result) for result in case.values.results.items())
    return all_of(sheet.heading(), *results, sheet.layout("<hex> = <decimal>", lambda *_: True))


task = TEMPLATE.task(
    "register-field",
    title="Extract a register's field in Programmer mode",
    difficulty=3,
    labels=Labels(gui_need="G3", primitives=("click", "type")),
    draw=_draw,
    instruction=(
        f"{app.spelt(STATUS)} gives a DMA status word, and the bits that hold its transfer count. "
        "In Calculator's Programmer mode, with the word size DWORD, first clear bit 31 of the "
        "word. Then extract the count from the original word, by masking and shifting, and leave "
        f"Calculator open with that field on its display. Make a Sticky Note whose first line is "
        f'"{TITLE}", with just two lines below it: "Cleared: <hex> = <decimal>" and '
        '"Field: <hex> = <decimal>".'
    ),
    setup=[app.close, place_status],
    launch=[app.notepad(STATUS)],
    collect=partial(app.collect, mode="programmer"),
    criteria=[
        goal("displayed", 35, "Programmer mode shows the field as a DWORD", _displayed),
        goal("cleared", 25, "the note gives the word with bit 31 cleared", _cleared),
        goal("both-ways", 40, "the titled note has both results in hex and decimal", _both_ways),
    ],
)
