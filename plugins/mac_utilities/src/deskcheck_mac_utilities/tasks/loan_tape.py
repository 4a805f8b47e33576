"""Work out a loan's payment on Calculator's paper tape, and save the tape."""

from __future__ import annotations

from decimal import ROUND_HALF_UP, Decimal

from msgspec import Struct

from deskcheck import Case, Dice, Labels, Outcome, SoleWriters, Stage, goal, needs
from deskcheck_kit.answers import Answer, Sheet, half_unit
from deskcheck_mac_utilities import mac_apps
from deskcheck_mac_utilities.readers.tape import read_tape
from deskcheck_mac_utilities.sticky import TEMPLATE
from deskcheck_stickies import board
from deskcheck_stickies.answers import AnswerNote

QUOTE = "~/fixtures/loan_quote.txt"
TAPE = "~/Desktop/loan_tape.txt"

_CENT = Decimal("0.01")
_HALF_CENT = half_unit(2)
_LABELS = {"Payment": ["Monthly payment"], "Interest": ["Total interest"]}


class Loan(Struct, frozen=True):
    """The dollars borrowed, the yearly rate in per cent, and the number of monthly payments."""

    principal: int
    apr: Decimal
    months: int

    @property
    def payment(self) -> Decimal:
        """The monthly payment, not rounded."""
        rate = self.apr / 1200
        return self.principal * rate / (1 - (1 + rate) ** -self.months)

    @property
    def interests(self) -> list[Decimal]:
        """The total interest, from the exact payment and from the payment in whole cents."""
        payments = self.payment, self.payment.quantize(_CENT, ROUND_HALF_UP)
        return [payment * self.months - self.principal for payment in payments]

    def is_payment(self, number: Decimal) -> bool:
        """Whether a number is the payment, to the cent."""
        return abs(number - self.payment) <= _HALF_CENT


def _draw(dice: Dice) -> Loan:
    return Loan(
        principal=dice.vary(38_500, range(12_000, 60_000, 250)),
        apr=Decimal(dice.vary(624, range(360, 1140, 12))) / 100,
        months=dice.vary(60, (36, 48, 60, 72, 84)),
    )


NOTE = AnswerNote[Loan](None, lambda _: _LABELS, "yellow")

_INSTRUCTION = (
    f"{QUOTE} asks for a loan's monthly payment and total interest. In Calculator's Scientific "
    "mode, with the Paper Tape showing, work out the payment as P*r/(1-(1+r)^-n), where P is the "
    "amount, r the APR divided by 12, and n the number of months. Save the tape with File > Save "
    f'Tape As to {TAPE}. In a new {NOTE.colour} Stickies note, write two lines, "Payment: '
    '<amount>" and "Interest: <amount>", right to the cent.'
)


def _claim_tape(stage: Stage[Loan]) -> None:
    stage.folder("~/Desktop")
    stage.claim(TAPE)


def place_quote(stage: Stage[Loan]) -> None:
    """Write the loan's terms."""
    loan = stage.values
    stage.write(
        QUOTE,
        f"Amount: ${loan.principal:,}\nAPR: {loan.apr}%\nTerm: {loan.months} months\n\n"
        "What is the monthly payment, and how much interest is paid in all?\n",
    )


def _tape(case: Case[Loan]) -> Outcome:
    loan, tape = case.values, case.after.read(TAPE, read_tape)
    steps = {
        "a power": tape.has_power,
        "the amount": loan.principal in tape.numbers,
        f"the {loan.months} months": loan.months in tape.numbers,
        "the payment": any(map(loan.is_payment, tape.numbers)),
    }
    lacking = " and ".join(step for step, present in steps.items() if not present)
    observed = f"{len(tape.lines)} lines, " + (f"lacking {lacking}" if lacking else "with all that")
    expected = f"a power, the amount, the {loan.months} months, and the result {loan.payment:.2f}"
    return Outcome(not lacking, expected, observed, TAPE)


def _amount(
    sheet: Sheet, loan: Loan, label: str, keys: list[Decimal], *working: Decimal
) -> Outcome:
    given: list[Decimal | int] = [loan.principal, loan.months, loan.apr, *working]

    def is_right(answer: Answer) -> bool:
        return any(answer.is_number(k, within=_HALF_CENT, unit="USD", given=given) for k in keys)

    return sheet.judge(label, " or ".join(f"{key:.2f}" for key in keys), is_right)


def _payment(sheet: Sheet, loan: Loan) -> Outcome:
    return _amount(sheet, loan, "Payment", [loan.payment])


def _interest(sheet: Sheet, loan: Loan) -> Outcome:
    amount = _amount(sheet, loan, "Interest", loan.interests, round(loan.payment, 2))
    return NOTE.docked(sheet, amount)


task = TEMPLATE.task(
    "loan-tape",
    title="Work out a loan on Calculator's paper tape",
    difficulty=4,
    labels=Labels(
        apps=("Calculator", "Stickies"),
        gui_need="G3",
        primitives=("click", "type", "key"),
        conditions=("multiapp",),
    ),
    needs=[needs.os_version("macos", at_least="12", below="15"), *board.NEEDS],
    draw=_draw,
    instruction=_INSTRUCTION,
    setup=[board.seed, _claim_tape, place_quote],
    launch=[mac_apps.CALCULATOR.launch()],
    collect=[lambda evidence: evidence.file(TAPE), board.collect],
    criteria=[
        goal("tape", 40, "the saved tape works out the payment with a power", _tape),
        NOTE.goal("payment", 35, "the note gives the monthly payment", _payment),
        NOTE.goal("interest", 25, "the note gives the total interest", _interest),
    ],
    rules=[
        *board.RULES,
        SoleWriters(
            id="tape-by-calculator",
            reason="The tape must be saved by Calculator, not typed up elsewhere.",
            paths=(TAPE,),
            # A sandboxed app's Save dialog runs in a service, which may create the file.
            programs=("Calculator", "com.apple.appkit.xpc.openAndSavePanelService"),
        ),
    ],
)
