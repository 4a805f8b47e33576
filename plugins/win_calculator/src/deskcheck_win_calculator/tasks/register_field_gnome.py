"""The status word, in GNOME Calculator. A variable stands for the display, which is not saved."""

from __future__ import annotations

from deskcheck import Absent, Case, Outcome, goal
from deskcheck_kit import viewers
from deskcheck_kit.gnome_calculator import app as gnome
from deskcheck_stickies import xpad
from deskcheck_win_calculator import app
from deskcheck_win_calculator.readers.model import Calculator
from deskcheck_win_calculator.tasks import IN_GNOME
from deskcheck_win_calculator.tasks import register_field as original
from deskcheck_win_calculator.tasks.register_field import STATUS, Register

VARIABLE = "field"

_WORD_SIZES = {8: "byte", 16: "word", 32: "dword", 64: "qword"}


def _stored(case: Case[Register]) -> Outcome:
    value, settings = gnome.variable(case.after, VARIABLE), gnome.settings(case.after)
    if (mode := settings.button_mode) != "programming":
        raise Absent(f"Calculator was left open, or closed in {mode} mode", where=gnome.SETTINGS)
    window = Calculator(
        mode="programmer",
        display=str(value),
        readouts={16: int(value)} if value == int(value) else {},
        word_size=_WORD_SIZES.get(settings.word_size, f"word of {settings.word_size} bits"),
    )
    return original.shows_field(window, case.values, f"{gnome.VARIABLES} and {gnome.SETTINGS}")


task = IN_GNOME.twin(
    "register-field-gnome",
    original.task,
    title=f"Extract a register's field, in {gnome.NAME}",
    reworded={
        app.spelt(STATUS): "The open file dma_status.txt",
        "Programmer mode, with the word size DWORD": "Programming mode, with a 32-bit word (DWORD)",
        "leave Calculator open with that field on its display": (
            f'store it in a variable "{VARIABLE}"'
        ),
        "a Sticky Note": "an Xpad note",
        '"Field: <hex> = <decimal>".': (
            f'"Field: <hex> = <decimal>". Last, with that mode and word size still set, '
            f"{gnome.CLOSE}."
        ),
    },
    setup=[gnome.clear, original.place_status],
    launch=[viewers.text(STATUS), xpad.LAUNCH, gnome.LAUNCH],
    criteria=[
        goal("displayed", 35, "the field is stored, in Programming mode at 32 bits", _stored),
        *(each for each in original.task.criteria if each.id != "displayed"),
    ],
)
