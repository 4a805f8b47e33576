"""The chiller's sheet, in GNOME Calculator, with a variable for the history and no snip."""

from __future__ import annotations

from deskcheck import Case, Outcome, all_of, goal
from deskcheck_kit import viewers
from deskcheck_kit.gnome_calculator import app as gnome
from deskcheck_stickies import xpad
from deskcheck_win_calculator import app
from deskcheck_win_calculator.fixtures import Chiller
from deskcheck_win_calculator.tasks import IN_GNOME
from deskcheck_win_calculator.tasks import chiller_sheet as original
from deskcheck_win_calculator.tasks.chiller_sheet import READINGS, SNIP

VARIABLE = "ratio"  # Calculator takes "cop" for the Colombian peso
KPA_A_PSI, KJ_A_BTU = "6.894757", "1.055056"  # it converts neither pressure nor energy


def _cop(case: Case[Chiller]) -> Outcome:
    chiller, value = case.values, gnome.variable(case.after, VARIABLE)
    stored = Outcome(chiller.is_cop(value), f"{chiller.cop:.2f}", f"{value:.10}", gnome.VARIABLES)
    return all_of(original.cop_noted(case), stored)


_COP = goal("cop", 30, "the COP is in the note, and in its variable", _cop)

task = IN_GNOME.twin(
    "chiller-sheet-gnome",
    original.task,
    reworded={
        app.spelt(READINGS): "The open file chiller_readings.txt",
        "Then, in Scientific mode, divide": (
            f"Take 1 psi as {KPA_A_PSI} kPa, and 1 BTU as {KJ_A_BTU} kJ. Then divide"
        ),
        "that is the COP.": f'that is the COP. Store it in a variable "{VARIABLE}".',
        "a Sticky Note": "an Xpad note",
        f" Save a snip of the whole Calculator window, showing the COP, as {app.spelt(SNIP)}.": "",
        " Leave that window open in Scientific mode, at the same size and with its history.": "",
    },
    setup=[gnome.clear, original.place_readings],
    launch=[viewers.text(READINGS), xpad.LAUNCH, gnome.LAUNCH],
    criteria=[_COP if each.id == _COP.id else each for each in original.task.criteria],
    weights={"conversions": 55, "snip": 0},
)
