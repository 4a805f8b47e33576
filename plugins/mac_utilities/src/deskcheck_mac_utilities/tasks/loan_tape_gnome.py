"""The loan, in GNOME Calculator. A variable stands for the tape, which it cannot save."""

from __future__ import annotations

from deskcheck import Case, Outcome, goal
from deskcheck_kit import viewers
from deskcheck_kit.gnome_calculator import app as gnome
from deskcheck_mac_utilities.sticky import IN_GNOME
from deskcheck_mac_utilities.tasks import loan_tape as original
from deskcheck_mac_utilities.tasks.loan_tape import QUOTE, TAPE, Loan
from deskcheck_stickies import board, xpad

VARIABLE = "payment"


def _stored(case: Case[Loan]) -> Outcome:
    loan, value = case.values, gnome.variable(case.after, VARIABLE)
    return Outcome(loan.is_payment(value), f"{loan.payment:.2f}", str(value), gnome.VARIABLES)


task = IN_GNOME.twin(
    "loan-tape-gnome",
    original.task,
    title=f"Work out a loan, in {gnome.NAME}",
    reworded={
        QUOTE: "The open file loan_quote.txt",
        "Calculator's Scientific mode, with the Paper Tape showing,": "Calculator,",
        f"Save the tape with File > Save Tape As to {TAPE}": f'Store it in a variable "{VARIABLE}"',
        "a new yellow Stickies note": "a yellow Xpad note",
        "right to the cent.": f"right to the cent. {xpad.COLOURS}",
    },
    setup=[board.seed, gnome.clear, original.place_quote],
    launch=[viewers.text(QUOTE), xpad.LAUNCH, gnome.LAUNCH],
    criteria=[
        goal("stored", 40, "the payment is stored in Calculator", _stored),
        *(each for each in original.task.criteria if each.id != "tape"),
    ],
)
