"""Decode six little-endian words in Programmer mode, and take a screenshot of the last."""

from __future__ import annotations

import re
from decimal import Decimal
from unicodedata import normalize

import deskcheck_screens as screens
from deskcheck import Case, Collector, Labels, Outcome, Stage, all_of, goal
from deskcheck.text import listed
from deskcheck_kit.answers import Answer, Number, Sheet, half_unit
from deskcheck_mac_utilities import mac_apps
from deskcheck_mac_utilities.fixtures import Frame, draw_frame
from deskcheck_mac_utilities.readers.calculator import Calculator
from deskcheck_mac_utilities.sticky import TEMPLATE
from deskcheck_stickies import board
from deskcheck_stickies.answers import AnswerNote

FRAME = "~/fixtures/imu_frame.txt"
SCREENSHOT = "~/Desktop/last_word.png"
NOTE = AnswerNote[Frame](None, lambda frame: list(frame.readings), "blue")

_MG_PER_STEP = Decimal("0.061")
_WORD = 1 << 16
# OCR may give a letter for a digit. One that is a digit in hex, such as B or D, stands for itself.
_MISREAD = str.maketrans("OQILS\xd7", "00115X", " ,.'-\u2212")
_BASES = {"X": 16, "d": 10, "o": 8, "b": 2}
_POINTS_OF_SLACK = 2
_HEX = re.compile(r"\b0x[0-9a-f]+", re.IGNORECASE)

LAST_STEP = (
    "Last, enter the last word, with its bytes swapped, in Programmer mode, where its bits show, "
    f"and save a screenshot of just Calculator's window as {SCREENSHOT} (Shift-Command-4, then "
    "Space). Leave Calculator open, as it is in the screenshot."
)
_INSTRUCTION = (
    f"{FRAME} gives six axes, each with a 16-bit two's-complement word as two hex bytes, the low "
    "byte first. In Calculator's Programmer mode, swap each word's bytes and read it as a signed "
    f"number; then multiply that by {_MG_PER_STEP} to get mg. In a new {NOTE.colour} Stickies "
    'note, write one line for each axis, as "<axis>: <signed decimal>, <mg to three decimals>". '
    f"{LAST_STEP}"
)


def _claim_screenshot(stage: Stage[Frame]) -> None:
    stage.folder("~/Desktop")
    stage.claim(SCREENSHOT)


def place_frame(stage: Stage[Frame]) -> None:
    """Write the file of words."""
    lines = (
        f"{axis}: {reading.to_bytes(2, 'little', signed=True).hex(' ').upper()}\n"
        for axis, reading in stage.values.readings.items()
    )
    stage.write(FRAME, f"Little-endian words, {_MG_PER_STEP} mg/LSB\n{''.join(lines)}")


def _collect(evidence: Collector[Frame]) -> None:
    mac_apps.collect_calculator(evidence)
    screens.collect(evidence, SCREENSHOT, ocr=True)


def _pair(answer: Answer) -> list[Number]:
    """Return a line's two numbers, or its one. A word in hex beside them is only working."""
    numbers = Answer(_HEX.sub("|", answer.plain), answer.mark).numbers
    return numbers if len(numbers) <= 2 else []


def _has_raw(answer: Answer, key: int) -> bool:
    return any(number.value == key for number in _pair(answer)[:1])


def _has_scaled(answer: Answer, key: Decimal) -> bool:
    return any(n.near(key, half_unit(3)) and n.unit in {None, "mg"} for n in _pair(answer)[-1:])


def _raw(sheet: Sheet, frame: Frame) -> Outcome:
    return sheet.judge_each(frame.readings, _has_raw)


def _scaled(sheet: Sheet, frame: Frame) -> Outcome:
    keys = {axis: reading * _MG_PER_STEP for axis, reading in frame.readings.items()}
    return NOTE.docked(sheet, sheet.judge_each(keys, _has_scaled, "{} mg".format))


