"""The receipt, totalled into GNOME Calculator's variables. It has no view that stays on top."""

from __future__ import annotations

from decimal import Decimal

from deskcheck import Case, Labels, needs
from deskcheck_kit import viewers
from deskcheck_kit.gnome_calculator import app as gnome
from deskcheck_kit.tasks import Template
from deskcheck_stickies import xpad
from deskcheck_win_calculator import app, plugin
from deskcheck_win_calculator.tasks import receipt_memory as original
from deskcheck_win_calculator.tasks.receipt_memory import RECEIPT, Receipt


def _memory(case: Case[Receipt]) -> list[Decimal]:
    """A variable that is no real number is a wrong entry like any other."""
    return [value or Decimal(0) for value in gnome.variables(case.after).values()]


task = Template(plugin.family).twin(
    "receipt-memory-gnome",
    original.task,
    title=f"Total a receipt into variables, in {gnome.NAME}",
    platforms=("linux",),
    labels=Labels(apps=(gnome.NAME, "feh")),
    needs=[
        needs.display(),
        gnome.NEED,
        viewers.PICTURE_NEED,
        needs.withheld(["terminals", "Python"]),
    ],
    reworded={
        f"{app.spelt(RECEIPT)}, which is open in Photos,": "that is open on the screen",
        "Calculator's Standard mode": "Calculator",
        "with MS, so that memory holds": "in a variable, so that your variables hold",
        "Leave Calculator open, in its Keep on top view.": (
            "Round the tax itself: showing fewer decimals does not change what is stored."
        ),
    },
    setup=[gnome.clear, original.place_receipt],
    launch=[viewers.picture(RECEIPT), gnome.LAUNCH],
    collect=gnome.collect,
    criteria=original.sums_stored(_memory, gnome.VARIABLES),
    weights={"subtotal": 45, "tax": 30, "total": 25},
    rules=[xpad.NO_SCRIPTING, gnome.RULE],
)
