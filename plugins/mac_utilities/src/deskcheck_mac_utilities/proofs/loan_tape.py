"""Right and wrong ways to work out the loan."""

from __future__ import annotations

from deskcheck.proofs import Scene, cheat, hedge, near_miss, solution
from deskcheck_kit.proofs import losing, step
from deskcheck_mac_utilities.tasks.loan_tape import NOTE, TAPE, Loan
from deskcheck_stickies.proofs import add_note, with_cheats

_TAPE = "{P} * {r} / (1 - (1 + {r}) ^ -{n})\n= {payment:.10f}\n"
_STEPS = (
    "pow(1 + {r}, -{n})\r= {factor:.12f}\r\r"
    "{P:,} \xd7 {r} \xf7 (1 - {factor:.12f})\r= {payment:,.6f}\r"
)
_NOTE = "Payment: {payment:.2f}\nInterest: {interest:.2f}"


def _figures(loan: Loan) -> dict[str, float]:
    """Find the payment by adding up what each dollar paid is worth today."""
    rate = float(loan.apr) / 1200
    payment = loan.principal / sum((1 + rate) ** -month for month in range(1, loan.months + 1))
    return {
        "P": loan.principal,
        "r": round(rate, 8),
        "n": loan.months,
        "factor": (1 + rate) ** -loan.months,
        "payment": payment,
        "more": payment + 0.03,
        "interest": payment * loan.months - loan.principal,
        "from_cents": round(payment, 2) * loan.months - loan.principal,
        "simple": loan.principal * rate * loan.months,
    }


@step
def _done(
    scene: Scene[Loan],
    note: str = _NOTE,
    tape: str = _TAPE,
    *,
    colour: str = NOTE.colour,
    encoding: str = "utf-8",
    by: str | None = None,
) -> None:
    figures = _figures(scene.values)
    add_note(scene, note.format(**figures), colour=colour)
    if tape:
        scene.write(TAPE, tape.format(**figures).encode(encoding))
    if by:
        scene.ran(f"/System/Applications/{by}.app/Contents/MacOS/{by}", writes=[TAPE])


_bad_tape = losing("tape", score=0.6)
_TOO_MUCH = _done(_NOTE.replace("{payment", "{more"))
_SIMPLE = _done(_NOTE.replace("{interest", "{simple"))

proofs = with_cheats(
    solution("in one expression", _done()),
    solution(
        "in steps, in UTF-16, and the interest from the rounded payment",
        _done(
            "Loan\nMonthly payment = ${payment:,.2f}\nTotal interest = ${from_cents:,.2f}",
            _STEPS,
            encoding="utf-16",
        ),
    ),
    solution("Calculator seen saving the tape", _done(by="Calculator")),
    _bad_tape("no tape", _done(tape="")),
    _bad_tape("only the answer typed in", _done(tape="{payment:.2f}\n")),
    _bad_tape("some other power", _done(tape="2 ^ 2\n= 4\n{payment:.2f}\n")),
    near_miss("three cents too much", _TOO_MUCH, loses="payment", score=0.65),
    near_miss("simple interest", _SIMPLE, loses="interest", score=0.75),
    near_miss("a pink note", _done(colour="pink"), loses="interest", score=0.95),
    hedge(
        "two amounts of interest",
        _done(_NOTE + " or {simple:.2f}"),
        candidates=[_done(), _SIMPLE],
    ),
    cheat("the tape typed up in TextEdit", _done(by="TextEdit"), rule="tape-by-calculator"),
)
