"""Find ten symbols by their Unicode names, and make four of them favourites."""

from __future__ import annotations

import re
import unicodedata

from msgspec import Struct

from deskcheck import Case, Collector, Dice, Labels, Outcome, Stage, Task, goal, mean_of, pro_rata
from deskcheck.text import quoted
from deskcheck_apple_notes.checks import credit
from deskcheck_kit.answers import Sheet
from deskcheck_mac_utilities import settings, sticky
from deskcheck_mac_utilities.readers.preferences import favourites
from deskcheck_stickies import answers, board

SPECIFICATION = "~/input/symbol_spec.csv"
TITLE, COLOUR = "Lab symbols", "purple"
FAVOURITES = 4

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


_INSTRUCTION = (
    f"{SPECIFICATION} lists ten characters by their Unicode names. Find each by searching in "
    f"Character Viewer; a look-alike will not do. Make a {COLOUR} Stickies note whose first line "
    f'is {quoted(TITLE)}, with one line for each, as "<NAME>: <character>". Then add the first '
    "four characters of the list, and no others, to Character Viewer's Favorites."
)


def _setup(stage: Stage[Symbols]) -> None:
    board.seed(stage)
    settings.FAVOURITES.stage(stage, ())
    stage.write(SPECIFICATION, "".join(f"{n}\n" for n in ("name", *stage.values.characters)))


def _collect(evidence: Collector[Symbols]) -> None:
    settings.FAVOURITES.collect(evidence)
    board.collect(evidence)


def _sheet(case: Case[Symbols]) -> Sheet:
    return answers.find(case, TITLE, list(case.values.characters))


def _seen(text: str) -> str:
    return _UNSEEN.sub("", text).strip()


def _spelt(text: str) -> str:
    """Give code points, since the wrong character looks just like the right one."""
    return f"{quoted(text, most=20)} ({' '.join(f'U+{ord(each):04X}' for each in text[:4])})"


def _characters(case: Case[Symbols]) -> Outcome:
    sheet, items = case.shared(_sheet), {}
    for name, character in case.values.characters.items():
        typed = [_seen(answer.text) for answer in sheet.answers(name)]
        observed = " and ".join(map(_spelt, typed)) or "no such line"
        items[name] = sheet.outcome({*typed} == {character}, _spelt(character), observed)
    return pro_rata(items)


def _note(case: Case[Symbols]) -> Outcome:
    sheet = case.shared(_sheet)
    layout = sheet.layout("NAME: character", lambda _, answer: len(_seen(answer.text)) == 1)
    form = mean_of(sheet.heading(), sticky.coloured(sheet, COLOUR), layout)
    return sticky.if_answered(sheet, form)


def _favourites(case: Case[Symbols]) -> Outcome:
    *stored, where = settings.FAVOURITES.change(case)
    before, after = ({*map(_seen, favourites(each))} for each in stored)
    wanted = dict(list(case.values.characters.items())[:FAVOURITES])
    items = {
        name: Outcome(each in after, "a favourite", "is" if each in after else "is not", where)
        for name, each in wanted.items()
        if each not in before
    }
    others = sorted(after - before - {*wanted.values()})
    # One that stands in for a missing favourite has already cost that one.
    missing = len({*wanted.values()} - after)
    return credit(items, excess=[*others[missing:], *(f"{c} lost" for c in sorted(before - after))])


task = Task(
    id="mac_utilities/lab-symbols",
    catalog_id="R04.06.01.03-T10",
    title="Insert exact Unicode symbols with Character Viewer",
    difficulty=3,
    footing="documented",
    platforms=("macos",),
    labels=Labels(
        apps=("Character Viewer", "Stickies"),
        interfaces=("desktop",),
        gui_need="G2",
        gui_need_ordinary="G3",
        primitives=("click", "type", "nav"),
        product="WP01",
    ),
    needs=board.NEEDS,
    values=Symbols,
    draw=_draw,
    instruction=_INSTRUCTION,
    setup=_setup,
    collect=_collect,
    undo=settings.undo,
    changes=(*board.CHANGES, *settings.FAVOURITES.files),
    criteria=[
        goal("characters", 60, "each line has exactly the named character", _characters),
        goal("note", 15, "the note has its title, colour and form of line", _note),
        goal("favourites", 25, "the first four are favourites", _favourites),
    ],
    rules=board.RULES,
    proofs="deskcheck_mac_utilities.proofs.lab_symbols:proofs",
)
