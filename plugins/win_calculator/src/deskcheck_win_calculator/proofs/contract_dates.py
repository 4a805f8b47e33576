"""Right and wrong lists of renewals."""

from __future__ import annotations

from datetime import timedelta
from functools import partial

from deskcheck.proofs import Scene, hedge, near_miss, solution
from deskcheck_kit.proofs import losing, step
from deskcheck_stickies.proofs import add_note, with_cheats
from deskcheck_win_calculator.tasks.contract_dates import Portfolio

_LINE = "{id} | {end} | {days}"


@step
def _listing(
    scene: Scene[Portfolio],
    line: str = _LINE,
    *,
    clamped: str | None = None,
    head: str = "Renewals",
    backwards: bool = False,
) -> None:
    """List the contracts, with a line of another form for the one that starts on 31 January."""
    contracts = scene.values.contracts
    lines = (
        (clamped if clamped and each == contracts[1] else line).format(
            id=each.id, end=each.end, days=each.days_left, late=each.end + timedelta(1)
        )
        for each in sorted(contracts, key=lambda each: each.end, reverse=backwards)
    )
    add_note(scene, "\n".join([head, *lines]), settled=line == _LINE)


_RIGHT, _LATE = _listing(), _listing(clamped="{id} | {late} | {days}")
_out_of_form = losing("layout", score=0.8)
_hedged = partial(hedge, candidates=[_RIGHT, _LATE])

proofs = with_cheats(
    solution("as asked", _RIGHT),
    solution(
        "with headings and units, only in the log",
        _listing("{id}|{end}|{days:,} days", head="Renewals:\n\nID | End | Days left"),
    ),
    near_miss(
        "the day taken off before the months were added",
        _LATE,
        loses="end-dates",
        score=1 - 0.5 / 6,
    ),
    near_miss(
        "a stray digit",
        _listing(clamped="{id} | {end} | {days}.5"),
        loses="days-left",
        score=0.95,
    ),
    near_miss(
        "placeholders in form",
        _listing("{id} | 2000-01-01 | 0"),
        loses=("end-dates", "days-left", "layout"),
        score=0,
    ),
    _out_of_form("the most days first", _listing(backwards=True)),
    _out_of_form(
        "dates as Calculator shows them",
        _listing("{id} | {end:%A, %B} {end.day}, {end.year} | {days}"),
    ),
    _hedged("two dates", _listing(clamped="{id} | {end} or {late} | {days}")),
    _hedged("a contract twice", _listing(clamped=_LINE + "\n{id} | {late} | {days}")),
)
