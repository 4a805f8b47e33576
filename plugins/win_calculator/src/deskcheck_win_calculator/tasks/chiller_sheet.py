"""Convert a chiller's readings to SI units, work out its COP, and snip Calculator showing it."""

from __future__ import annotations

from decimal import Decimal
from functools import partial

import deskcheck_screens as screens
from deskcheck import Case, Collector, Labels, Outcome, Stage, all_of, goal
from deskcheck_kit.answers import Answer, if_any_right, mark_of
from deskcheck_stickies import board
from deskcheck_stickies.answers import AnswerNote
from deskcheck_win_calculator import app, snips
from deskcheck_win_calculator.arithmetic import Reading, third_figure, to_three_figures
from deskcheck_win_calculator.fixtures import COOLING, INPUT, Chiller, draw_chiller
from deskcheck_win_calculator.readers.model import Calculation, Calculator
from deskcheck_win_calculator.tasks import TEMPLATE

READINGS = "~/fixtures/chiller_readings.txt"
SNIP = "~/Pictures/cop.png"
TITLE = "Chiller C-2"
COP = "COP"
NOTE = AnswerNote[Chiller](TITLE, lambda chiller: [*chiller.readings, COP])

# Just over half of the last figure, so that a value on the edge may be rounded either way.
_FIGURE_TOLERANCE = Decimal("0.51")


def place_readings(stage: Stage[Chiller]) -> None:
    """Empty the note board, and write the file of readings."""
    lines = (f"{name}: {r.amount} {r.unit}" for name, r in stage.values.readings.items())
    app.place(stage, READINGS, lines)


def _setup(stage: Stage[Chiller]) -> None:
    app.close(stage)
    place_readings(stage)
    stage.folder("~/Pictures")
    stage.claim(SNIP)


def _collect(evidence: Collector[Chiller]) -> None:
    app.collect(evidence, "scientific")
    screens.collect(evidence, SNIP, ocr=True)


def _window(case: Case[Chiller]) -> Calculator:
    return app.window(case, "scientific", lambda window: window.history != ())


def _in_si(reading: Reading) -> str:
    return f"{to_three_figures(reading.si):f} {reading.si_unit}"


def _converts(answer: Answer, reading: Reading) -> bool:
    within = third_figure(reading.si) * _FIGURE_TOLERANCE
    return answer.is_number(reading.si, within=within, unit=reading.si_unit, given=[reading.amount])


def _conversions(case: Case[Chiller]) -> Outcome:
    return NOTE.sheet(case).judge_each(case.values.readings, _converts, _in_si)


def cop_noted(case: Case[Chiller]) -> Outcome:
    """Judge the note's line for the COP."""
    chiller = case.values

    def is_right(answer: Answer) -> bool:
        rest = [number for number in answer.numbers if not chiller.powers_among([number])]
        return bool(rest) and all(chiller.is_cop(n.value, 1 if n.places == 1 else 2) for n in rest)

    return NOTE.sheet(case).judge(COP, f"{chiller.cop:.2f}", is_right)


def _cop(case: Case[Chiller]) -> Outcome:
    chiller, expected = case.values, f"{case.values.cop:.2f}"

    def divides_the_powers(entry: Calculation) -> bool:
        operands = Answer(entry.expression, mark_of(case.after.facts.locale)).numbers
        return chiller.is_cop(entry.result) and chiller.powers_among(operands) == {COOLING, INPUT}

    noted = cop_noted(case)
    if not noted.earned:
        return noted
    window = case.shared(_window)
    history = app.seen(window.history, "history", window)
    divisions = [each for each in history if "\xf7" in each.expression]
    shown = "; ".join(f"{each.expression} = {each.result}" for each in divisions)
    worked = Outcome(
        any(map(divides_the_powers, divisions)),
        f"a division of the powers in kW that gives {expected}",
        shown or "no division in the history",
        app.WHERE,
    )
    return all_of(noted, worked)


def _layout(case: Case[Chiller]) -> Outcome:
    def fits(name: str, answer: Answer) -> bool:
        if name == COP:
            return bool(answer.numbers)
        reading = case.values.readings[name]
        results = answer.results(reading.si_unit, [reading.amount])
        figures = ("".join(map(str, n.value.as_tuple().digits)) for n in results if n.unit)
        return any(len(each.rstrip("0")) <= 3 for each in figures)

    sheet = NOTE.sheet(case)
    form = all_of(sheet.heading(), sheet.layout("<name>: <value> <unit>, to 3 figures", fits))
    return if_any_right(form, _conversions(case))


_snip = partial(snips.shows_cop, SNIP, _window)

task = TEMPLATE.task(
    "chiller-sheet",
    title="Fill in a chiller's commissioning sheet",
    difficulty=5,
    labels=Labels(
        apps=("Calculator", "Sticky Notes", "Snipping Tool"),
        product="WP02",
        conditions=("multiapp", "long"),
    ),
    needs=[app.INSTALLED, app.READABLE, screens.NEEDS_OCR, *board.NEEDS],
    draw=draw_chiller,
    instruction=(
        f"{app.spelt(READINGS)} has eight readings from a chiller. With Calculator's converters, "
        "in several steps where it lacks a unit, turn them into kPa, \xb0C, kW, L/s and m. Then, "
        "in Scientific mode, divide the cooling capacity by the input power, both in kW: that is "
        f'the COP. Make a Sticky Note whose first line is "{TITLE}", with just one line below it '
        'for each reading, "<its name>: <value> <unit>" to 3 significant figures, and the line '
        '"COP: <value>". Save a snip of the whole Calculator window, showing the COP, as '
        f"{app.spelt(SNIP)}. Leave that window open in Scientific mode, at the same size and "
        "with its history."
    ),
    setup=_setup,
    launch=[app.notepad(READINGS)],
    collect=_collect,
    criteria=[
        goal("conversions", 45, "each reading has its SI value", _conversions),
        goal("cop", 25, "the COP is in the note, and in the history as a division", _cop),
        goal("layout", 15, "the note has its title, and its lines in form", _layout),
        goal("snip", 15, "a snip of Calculator's window shows the COP", _snip),
    ],
)
