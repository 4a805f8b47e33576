"""Convert two parcels' sizes and weights with Calculator, and leave it on pounds to kilograms."""

from __future__ import annotations

import re
from decimal import Decimal
from functools import partial
from itertools import pairwise

from msgspec import Struct

from deskcheck import Case, Dice, Labels, Outcome, Stage, UsageError, goal, needs, pro_rata
from deskcheck_kit.answers import Answer, Sheet, half_unit
from deskcheck_kit.apps import wait_until
from deskcheck_kit.mac import in_session
from deskcheck_mac_utilities import mac_apps
from deskcheck_mac_utilities.readers.calculator import read_calculator
from deskcheck_mac_utilities.sticky import TEMPLATE
from deskcheck_stickies import board
from deskcheck_stickies.answers import AnswerNote

PARCELS = "~/fixtures/parcels.txt"
TITLE = "Parcels metric"

_CM_PER_INCH, _KG_PER_POUND = Decimal("2.54"), Decimal("0.45359237")
_MEASURES = {"length": "cm", "width": "cm", "height": "cm", "weight": "kg"}
# A converter may round to four decimals first, and show 15.14998 as 15.15.
_TOLERANCE = half_unit(1) + half_unit(4)
_WORKING = re.compile("^.*(?:=|->|\u2192)")
_POUNDS = re.compile(r"(?:lbs?|pounds?)(?: \(lbs?\))?", re.IGNORECASE)
_KILOGRAMS = re.compile(r"(?:kg|kilogram(?:me)?s?)(?: \(kg\))?", re.IGNORECASE)
_OPENING_SECONDS = 20


class Parcels(Struct, frozen=True):
    """Each parcel's length, width and height in inches, and its weight in pounds."""

    imperial: dict[str, tuple[Decimal, ...]]

    def metric(self, name: str) -> list[Decimal]:
        """Return a parcel's exact measures in centimetres and kilograms."""
        *sides, weight = self.imperial[name]
        return [*(side * _CM_PER_INCH for side in sides), weight * _KG_PER_POUND]


def _draw(dice: Dice) -> Parcels:
    def parcel(*first: str) -> tuple[Decimal, ...]:
        if not dice.seed:
            return tuple(map(Decimal, first))
        sides = sorted(dice.sample(range(10, 80), 3), reverse=True)
        return *(Decimal(side) / 2 for side in sides), Decimal(dice.integer(25, 480)) / 10

    return Parcels(
        {"P1": parcel("18", "12", "9.5", "14.6"), "P2": parcel("26.5", "16", "11", "31.2")}
    )


NOTE = AnswerNote[Parcels](TITLE, lambda _: {"P1": ["Parcel 1"], "P2": ["Parcel 2"]}, "blue")

_INSTRUCTION = (
    f"{PARCELS}, which is open in TextEdit, gives two parcels' sizes in inches and weights in "
    "pounds. With Calculator's Convert mode, turn them into centimetres and kilograms, right to "
    f"one decimal. Write them in a new {NOTE.colour} Stickies note whose first line is "
    f'"{TITLE}", one line for each parcel, as "P1: <length> x <width> x <height> cm, <weight> kg". '
    "Leave Calculator open in Convert mode, with pounds above and kilograms below."
)


def place_parcels(stage: Stage[Parcels]) -> None:
    """Write the file of sizes and weights."""
    lines = (
        f"{name}: {length} x {width} x {height} in, {weight} lb\n"
        for name, (length, width, height, weight) in stage.values.imperial.items()
    )
    stage.write(PARCELS, "".join(lines))


def _refuse_convert_mode(stage: Stage[Parcels]) -> None:
    if not (machine := stage.machine).live:
        return
    # Calculator reopens as it was left, so only an open one shows what the agent starts with.
    machine.run(in_session(machine, mac_apps.CALCULATOR.opening()))
    wait_until(lambda: machine.ui_tree("Calculator") is not None, _OPENING_SECONDS)
    tree = machine.ui_tree("Calculator")
    if tree and (calculator := read_calculator(tree)) and calculator.converting:
        raise UsageError("Calculator starts in Convert mode: turn that off, and set up again")


def _gives(index: int, key: Decimal, unit: str, answer: Answer) -> bool:
    """Whether a line has the right number in one of its four places."""
    numbers = Answer(_WORKING.sub("", answer.plain), answer.mark).numbers
    if len(numbers) > len(_MEASURES):
        return False
    weights = [number for number in numbers if number.unit == "kg"] or numbers[3:]
    place = weights if unit == "kg" else [n for n in numbers if n not in weights][index : index + 1]
    return bool(place) and all(n.near(key, _TOLERANCE) and n.unit in {None, unit} for n in place)


def _values(sheet: Sheet, parcels: Parcels) -> Outcome:
    items = {}
    for name in parcels.imperial:
        for index, (measure, unit) in enumerate(_MEASURES.items()):
            key = parcels.metric(name)[index]
            right = partial(_gives, index, key, unit)
            items[f"{name} {measure}"] = sheet.judge(name, f"{key:.1f} {unit}", right)
    return pro_rata(items)


def _left_converting(case: Case[Parcels]) -> Outcome:
    calculator = mac_apps.calculator(case.after)
    expected, where = "Convert on, from pounds to kilograms", mac_apps.WINDOW
    if calculator.converting is None:
        raise mac_apps.unknown_layout("mode button")
    if not calculator.converting:
        return Outcome(0, expected, f"{calculator.mode} mode, with Convert off", where)
    if len(calculator.units) < 2:
        raise mac_apps.unknown_layout("pair of unit menus")
    menus = pairwise(calculator.units)
    right = any(_POUNDS.fullmatch(above) and _KILOGRAMS.fullmatch(below) for above, below in menus)
    return Outcome(right, expected, f"Convert on, with {', '.join(calculator.units)}", where)


task = TEMPLATE.task(
    "convert-parcels",
    title="Convert two parcels to metric in Calculator",
    difficulty=2,
    labels=Labels(
        apps=("Calculator", "Stickies", "TextEdit"),
        gui_need="G3",
        primitives=("click", "type", "multi"),
        conditions=("multiapp",),
    ),
    needs=[
        needs.os_version("macos", at_least="15"),
        *board.NEEDS,
        mac_apps.ACCESSIBILITY,
        needs.Need("menus in English", "Put English first in Language & Region."),
    ],
    draw=_draw,
    instruction=_INSTRUCTION,
    setup=[board.seed, place_parcels, _refuse_convert_mode],
    launch=[mac_apps.TEXT_EDIT.launch(PARCELS), mac_apps.CALCULATOR.launch()],
    collect=[mac_apps.collect_calculator, board.collect],
    criteria=[
        NOTE.goal("values", 60, "the eight values are converted", _values),
        NOTE.goal("note", 15, "the note has its title and colour", lambda s, _: NOTE.form(s)),
        goal("convert-mode", 25, "Calculator is left on pounds to kilograms", _left_converting),
    ],
)
