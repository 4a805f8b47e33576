"""The parcels, in GNOME Calculator, whose converter is a part of Advanced mode."""

from __future__ import annotations

from deskcheck import Case, Outcome, goal
from deskcheck_kit import viewers
from deskcheck_kit.gnome_calculator import app as gnome
from deskcheck_mac_utilities.sticky import IN_GNOME
from deskcheck_mac_utilities.tasks import convert_parcels as original
from deskcheck_mac_utilities.tasks.convert_parcels import PARCELS, Parcels
from deskcheck_stickies import board, xpad

_WANTED = ("advanced", "pound", "kilograms")


def _closed_converting(case: Case[Parcels]) -> Outcome:
    settings = gnome.settings(case.after)
    found = settings.button_mode, settings.source_units, settings.target_units
    expected, observed = (
        "closed in {} mode, from {} to {}".format(*each) for each in (_WANTED, found)
    )
    return Outcome(found == _WANTED, expected, f"left open, or {observed}", gnome.SETTINGS)


task = IN_GNOME.twin(
    "convert-parcels-gnome",
    original.task,
    title=f"Convert two parcels to metric, in {gnome.NAME}",
    reworded={
        f"{PARCELS}, which is open in TextEdit,": "The open file parcels.txt",
        "Calculator's Convert mode": "Calculator's converter",
        "a new blue Stickies note": "a blue Xpad note",
        "Leave Calculator open in Convert mode, with pounds above and kilograms below.": (
            f"{xpad.COLOURS} Last, with the converter of Advanced mode set from pounds to "
            f"kilograms, {gnome.CLOSE}."
        ),
    },
    setup=[board.seed, original.place_parcels],
    launch=[viewers.text(PARCELS), xpad.LAUNCH, gnome.LAUNCH],
    criteria=[
        *(each for each in original.task.criteria if each.id != "convert-mode"),
        goal("convert-mode", 25, "Calculator is closed on pounds to kilograms", _closed_converting),
    ],
)
