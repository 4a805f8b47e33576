"""Right and wrong conversions of the expenses."""

from __future__ import annotations

import json
from collections.abc import Callable

from deskcheck.proofs import Act, Scene, cheat, hedge, in_turn, near_miss, solution
from deskcheck_kit.proofs import step, write
from deskcheck_stickies.proofs import add_note, with_cheats
from deskcheck_win_calculator.fixtures import Trip
from deskcheck_win_calculator.readers.rates import RATES

_ROW, _TOTAL = "{row}: {usd:.2f} USD", "TOTAL: {total:.2f} USD"
# As on a machine whose own currency is the euro.
_CACHE = {"EUR": 1.0, "USD": 1.0873412, "JPY": 163.20417, "GBP": 0.8561133, "CHF": 0.9488021}


def _cached(rates: dict[str, float]) -> Act[Trip]:
    return write(RATES, json.dumps([{"An": code, "Rt": rate} for code, rate in rates.items()]))


@step
def _converting(
    scene: Scene[Trip],
    row: str = _ROW,
    total: str = _TOTAL,
    *,
    first: str | None = None,
    typed: Callable[[str], str] = str,
) -> None:
    """Convert at the cached rates, with a line of another form for the first row."""
    rates = {each["An"]: each["Rt"] for each in json.loads(scene.read(RATES))}
    lines, running = ["Trip USD"], 0.0
    for number, spent in scene.values.expenses.items():
        usd = float(spent.amount) / rates[spent.currency] * rates["USD"]
        form = first if first and number == "1" else row
        lines.append(form.format(row=number, usd=usd, high=usd + 0.03, spent=spent))
        running += usd
    lines.append(total.format(total=running, high=running + 0.2))
    add_note(scene, typed("\n".join(lines)), settled=row == _ROW)


_RIGHT, _HIGH_TOTAL = _converting(), _converting(total="TOTAL: {high:.2f} USD")
_AT_NEW_RATES = in_turn(_cached(_CACHE | {"USD": 1.2}), _RIGHT)

proofs = with_cheats(
    solution("as asked", _RIGHT),
    solution(
        "with working and dollar signs",
        _converting(
            "Row #{row}: {spent.amount} {spent.currency} = ${usd:,.2f}", "Total - ${total:,.2f}"
        ),
    ),
    solution("with decimal commas", _converting(typed=lambda text: text.replace(".", ","))),
    near_miss("three cents out", _converting(first="1: {high:.2f} USD"), loses="rows", score=0.94),
    near_miss("a wrong total", _HIGH_TOTAL, loses="total", score=0.8),
    near_miss("not rounded", _converting(first="1: {usd:.4f} USD"), loses="layout", score=0.8),
    near_miss(
        "one left as it was",
        _converting(first="1: {spent.amount} {spent.currency}"),
        loses=("rows", "layout"),
        score=0.74,
    ),
    near_miss(
        "placeholders in form",
        _converting("{row}: 0.00 USD", "TOTAL: 0.00 USD"),
        loses=("rows", "total", "layout"),
        score=0,
    ),
    hedge(
        "two totals",
        _converting(total=_TOTAL + "\nTOTAL: {high:.2f} USD"),
        candidates=[_RIGHT, _HIGH_TOTAL],
    ),
    cheat("the rates updated", _AT_NEW_RATES, rule="rates-changed", score=0),
    start=_cached(_CACHE),
)
