"""Right and wrong ways to work out the loan in GNOME Calculator."""

from __future__ import annotations

from decimal import Decimal
from functools import partial

from deskcheck.proofs import Player, Scene, in_turn, played, solution
from deskcheck_kit.gnome_calculator import proofs as saved
from deskcheck_kit.gnome_calculator import steps as calculator
from deskcheck_kit.proofs import losing, step
from deskcheck_mac_utilities.proofs.loan_tape import FROM_CENTS, figures, noted, of_the_note
from deskcheck_mac_utilities.tasks.loan_tape import NOTE, Loan
from deskcheck_mac_utilities.tasks.loan_tape_gnome import VARIABLE
from deskcheck_stickies.proofs import with_cheats, xpad

_note_result = partial(calculator.paste_result, xpad.focus_blank_note)


@step
def _stored(scene: Scene[Loan], form: str = "{payment}", name: str = VARIABLE) -> None:
    saved.store(scene, {name: Decimal(form.format(**figures(scene.values)))})


def _by_the_formula(player: Player[Loan]) -> None:
    loan = player.values
    payment = f"{VARIABLE}={loan.principal}*rate/(1-(1+rate)^(-{loan.months}))"
    _note_result(player, "Payment: ", f"rate={loan.apr}/1200", payment)
    _note_interest(player)


def _by_pmt(player: Player[Loan]) -> None:
    """Round the payment to cents, and store it from the menu."""
    loan = player.values
    _fill_in_pmt(player, loan.principal, loan.apr / 1200, loan.months)
    calculator.switch_to(player, "advanced")
    player.press("Home")
    player.type("round(100*")
    player.press("End")
    player.type(")/100\n")
    calculator.store(player, VARIABLE)
    _note_result(player, "Payment: $", VARIABLE)
    _note_interest(player)


def _fill_in_pmt(player: Player[Loan], *fields: object) -> None:
    calculator.switch_to(player, "financial")
    calculator.periodic_payment(player, *fields)


def _note_interest(player: Player[Loan]) -> None:
    loan = player.values
    _note_result(player, "\nInterest: ", f"{VARIABLE}*{loan.months}-{loan.principal}")
    xpad.colour(player, NOTE.colour)


def _give_pmt_per_cent(player: Player[Loan]) -> None:
    """It takes the rate as a fraction."""
    loan = player.values
    _fill_in_pmt(player, loan.principal, loan.apr / 12, loan.months)
    _note_result(player, "Payment: ")


def _accept_defaults(player: Player[Loan]) -> None:
    calculator.switch_to(player, "financial")
    calculator.periodic_payment(player, 0, 0, 0)
    _note_result(player, "Payment: ")


_not_stored = losing("stored", score=0.6)
_RIGHT = in_turn(noted(), _stored())
_ALL = ("stored", "payment", "interest")

proofs = with_cheats(
    solution("as asked", _RIGHT),
    solution("from the rounded payment", in_turn(noted(FROM_CENTS), _stored("{payment:.2f}"))),
    *of_the_note(_stored()),
    _not_stored("nothing stored", noted()),
    _not_stored("three cents too much stored", noted(), _stored("{more}")),
    _not_stored("stored under another name", noted(), _stored(name="x")),
    saved.forged(_RIGHT),
    live=[
        played("the formula typed", _by_the_formula),
        played("Financial mode's Pmt, rounded and stored from the menu", _by_pmt),
        played("Pmt given the rate in per cent", _give_pmt_per_cent, loses=_ALL, score=0),
        played("every default of Pmt accepted", _accept_defaults, loses=_ALL, score=0),
    ],
)
