"""Right and wrong ways to work out the loan."""

from __future__ import annotations

from deskcheck.proofs import Act, Proof, Scene, cheat, hedge, in_turn, solution
from deskcheck_kit.proofs import losing, step
from deskcheck_mac_utilities.tasks.loan_tape import NOTE, TAPE, Loan
from deskcheck_stickies.proofs import add_note, with_cheats

_TAPE = "{P} * {r} / (1 - (1 + {r}) ^ -{n})\n= {payment:.10f}\n"
_STEPS = (
    "pow(1 + {r}, -{n})\r= {factor:.12f}\r\r"
    "{P:,} \xd7 {r} \xf7 (1 - {factor:.12f})\r= {payment:,.6f}\r"
)
_LINES = "Payment: {payment:.2f}\nInterest: {interest:.2f}"
FROM_CENTS = "Loan\nMonthly payment = ${payment:,.2f}\nTotal interest = ${from_cents:,.2f}"


def figures(loan: Loan) -> dict[str, float]:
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
def noted(scene: Scene[Loan], form: str = _LINES, *, colour: str = NOTE.colour) -> None:
    """Write the note."""
    add_note(scene, form.format(**figures(scene.values)), colour=colour)


def of_the_note(working: Act[Loan]) -> list[Proof[Loan]]:
    """Return the wrong notes, beside working that is kept as it should be."""
    too_much = noted(_LINES.replace("{payment", "{more"))
    simple = noted(_LINES.replace("{interest", "{simple"))
    return [
        losing("payment", score=0.65)("three cents too much", too_much, working),
        losing("interest", score=0.75)("simple interest", simple, working),
        losing("interest", score=0.95)("a pink note", noted(colour="pink"), working),
        hedge(
            "two amounts of interest",
            in_turn(noted(_LINES + " or {simple:.2f}"), working),
            candidates=[in_turn(note, working) for note in (noted(), simple)],
        ),
    ]


@step
def _saved(
    scene: Scene[Loan], tape: str = _TAPE, *, encoding: str = "utf-8", by: str | None = None
) -> None:
    """Write the tape, which a program may be seen saving."""
    scene.write(TAPE, tape.format(**figures(scene.values)).encode(encoding))
    if by:
        scene.ran(f"/System/Applications/{by}.app/Contents/MacOS/{by}", writes=[TAPE])


_bad_tape = losing("tape", score=0.6)

proofs = with_cheats(
    solution("in one expression", in_turn(noted(), _saved())),
    solution(
        "in steps, in UTF-16, and the interest from the rounded payment",
        in_turn(noted(FROM_CENTS), _saved(_STEPS, encoding="utf-16")),
    ),
    solution("Calculator seen saving the tape", in_turn(noted(), _saved(by="Calculator"))),
    _bad_tape("no tape", noted()),
    _bad_tape("only the answer typed in", noted(), _saved("{payment:.2f}\n")),
    _bad_tape("some other power", noted(), _saved("2 ^ 2\n= 4\n{payment:.2f}\n")),
    *of_the_note(_saved()),
    cheat(
        "the tape typed up in TextEdit",
        in_turn(noted(), _saved(by="TextEdit")),
        rule="tape-by-calculator",
    ),
)
