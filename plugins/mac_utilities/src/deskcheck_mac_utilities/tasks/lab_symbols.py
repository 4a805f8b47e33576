"""Find ten symbols by their Unicode names, and make four of them favourites."""

from __future__ import annotations

import re
import unicodedata
from typing import Any

from msgspec import Struct

from deskcheck import Case, Dice, Instance, Labels, Machine, Outcome, Stage, goal, pro_rata
from deskcheck.text import quoted
from deskcheck_kit.answers import Sheet
from deskcheck_kit.credit import credit
from deskcheck_mac_utilities import settings
from deskcheck_mac_utilities.readers.preferences import favourites
from deskcheck_mac_utilities.sticky import TEMPLATE
from deskcheck_stickies import board
from deskcheck_stickies.answers import AnswerNote

SPECIFICATION = "~/input/symbol_spec.csv"
TITLE = "Lab symbols"

_NAMES = (
    *("MICRO SIGN", "DEGREE CELSIUS", "INCREMENT", "PER MILLE SIGN"),
    *("RIGHTWARDS HARPOON OVER LEFTWARDS HARPOON", "OHM SIGN", "ANGSTROM SIGN", "PLUS-MINUS SIGN"),
    *("ALMOST EQUAL TO", "SCRIPT SMALL L", "DEGREE FAHRENHEIT", "KELVIN SIGN", "N-ARY SUMMATION"),
    *("PARTIAL DIFFERENTIAL", "PROPORTIONAL TO", "EMPTY SET", "DIAMETER SIGN", "DOT OPERATOR"),
    *("PLANCK CONSTANT OVER TWO PI", "GREEK SMALL LETTER MU", "GREEK CAPITAL LETTER DELTA"),
)
# Character Viewer may add a selector for text or emoji style, and the text system a direction mark.
_UNSEEN = re.compile("[\ufe0e\ufe0f\u200e\u200f]")


class Symbols(Struct, frozen=True):
    """Each name with its character, in the file's order."""

    characters: dict[str, str]


def _draw(dice: Dice) -> Symbols:
    names = dice.sample(_NAMES, 10) if dice.seed else _NAMES[:10]
    return Symbols({name: unicodedata.lookup(name) for name in names})


NOTE = AnswerNote[Symbols](TITLE, lambda symbols: list(symbols.characters), "purple")

_INSTRUCTION = (
    f"{SPECIFICATION} lists ten characters by their Unicode names. Find each by searching in "
    f"Character Viewer; a look-alike will not do. Make a {NOTE.colour} Stickies note whose first "
    f'line is "{TITLE}", with one line for each, as "<NAME>: <character>". Then add the first '
    "four characters of the list, and no others, to Character Viewer's Favorites."
)


def _clear_favourites(stage: Stage[Symbols]) -> None:
    settings.FAVOURITES.stage(stage, ())


def place_names(stage: Stage[Symbols]) -> None:
    """Write the list of names."""
    stage.write(SPECIFICATION, "".join(f"{n}\n" for n in ("name", *stage.values.characters)))


def _undo(machine: Machine, instance: Instance[Symbols], data: Any) -> None:
    undo = settings.undo if isinstance(data, dict) else board.undo
    undo(machine, instance, data)


def _seen(text: str) -> str:
    return _UNSEEN.sub("", text).strip()


def _spelt(text: str) -> str:
    """Give code points, since the wrong character looks just like the right one."""
    return f"{quoted(text, most=20)} ({' '.join(f'U+{ord(each):04X}' for each in text[:4])})"


def _characters(sheet: Sheet, symbols: Symbols) -> Outcome:
    items = {}
    for name, character in symbols.characters.items():
        typed = [_seen(answer.text) for answer in sheet.answers(name)]
        observed = " and ".join(map(_spelt, typed)) or "no such line"
        items[name] = sheet.outcome({*typed} == {character}, _spelt(character), observed)
    return pro_rata(items)


def _note(sheet: Sheet, _: Symbols) -> Outcome:
    layout = sheet.layout("NAME: character", lambda _, answer: len(_seen(answer.text)) == 1)
    return NOTE.form(sheet, layout)


def _favourites(case: Case[Symbols]) -> Outcome:
    *stored, where = settings.FAVOURITES.change(case)
    before, after = ({*map(_seen, favourites(each))} for each in stored)
    wanted = dict(list(case.values.characters.items())[:4])
    items = {
        name: Outcome(each in after, "a favourite", "is" if each in after else "is not", where)
        for name, each in wanted.items()
        if each not in before
    }
    others = sorted(after - before - {*wanted.values()})
    # One that stands in for a missing favourite has already cost that one.
    missing = len({*wanted.values()} - after)
    return credit(items, excess=[*others[missing:], *(f"{c} lost" for c in sorted(before - after))])


task = TEMPLATE.task(
    "lab-symbols",
    title="Insert exact Unicode symbols with Character Viewer",
    difficulty=3,
    labels=Labels(
        apps=("Character Viewer", "Stickies"), primitives=("click", "type", "nav"), product="WP01"
    ),
    draw=_draw,
    instruction=_INSTRUCTION,
    setup=[board.seed, _clear_favourites, place_names],
    changes=(*board.CHANGES, *settings.FAVOURITES.files),
    collect=[settings.FAVOURITES.collect, board.collect],
    undo=_undo,
    criteria=[
        NOTE.goal("characters", 60, "each line has exactly the named character", _characters),
        NOTE.goal("note", 15, "the note has its title, colour and form of line", _note),
        goal("favourites", 25, "the first four are favourites", _favourites),
    ],
)
