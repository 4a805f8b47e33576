"""Work out when six contracts end, and list them by the days that they have left.

A month that is too short stops a term at its end, so the instruction fixes the order of the steps.
"""

from __future__ import annotations

import re
from datetime import date, timedelta
from functools import partial
from typing import Literal

from msgspec import Struct

from deskcheck import Case, Dice, Outcome, Stage, all_of, goal
from deskcheck_kit.answers import Answer, if_any_right
from deskcheck_stickies import board
from deskcheck_stickies.answers import AnswerNote
from deskcheck_win_calculator import app
from deskcheck_win_calculator.arithmetic import add_to_date
from deskcheck_win_calculator.tasks import TEMPLATE

CONTRACTS = "~/fixtures/contracts.csv"
TITLE = "Renewals"
TODAY = date(2026, 10, 14)

_FORM = "<ID> | <YYYY-MM-DD> | <days left>"


class Contract(Struct, frozen=True):
    """One row of the file."""

    id: str
    start: date
    term: int
    unit: Literal["months", "days"]

    @property
    def end(self) -> date:
        """Its last day."""
        return add_to_date(self.start, **{self.unit: self.term}) - timedelta(1)

    @property
    def days_left(self) -> int:
        """The days from today to its last day."""
        return (self.end - TODAY).days


class Portfolio(Struct, frozen=True):
    """The contracts, in the file's order."""

    contracts: tuple[Contract, ...]


def _draw(dice: Dice) -> Portfolio:
    def around(day: date) -> date:
        return day + timedelta(dice.vary(0, range(-40, 40)))

    while True:
        first = dice.vary(101, range(110, 900))
        ids = [f"SC-{first + n}" for n in range(6)]
        contracts = (
            Contract(ids[0], around(date(2025, 6, 15)), dice.vary(24, (30, 36)), "months"),
            Contract(ids[1], date(2026, 1, 31), dice.vary(13, (10, 15, 17, 25)), "months"),
            Contract(ids[2], around(date(2026, 8, 3)), dice.vary(180, range(150, 400)), "days"),
            Contract(ids[3], around(date(2025, 12, 1)), dice.vary(12, (14, 18)), "months"),
            Contract(ids[4], around(date(2026, 3, 20)), dice.vary(730, range(500, 999)), "days"),
            Contract(ids[5], around(date(2026, 7, 9)), dice.vary(6, (8, 9)), "months"),
        )
        if len({contract.end for contract in contracts}) == len(contracts):
            return Portfolio(contracts)


def _setup(stage: Stage[Portfolio]) -> None:
    rows = (f"{c.id},{c.start},{c.term},{c.unit}" for c in stage.values.contracts)
    app.place(stage, CONTRACTS, ["id,start,term,unit", *rows])


NOTE = AnswerNote[Portfolio](TITLE, lambda portfolio: [each.id for each in portfolio.contracts])


def _end_dates(case: Case[Portfolio]) -> Outcome:
    ends = {contract.id: contract.end for contract in case.values.contracts}
    return NOTE.sheet(case).judge_each(ends, Answer.is_date)


def _days_left(case: Case[Portfolio]) -> Outcome:
    days = {contract.id: contract.days_left for contract in case.values.contracts}
    is_right = partial(Answer.is_number, unit="days")
    return NOTE.sheet(case).judge_each(days, is_right, "{} days".format)


def _fits(label: str, answer: Answer) -> bool:
    day, *rest = answer.fields()
    is_iso = re.fullmatch(r"\d{4}-\d\d-\d\d", day.plain) is not None
    return is_iso and [len(field.numbers) for field in rest] == [1]


def _layout(case: Case[Portfolio]) -> Outcome:
    """Judge the order by the note's own numbers, so that a wrong one is not paid for twice."""
    sheet = NOTE.sheet(case)
    days = [n.value for label in sheet.order for n in sheet.answers(label)[0].numbers[:1]]
    observed = f"days left in the order {', '.join(map(str, days))}"
    order = Outcome(days == sorted(days), "the fewest days left first", observed, sheet.where)
    form = all_of(sheet.heading(), sheet.layout(_FORM, _fits), order)
    return if_any_right(form, _end_dates(case), _days_left(case))


task = TEMPLATE.task(
    "contract-dates",
    title="Work out contracts' end dates",
    difficulty=3,
    needs=[app.INSTALLED, *board.NEEDS],
    draw=_draw,
    instruction=(
        f"{app.spelt(CONTRACTS)} lists six contracts, each with its start and its term. With "
        "Calculator's Date calculation mode, find the day on which each ends (add the term to the "
        f"start, and then go back one day) and the number of days from {TODAY} to that day. Make "
        f'a Sticky Note whose first line is "{TITLE}", with just one line below it for each '
        f'contract: "{_FORM}". Put the contract with the fewest days left first, and so on.'
    ),
    setup=_setup,
    launch=[app.notepad(CONTRACTS)],
    criteria=[
        goal("end-dates", 50, "each contract has its end date", _end_dates),
        goal("days-left", 30, "each contract has its days left", _days_left),
        goal("layout", 20, "the note has its title, and its lines in form and in order", _layout),
    ],
    rules=board.RULES,
)
