"""Convert a chiller's readings to SI units, work out its COP, and snip Calculator showing it."""

from __future__ import annotations

import re
from decimal import Decimal
from itertools import product

from msgspec import Struct

import deskcheck_screens as screens
from deskcheck import Case, Collector, Dice, Labels, Outcome, Stage, Task, all_of, goal, pro_rata
from deskcheck.text import listed
from deskcheck_kit.answers import Answer, Number, Sheet, half_unit, if_any_right, mark_of
from deskcheck_stickies import answers, board
from deskcheck_win_calculator import app, panels
from deskcheck_win_calculator.arithmetic import SI_UNITS, third_figure, to_si, to_three_figures
from deskcheck_win_calculator.readers.model import Calculation, Calculator

READINGS = "~/fixtures/chiller_readings.txt"
SNIP = "~/Pictures/cop.png"
TITLE = "Chiller C-2"
COP, COOLING, INPUT = "COP", "Cooling capacity", "Input power"

_POWER_TOLERANCE = Decimal("0.01")  # of the power
# Just over half of the last figure, so that a value on the edge may be rounded either way.
_FIGURE_TOLERANCE = Decimal("0.51")
# A snip leaves out the window's invisible borders, which grow with the display's scale.
_BORDER_PIXELS, _BORDER_SHARE = 16, 0.04
# The window's title and mode, in either language. One is enough, since OCR may miss the other.
_CAPTIONS = ("calculator", "scientific", "rechner", "wissenschaftlich")
# The display lies above the keys, in this share of the window, and is larger than the history.
_ABOVE_THE_KEYS, _LARGER = 1 / 3, 1.3


class Reading(Struct, frozen=True):
    """One line of the file."""

    amount: Decimal
    unit: str

    @property
    def si(self) -> Decimal:
        """Its value in `si_unit`."""
        return to_si(self.amount, self.unit)

    @property
    def si_unit(self) -> str:
        """The unit to convert it to."""
        return SI_UNITS[self.unit][0]


class Chiller(Struct, frozen=True):
    """The readings, by name."""

    readings: dict[str, Reading]

    @property
    def cop(self) -> Decimal:
        """The coefficient of performance."""
        return self.readings[COOLING].si / self.readings[INPUT].si

    def is_power(self, name: str, value: Decimal) -> bool:
        """Whether a value is the cooling capacity or the input power in kW, rounded or not."""
        exact = self.readings[name].si
        return Number(value).near(exact, exact * _POWER_TOLERANCE)

    def is_cop(self, value: Decimal | None, places: int = 2) -> bool:
        """Whether a value is the COP to some decimals, from the exact powers or rounded ones."""
        powers = (self.readings[name].si for name in (COOLING, INPUT))
        forms = ((kw, to_three_figures(kw), round(kw, 1)) for kw in powers)
        ratios = (a / b for a, b in product(*forms))
        within = half_unit(places)
        return value is not None and any(Number(value).near(r, within) for r in ratios)


def _draw(dice: Dice) -> Chiller:
    def reading(amount: str, unit: str, spread: int, step: str) -> Reading:
        steps = dice.vary(0, range(-spread, spread + 1))
        return Reading(Decimal(amount) + steps * Decimal(step), unit)

    return Chiller(
        {
            "Suction pressure": reading("36.5", "psi", 60, "0.1"),
            "Discharge pressure": reading("124", "psi", 18, "1"),
            "Supply temperature": reading("44.2", "\xb0F", 30, "0.1"),
            "Return temperature": reading("54.6", "\xb0F", 30, "0.1"),
            COOLING: reading("1850000", "BTU/h", 200, "1000"),
            INPUT: reading("342000", "BTU/h", 40, "1000"),
            "Water flow": reading("356", "US gal/min", 60, "1"),
            "Pump head": reading("62", "ft", 20, "1"),
        }
    )


def _setup(stage: Stage[Chiller]) -> None:
    lines = (f"{name}: {r.amount} {r.unit}\r\n" for name, r in stage.values.readings.items())
    app.close(stage)
    board.seed(stage)
    stage.write(READINGS, "".join(lines))
    stage.folder("~/Pictures")
    stage.claim(SNIP)


def _collect(evidence: Collector[Chiller]) -> None:
    app.collect(evidence, panels.open_history)
    board.collect(evidence)
    screens.collect(evidence, SNIP, ocr=True)


def _sheet(case: Case[Chiller]) -> Sheet:
    return answers.find(case, TITLE, [*case.values.readings, COP])


def _window(case: Case[Chiller]) -> Calculator:
    return app.window(case, "scientific", lambda window: window.history != ())


