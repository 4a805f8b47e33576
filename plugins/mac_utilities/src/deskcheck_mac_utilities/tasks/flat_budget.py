"""Keep a shared flat's budget in a Math Note, so that its results follow its variables.

To see that they do, the note's expressions are worked out again with all four costs raised.
"""

from __future__ import annotations

import re
from decimal import Decimal
from itertools import chain

from deskcheck import Absent, Case, Collector, Labels, Outcome, Stage, all_of, pro_rata
from deskcheck.text import listed, quoted
from deskcheck_apple_notes import seeding, store
from deskcheck_apple_notes.checks import Work, key, place, unseen_in
from deskcheck_apple_notes.damage import nothing_lost
from deskcheck_apple_notes.readers.model import Note
from deskcheck_apple_notes.tasks import TEMPLATE, notes_on
from deskcheck_mac_utilities import mac_apps, plugin
from deskcheck_mac_utilities.fixtures import Budget, draw_budget
from deskcheck_mac_utilities.readers.math_notes import read_statements, run

COSTS = "~/fixtures/flat_costs.txt"
TITLE = "Flat budget"

_WHERE = place(TITLE)
_HALF_CENT = Decimal("0.005")
# No sum of some of these equals a sum of others, so each cost has to be followed.
_RISES = {"rent": 170, "power": 23, "internet": 11, "water": 5}


def _instruction(budget: Budget) -> str:
    return (
        f"In Calculator's Math Notes, make a note whose first line is {quoted(TITLE)}. Define the "
        f"variables rent, power, internet and water as the monthly costs in {COSTS}, each as "
        '"<name> = <amount>". Below them, write three lines that end in "=", and so show these '
        "results and no others: each person's monthly share if three people split everything "
        "evenly; the total for a year; "
        f"and {budget.tenant}'s monthly share if {budget.tenant} pays {budget.percentage}% of the "
        "rent and a third of the other costs. The results must follow from the variables, so that "
        "they change when a cost does. You may define more variables."
    )


def _setup(stage: Stage[Budget]) -> None:
    seeding.seed(stage, [], expected=[TITLE])
    costs = "".join(f"{name}: {amount}\n" for name, amount in stage.values.costs.items())
    stage.write(COSTS, f"Monthly costs, in dollars\n{costs}")


def _collect(evidence: Collector[Budget]) -> None:
    mac_apps.CALCULATOR.quit_to_collect(evidence)
    store.collect(evidence)


def _is_titled(note: Note) -> bool:
    """Whether its first line is the title, or the list of notes calls it that."""
    return key(TITLE) in map(key, (note.text.lstrip().partition("\n")[0], note.title))


def _near(value: Decimal | None, wanted: Decimal) -> bool:
    return value is not None and wanted - _HALF_CENT <= value <= wanted + _HALF_CENT


class _MathNote(Work[Budget]):
    """The agent's Math Note, worked out.

    Attributes:
        lines: Its statements.
        amounts: The value of each, if it has one.
        found: For each of the right `results`, the indexes of the lines that show it.
        surplus: The expressions of wrong results that it shows as well.
    """

    def __init__(self, case: Case[Budget]) -> None:
        super().__init__(case)
        titled = list(filter(_is_titled, self.added))
        notes = [note for note in titled if note.math]
        if titled and not notes:
            raise Absent("it is an ordinary note, and not in Math Notes", where=_WHERE)
        self.note = case.one_of(f"Math Note called {quoted(TITLE)}", notes, where=store.STORE)
        self.lines = read_statements(self.note.lines)
        self.amounts = run(self.lines)
        shown = {
            index: line.shown if self.amounts[index] is None else self.amounts[index]
            for index, line in enumerate(self.lines)
            if line.asks
        }
        self.results = self.values.results(self.values.costs)
        self.found = {
            name: [index for index in shown if _near(shown[index], wanted)]
            for name, wanted in self.results.items()
        }
        right = {*chain(*self.found.values())}
        wrong = [self.lines[i].expression for i in shown if i not in right and shown[i] is not None]
        # A wrong result that stands in for a missing one has already cost that one.
        self.surplus = wrong[sum(not each for each in self.found.values()) :]


def _variables(work: _MathNote) -> Outcome:
    items = {}
    for name, amount in work.values.costs.items():
        lines = [index for index, line in enumerate(work.lines) if line.name == name]
        right = {work.amounts[index] for index in lines} == {amount}
        observed = " and ".join(quoted(work.lines[i].expression) for i in lines) or "not defined"
        observed += "" if right else unseen_in(work.note)
        items[name] = Outcome(right, str(amount), observed, _WHERE)
    return pro_rata(items)


def _results(work: _MathNote) -> Outcome:
    asked = listed(line.expression for line in work.lines if line.asks) or "no result lines"
    absent, items = f"not among {asked}{unseen_in(work.note)}", {}
    for name, wanted in work.results.items():
        lines = listed(work.lines[index].expression for index in work.found[name])
        items[name] = Outcome(bool(lines), f"{wanted:.2f}", lines or absent, _WHERE)
    return pro_rata(items, excess=work.surplus)


def _live(work: _MathNote) -> Outcome:
    costs = {name: amount + _RISES[name] for name, amount in work.values.costs.items()}
    values, names, items = run(work.lines, costs), {line.name for line in work.lines}, {}

    def follows(index: int, wanted: Decimal) -> Outcome:
        expression, value = work.lines[index].expression, values[index]
        if value is not None:
            earned, observed = _near(value, wanted), f"gives {value:.2f}"
        elif names.isdisjoint(re.findall(r"\w+", expression)):
            earned, observed = False, "uses no variable"
        else:
            earned, observed = None, "is arithmetic that is not known here"
        expected = f"{wanted:.2f} once the costs rise"
        return Outcome(earned, expected, f"{quoted(expression)} {observed}", _WHERE)

    missing = Outcome(0, "a right result that follows the costs", "no line is right", _WHERE)
    for name, wanted in work.values.results(costs).items():
        lines = [follows(index, wanted) for index in work.found[name]]
        items[name] = all_of(*lines) if lines else missing
    return pro_rata(items, excess=work.surplus)


task = TEMPLATE.but(plugin.family).task(
    "flat-budget",
    title="Build a live budget in Math Notes",
    difficulty=4,
    labels=Labels(
        apps=("Calculator", "Notes"),
        interfaces=("desktop",),
        gui_need="G2",
        primitives=("type", "click"),
        product="WP01",
    ),
    needs=notes_on("15"),
    draw=draw_budget,
    instruction=_instruction,
    setup=_setup,
    launch=[mac_apps.TEXT_EDIT.launch(COSTS), mac_apps.CALCULATOR.launch()],
    collect=_collect,
    criteria=[
        _MathNote.goal("variables", 30, "the four variables have the given costs", _variables),
        _MathNote.goal("results", 40, "the three results are right", _results),
        _MathNote.goal("live", 30, "the results follow the variables", _live),
        nothing_lost(),
    ],
)
