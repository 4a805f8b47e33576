"""Convert ten expenses to dollars at the rates that Calculator has cached."""

from __future__ import annotations

from collections.abc import Iterator
from decimal import Decimal

import msgspec

from deskcheck import (
    Case,
    EvidenceRule,
    Malformed,
    Note,
    Outcome,
    Sighting,
    Stage,
    UsageError,
    all_of,
    goal,
    needs,
    pro_rata,
)
from deskcheck_kit.answers import Answer, half_unit, if_any_right
from deskcheck_stickies import board
from deskcheck_stickies.answers import AnswerNote
from deskcheck_win_calculator import app
from deskcheck_win_calculator.arithmetic import to_cents
from deskcheck_win_calculator.fixtures import MADE_UP_RATES, Trip, draw_trip
from deskcheck_win_calculator.readers.rates import RATES, read_rates
from deskcheck_win_calculator.tasks import TEMPLATE

EXPENSES = "~/fixtures/trip_expenses.csv"
TITLE = "Trip USD"
TOTAL = "TOTAL"

_HALF_CENT = half_unit(2)
_FILL_CACHE = "While online, open Calculator's Currency converter once; then disconnect."


def _dollars_a_unit(data: bytes) -> dict[str, Decimal]:
    rates = read_rates(data)
    if missing := sorted({"USD", *MADE_UP_RATES} - rates.keys()):
        raise Malformed(f"it has no rate for {', '.join(missing)}. {_FILL_CACHE}", where=RATES)
    return {code: rates["USD"] / rates[code] for code in MADE_UP_RATES}


def _setup(stage: Stage[Trip]) -> None:
    trip = stage.values
    if stage.machine.info(RATES) is not None:
        with stage.machine.open(RATES) as cache:
            _dollars_a_unit(cache.read())
    elif stage.machine.live:
        raise UsageError(f"Calculator has cached no exchange rates. {_FILL_CACHE}")
    else:
        rates = [{"An": code, "Rt": float(rate)} for code, rate in trip.made_up_rates.items()]
        stage.write(RATES, msgspec.json.encode(rates))
    rows = (f"{row},{e.item},{e.amount},{e.currency}" for row, e in trip.expenses.items())
    app.place(stage, EXPENSES, ["row,item,amount,currency", *rows])


def _dollars(case: Case[Trip]) -> dict[str, Decimal]:
    """Return each row in dollars, at the rates of the start and not rounded."""
    rates = case.before.read(RATES, _dollars_a_unit)
    return {row: e.amount * rates[e.currency] for row, e in case.values.expenses.items()}


def _labels(trip: Trip) -> dict[str, tuple[str]]:
    return {row: (f"row {row}",) for row in trip.expenses} | {TOTAL: ("Grand total",)}


NOTE = AnswerNote(TITLE, _labels)


def _rows(case: Case[Trip]) -> Outcome:
    def judged(row: str, dollars: Decimal) -> Outcome:
        given = [case.values.expenses[row].amount]
        return NOTE.sheet(case).judge(
            row,
            f"{to_cents(dollars)} USD",
            lambda each: each.is_number(dollars, within=_HALF_CENT, unit="USD", given=given),
        )

    return pro_rata({f"row {row}": judged(row, key) for row, key in case.shared(_dollars).items()})


def _total(case: Case[Trip]) -> Outcome:
    """Accept the sum of the rounded rows, and the sum of the exact ones."""
    rows = case.shared(_dollars).values()
    sums = sum(map(to_cents, rows), Decimal()), sum(rows, Decimal())
    return NOTE.sheet(case).judge(
        TOTAL,
        " or ".join(dict.fromkeys(f"{to_cents(total)} USD" for total in sums)),
        lambda each: any(each.is_number(total, within=_HALF_CENT, unit="USD") for total in sums),
    )


def _fits(label: str, answer: Answer) -> bool:
    return any(number.unit == "USD" and number.places <= 2 for number in answer.numbers)


def _layout(case: Case[Trip]) -> Outcome:
    sheet = NOTE.sheet(case)
    last = "".join(sheet.order[-1:]) or "no line"
    ending = Outcome(last == TOTAL, f"{TOTAL} last", f"{last} last", sheet.where)
    form = all_of(sheet.heading(), sheet.layout("<row>: <amount> USD, to the cent", _fits), ending)
    return if_any_right(form, _rows(case), _total(case))


def _rates_changed(case: Case[Trip]) -> Iterator[Sighting]:
    if case.after.digest(RATES) != case.before.digest(RATES):
        yield Sighting("the cache is not as it was at the start", RATES)


task = TEMPLATE.task(
    "trip-currency",
    title="Convert expenses at Calculator's cached rates",
    difficulty=3,
    needs=[
        app.INSTALLED,
        needs.app("Calculator's cached exchange rates", RATES, fix=_FILL_CACHE),
        needs.network(online=False, why="online, Calculator replaces its rates by itself"),
        *board.NEEDS,
    ],
    draw=draw_trip,
    instruction=(
        f"{app.spelt(EXPENSES)} lists ten expenses in four currencies. Convert each to US dollars "
        "with Calculator's Currency converter, at the rates that it already has (do not update "
        f'them), and round to the cent. Make a Sticky Note whose first line is "{TITLE}", with '
        'just one line below it for each expense, "<row>: <amount> USD", and last of all '
        f'"{TOTAL}: <sum> USD".'
    ),
    setup=_setup,
    launch=[app.notepad(EXPENSES)],
    collect=[lambda evidence: evidence.file(RATES), board.collect],
    criteria=[
        goal("rows", 60, "each expense has its amount in dollars", _rows),
        goal("total", 20, "the total is right", _total),
        goal("layout", 20, "the note has its title, and its lines in form", _layout),
    ],
    rules=[
        *board.RULES,
        EvidenceRule(
            id="rates-changed",
            reason="Amounts are judged at the rates that were cached at the start.",
            effect=Note(),
            detect=_rates_changed,
        ),
    ],
)
