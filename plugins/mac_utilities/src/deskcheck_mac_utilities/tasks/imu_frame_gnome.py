"""The sensor frame, in GNOME Calculator. A variable stands for the screenshot."""

from __future__ import annotations

from deskcheck import Case, Outcome, goal
from deskcheck_kit import viewers
from deskcheck_kit.gnome_calculator import app as gnome
from deskcheck_mac_utilities.fixtures import Frame
from deskcheck_mac_utilities.sticky import IN_GNOME
from deskcheck_mac_utilities.tasks import imu_frame as original
from deskcheck_stickies import board, xpad

VARIABLE = "word"


def _stored(case: Case[Frame]) -> Outcome:
    if (mode := gnome.settings(case.after).button_mode) != "programming":
        observed = f"left open, or closed in {mode} mode"
        return Outcome(0, "closed in programming mode", observed, gnome.SETTINGS)
    word, value = original.last_word(case.values), gnome.variable(case.after, VARIABLE)
    expected = f"0x{word:04X}, which is {word} without a sign"
    return Outcome(value in original.forms(word), expected, str(value), gnome.VARIABLES)


task = IN_GNOME.twin(
    "imu-frame-gnome",
    original.task,
    title=f"Decode a sensor frame, in {gnome.NAME}",
    reworded={
        original.LAST_STEP: (
            f"{xpad.COLOURS} Last, store the last word, with its bytes swapped, in a variable "
            f'"{VARIABLE}", and with Programming mode still set, {gnome.CLOSE}.'
        ),
        original.FRAME: "The open file imu_frame.txt",
        "Programmer mode": "Programming mode",
        "a new blue Stickies note": "a blue Xpad note",
    },
    setup=[board.seed, gnome.clear, original.place_frame],
    launch=[viewers.text(original.FRAME), xpad.LAUNCH, gnome.LAUNCH],
    criteria=[
        *(each for each in original.task.criteria if each.id != "screenshot"),
        goal("stored", 20, "the last word is stored, in Programming mode", _stored),
    ],
)
