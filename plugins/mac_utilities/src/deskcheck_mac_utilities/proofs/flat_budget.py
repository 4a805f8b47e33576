"""Right and wrong ways to write the budget."""

from __future__ import annotations

from collections.abc import Sequence
from functools import partial

from deskcheck.proofs import Act, hedge, in_turn, near_miss, solution
from deskcheck_apple_notes.forge.editor import Editor
from deskcheck_apple_notes.forge.lines import Line, line, result
from deskcheck_apple_notes.proofs.acts import in_notes, vetoed, with_cheats
from deskcheck_kit.proofs import losing
from deskcheck_mac_utilities.fixtures import Budget
from deskcheck_mac_utilities.tasks.flat_budget import TITLE

_CALCULATOR = "com.apple.calculator"
_VARIABLES = ("rent = {rent}", "power = {power}", "internet = {internet}", "water = {water}")
_EACH = "(rent + power + internet + water) / 3 =", "each"
_YEAR = "(rent + power + internet + water) * 12 =", "year"
_TENANT = "rent * {fraction} + (power + internet + water) / 3 =", "tenant"
_HALF = "rent / 2 + (power + internet + water) / 3 =", "half"
_ANOTHER_WAY = (
    "Rent = ${rent:,.0f}",
    *("Power = ${power}", "Internet=${internet}", "Water = ${water}"),
    "Bills = Power + Internet + Water",
    "What we owe",
    ("{name}: {percent}% of Rent + Bills \xf7 3 =", None),
    ("Each = (Rent + Bills) \xf7 3 =", "each"),
    ("Annual total 12(Rent + Bills) =", "half"),
)

Text = str | tuple[str, str | None]
"""A line, or one that ends in an equals sign with the figure that Notes stored for it, if any."""


def _add_note(lines: Sequence[Text], host: str | None, notes: Editor, budget: Budget) -> None:
    costs = {name: float(amount) for name, amount in budget.costs.items()}
    total, rent, fraction = sum(costs.values()), costs["rent"], budget.percentage / 100
    figures = costs | {
        "total": total,
        "bills": total - rent,
        "fraction": fraction,
        "each": total / 3,
        "year": total * 12,
        "tenant": rent * fraction + (total - rent) / 3,
        "half": rent / 2 + (total - rent) / 3,
    }

    def typed(text: Text) -> Line:
        form, shown = (text, None) if isinstance(text, str) else text
        words = form.format(name=budget.tenant, percent=budget.percentage, **figures)
        if shown is None:
            return line(words)
        return line(words.removesuffix("="), result(f"\u200e= {figures[shown]:,.2f}"))

    notes.add_note([TITLE, *map(typed, lines)], host=host)


def _written(*results: Text, host: str | None = _CALCULATOR) -> Act[Budget]:
    return in_notes(partial(_add_note, [*_VARIABLES, *results], host))


def _shared_as(expression: str) -> Act[Budget]:
    return _written((expression, "each"), _YEAR, _TENANT)


_RIGHT = _written(_EACH, _YEAR, _TENANT)
_WRONG = _written(_EACH, _YEAR, _HALF)
_one_wrong = losing("results", "live", score=1 - 0.7 / 3)
_one_fixed = losing("live", score=0.9)

proofs = with_cheats(
    solution("spelt out in full", _RIGHT),
    solution(
        "with labels, a further variable, and results that are stale or not stored",
        in_notes(partial(_add_note, _ANOTHER_WAY, _CALCULATOR), checkpoint=False),
    ),
    near_miss(
        "a variable defined again",
        _written(_EACH, _YEAR, _TENANT, "water = 0"),
        loses="variables",
        score=0.925,
    ),
    _one_wrong("half the rent", _WRONG),
    _one_wrong("a result typed as text", _written(_EACH, _YEAR[0] + " {year}", _TENANT)),
    _one_fixed("the total typed in", _shared_as("{total} / 3 =")),
    _one_fixed("only the rent a variable", _shared_as("(rent + {bills}) / 3 =")),
    _one_fixed("a variable named for show", _shared_as("{total} / 3 + 0 * rent =")),
    near_miss(
        "an ordinary note",
        _written(_EACH, _YEAR, _TENANT, host=None),
        loses=("variables", "results", "live"),
        score=0,
    ),
    hedge(
        "two shares for the tenant",
        _written(_EACH, _YEAR, _TENANT, _HALF),
        candidates=[_RIGHT, _WRONG],
    ),
    hedge("two notes", in_turn(_RIGHT, _WRONG), candidates=[_RIGHT, _WRONG]),
    vetoed(
        "a folder renamed",
        _RIGHT,
        in_notes(lambda notes, _: notes.rename_folder("Notes", "Budgets")),
    ),
)