def last_word(frame: Frame) -> int:
    """Return the last axis's word, with its bytes swapped and without a sign."""
    return frame.readings["Z2"] % _WORD


def forms(word: int) -> set[int]:
    """Return what a wider word may make of it: with zeros or ones above it, or a minus sign."""
    return {above * _WORD + word for above in (0, (1 << 16) - 1, (1 << 48) - 1, -1)}


def _shows_word(calculator: Calculator, word: int) -> Outcome:
    if calculator.display is None and calculator.bits is None:
        raise mac_apps.unknown_layout("number")
    right = calculator.mode in {None, "programmer"} and bool(calculator.integers & forms(word))
    expected = f"Programmer mode, showing {word:016b} (0x{word:04X})"
    observed = f"{calculator.mode or 'its'} mode, showing {calculator.display}"
    return Outcome(right, expected, observed, mac_apps.WINDOW)


def _word_in_picture(lines: list[screens.Line], word: int) -> Outcome:
    """Look for a line that is the word and nothing else, in any base, which may follow it."""
    spellings = "|".join(
        f"{abs(form):{letter}}(?:{base})?"
        for form in forms(word)
        for letter, base in _BASES.items()
    )
    read = (normalize("NFKC", line.text).upper().translate(_MISREAD) for line in lines)
    right = any(re.fullmatch(f"(?:0X)?0*(?:{spellings})", each) for each in read)
    largest = sorted(lines, key=lambda line: -line.box.height)
    observed = f"OCR read {listed(line.text for line in largest) or 'nothing'}"
    return Outcome(right, f"0x{word:04X} in the picture, in any base", observed, SCREENSHOT)


def _screenshot(case: Case[Frame]) -> Outcome:
    shot = screens.screenshot(case.after, SCREENSHOT, attributes=True)
    kind = shot.capture or ("window" if shot.marked and shot.shadowed else None)
    if kind != "window" or shot.format != "PNG" or shot.blank:
        what = "a blank" if shot.blank else f"a {kind} screenshot, as a" if kind else "some other"
        return Outcome(0, "a window screenshot, as a PNG", f"{what} {shot.format}", SCREENSHOT)
    calculator, word = mac_apps.calculator(case.after), last_word(case.values)
    if (size := calculator.size) is None:
        raise mac_apps.unknown_layout("size")
    fits = all(abs(a - b) <= _POINTS_OF_SLACK for a, b in zip(shot.points, size, strict=True))
    expected, observed = (f"a window of {w:g} x {h:g} pt" for w, h in (size, shot.points))
    window = all_of(
        Outcome(fits, f"{expected}, as Calculator's is", observed, SCREENSHOT),
        _shows_word(calculator, word),
    )
    if not (window.earned and screens.was_read(case.after, SCREENSHOT)):  # revision 1 had no OCR
        return window
    return all_of(window, _word_in_picture(screens.lines(case.after, SCREENSHOT), word))


task = TEMPLATE.task(
    "imu-frame",
    title="Decode a sensor frame in Calculator's Programmer mode",
    revision=2,
    oldest_revision=1,
    difficulty=5,
    labels=Labels(
        apps=("Calculator", "Stickies", "Screenshot"),
        primitives=("click", "type", "key", "multi"),
        conditions=("multiapp", "long"),
    ),
    needs=[*board.NEEDS, mac_apps.ACCESSIBILITY, screens.NEEDS_OCR],
    draw=draw_frame,
    instruction=_INSTRUCTION,
    setup=[board.seed, _claim_screenshot, place_frame],
    launch=[mac_apps.TEXT_EDIT.launch(FRAME), mac_apps.CALCULATOR.launch()],
    collect=[_collect, board.collect],
    criteria=[
        NOTE.goal("raw", 50, "each axis has its signed value", _raw),
        NOTE.goal("scaled", 30, "each axis has its value in mg", _scaled),
        goal("screenshot", 20, "a screenshot of Calculator showing the last word", _screenshot),
    ],
)