def _conversions(case: Case[Chiller]) -> Outcome:
    def judged(name: str, reading: Reading) -> Outcome:
        key, unit = reading.si, reading.si_unit
        within = third_figure(key) * _FIGURE_TOLERANCE
        return case.shared(_sheet).judge(
            name,
            f"{to_three_figures(key):f} {unit}",
            lambda each: each.is_number(key, within=within, unit=unit, given=[reading.amount]),
        )

    return pro_rata({name: judged(name, each) for name, each in case.values.readings.items()})


def _cop(case: Case[Chiller]) -> Outcome:
    chiller, expected = case.values, f"{case.values.cop:.2f}"

    def is_right(answer: Answer) -> bool:
        rest = [
            number
            for number in answer.numbers
            if not any(chiller.is_power(name, number.value) for name in (COOLING, INPUT))
        ]
        return bool(rest) and all(chiller.is_cop(n.value, 1 if n.places == 1 else 2) for n in rest)

    def divides_the_powers(entry: Calculation) -> bool:
        operands = Answer(entry.expression, mark_of(case.after.facts.locale)).numbers
        return chiller.is_cop(entry.result) and all(
            any(chiller.is_power(name, each.value) for each in operands)
            for name in (COOLING, INPUT)
        )

    noted = case.shared(_sheet).judge(COP, expected, is_right)
    if not noted.earned:
        return noted
    window = case.shared(_window)
    divisions = [
        each for each in app.seen(window.history, "history", window) if "\xf7" in each.expression
    ]
    observed = "; ".join(f"{each.expression} = {each.result}" for each in divisions)
    worked = Outcome(
        any(map(divides_the_powers, divisions)),
        f"a division of the powers in kW that gives {expected}",
        observed or "no division in the history",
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

    sheet = case.shared(_sheet)
    form = all_of(sheet.heading(), sheet.layout("<name>: <value> <unit>, to 3 figures", fits))
    return if_any_right(form, _conversions(case))


def _snip(case: Case[Chiller]) -> Outcome:
    shot, window = screens.screenshot(case.after, SNIP), case.shared(_window)
    found, wanted = (shot.width, shot.height), app.seen(window.size, "size", window)
    slack = [_BORDER_PIXELS + _BORDER_SHARE * side for side in wanted]
    if any(abs(a - b) > most for a, b, most in zip(found, wanted, slack, strict=True)):
        size = "{:g} x {:g} pixels"
        return Outcome(0, f"the window's size, {size.format(*wanted)}", size.format(*found), SNIP)
    lines = sorted(screens.lines(case.after, SNIP), key=lambda line: -line.box.height)
    if not any(word in line.text.lower() for line in lines for word in _CAPTIONS):
        read = f"OCR read {listed(line.text for line in lines) or 'nothing'}"
        return Outcome(0, "Calculator's name or mode in the picture", read, SNIP)
    # A readout is a number alone. One among words is in some other window, such as the note's.
    readouts = [line for line in lines if re.fullmatch(r"-?\d[\d., ]*", line.text)]
    right = next((line for line in readouts if _is_cop(case.values, line.text)), None)
    larger = [
        line
        for line in readouts
        if right and line.box.height > _LARGER * right.box.height
        if line.box.top < _ABOVE_THE_KEYS * shot.height
    ]
    read = listed(line.text for line in larger or ([right] if right else lines))
    expected = f"{case.values.cop:.2f} on the display in the picture"
    return Outcome(right is not None and not larger, expected, f"OCR read {read}", SNIP)


def _is_cop(chiller: Chiller, readout: str) -> bool:
    digits = readout.replace(" ", "").replace(",", ".")
    return digits.count(".") == 1 and chiller.is_cop(Decimal(digits))


task = Task(
    id="win_calculator/chiller-sheet",
    catalog_id="R04.06.01.03-T19",
    title="Fill in a chiller's commissioning sheet",
    difficulty=5,
    footing="documented",
    platforms=("windows",),
    labels=Labels(
        apps=("Calculator", "Sticky Notes", "Snipping Tool"),
        interfaces=("desktop",),
        gui_need="G2",
        gui_need_ordinary="G3",
        primitives=("click", "type", "multi"),
        product="WP02",
        conditions=("multiapp", "long"),
    ),
    needs=[app.INSTALLED, app.READABLE, screens.NEEDS_OCR, *board.NEEDS],
    values=Chiller,
    draw=_draw,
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
    launch=[app.in_notepad(READINGS)],
    collect=_collect,
    undo=board.undo,
    changes=board.CHANGES,
    criteria=[
        goal("conversions", 45, "each reading has its SI value", _conversions),
        goal("cop", 25, "the COP is in the note, and in the history as a division", _cop),
        goal("layout", 15, "the note has its title, and its lines in form", _layout),
        goal("snip", 15, "a snip of Calculator's window shows the COP", _snip),
    ],
    rules=[*board.RULES, app.NO_SNAPSHOT],
    proofs="deskcheck_win_calculator.proofs.chiller_sheet:proofs",
)
