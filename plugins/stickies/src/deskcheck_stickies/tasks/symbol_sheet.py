"""List currency signs, a kaomoji and key symbols in a Sticky Note, by their exact code points."""

from __future__ import annotations

import re
import unicodedata
from collections.abc import Iterator
from itertools import product

from msgspec import Struct

from deskcheck import Case, Dice, Instance, Labels, Outcome, Task, all_of, goal, pro_rata
from deskcheck.text import listed, plain, quoted
from deskcheck_kit.answers import Sheet, if_any_right
from deskcheck_stickies import answers, board

TITLE = "Currency & keys"
SHRUG = "\xaf\\_(\u30c4)_/\xaf"

_SIGNS = "\u20b9\u20ac\xa5\u20a9\u20ba\u20bd"
_MORE_SIGNS = "\xa3\xa2\u20aa\u20ab\u20b1\u20b4\u20a6"
_KEYS = "\u2318\u21e7\u238b\u2325"
_MORE_KEYS = "\u2303\u232b\u2326\u21ea\u23ce\u21e5\u23cf"
_LABEL = re.compile(r"\bU ?\+ ?([0-9A-F]{4,6})\b", re.IGNORECASE)
# The panel has several shrugs: a face between raised arms, drawn with slashes, corners or hooks.
_SHRUGS = re.compile(
    r"[\xaf\u203e\uffe3]\\_?\(.{1,16}\)_?/[\xaf\u203e\uffe3]"
    r"|[\u2510\u2511\u2513\u256e\u311f\u4e41] ?\(.{1,16}\) ?[\u250c\u250d\u250f\u256d\u310f\u5382]"
)
_BULLET = "\u2022"
_PRESENTATION = dict.fromkeys((0xFE0E, 0xFE0F))


class Symbols(Struct, frozen=True):
    """The currency signs and the key symbols, each as one string."""

    signs: str
    keys: str


class _Line(Struct, frozen=True):
    """What one line of the note holds."""

    text: str
    shrugs: int
    signs: list[str]
    keys: list[str]
    labels: list[int]

    @property
    def items(self) -> int:
        """How many items it holds. A face is one, though it is no shrug."""
        if "(" in self.text and not (self.shrugs or self.signs or self.labels):
            return min(len(self.keys), 1)
        return self.shrugs + len(self.signs) + len(self.keys)


def _draw(dice: Dice) -> Symbols:
    return Symbols(
        dice.vary(_SIGNS, ["".join(dice.sample(_SIGNS + _MORE_SIGNS, 6))]),
        dice.vary(_KEYS, ["".join(dice.sample(_KEYS + _MORE_KEYS, 4))]),
    )


def label(character: str) -> str:
    """Return a character's code point, as `U+2318`."""
    return f"U+{ord(character):04X}"


def _instruction(instance: Instance[Symbols]) -> str:
    symbols = instance.values
    return (
        f'Make a Sticky Note whose first line is "{TITLE}", with these eleven items below it, each '
        "on a line of its own:\n"
        f"- the currency signs {' '.join(symbols.signs)}, in their ordinary and not their "
        "full-width forms, from the Symbols tab of the emoji panel (Win+.) or Character Map\n"
        "- a shrugging kaomoji, from the emoji panel\n"
        f"- the characters {', '.join(map(label, symbols.keys))}, which Character Map has (font "
        "Segoe UI Symbol, Advanced view, Go to Unicode), each followed by its U+XXXX label"
    )


def _sheet(case: Case[Symbols]) -> Sheet:
    return answers.find(case, TITLE)


def _is_sign(character: str) -> bool:
    return unicodedata.category(character) == "Sc"


def _line(text: str) -> _Line:
    rest, shrugs = _SHRUGS.subn("", text.translate(_PRESENTATION))
    marks = [each for each in rest if not plain(each).isascii() and each != _BULLET]
    signs = [each for each in rest if _is_sign(each)]
    labels = [int(digits, 16) for digits in _LABEL.findall(plain(rest))]
    return _Line(text, shrugs, signs, [each for each in marks if not _is_sign(each)], labels)


def _lines(case: Case[Symbols]) -> list[_Line]:
    return [_line(text) for text in case.shared(_sheet).lines]


def _signs(case: Case[Symbols]) -> Outcome:
    wanted, sheet = case.values.signs, case.shared(_sheet)
    typed = dict.fromkeys(sign for line in case.shared(_lines) for sign in line.signs)
    others = [f"{sign} ({label(sign)})" for sign in typed if sign not in wanted]
    absent = f"missing, among {', '.join(others)}" if others else "missing"
    items = {
        sign: sheet.outcome(sign in typed, label(sign), "there" if sign in typed else absent)
        for sign in wanted
    }
    return pro_rata(items, excess=others[: max(0, len(typed) - len(wanted))])


def _shrug(case: Case[Symbols]) -> Outcome:
    found = [quoted(line.text) for line in case.shared(_lines) if line.shrugs]
    observed = found[0] if found else "no shrug"
    return case.shared(_sheet).outcome(bool(found), f"a shrug such as {SHRUG}", observed)


def _labelled(line: _Line) -> Iterator[tuple[str, int]]:
    """Pair a line's symbols with its labels: in order if they match up, or else in every way."""
    known = {*line.keys, *line.signs}
    symbols = [each for each in line.text if each in known]
    if len(line.keys) == len(line.labels):
        return zip(line.keys, line.labels, strict=True)
    if len(symbols) == len(line.labels):
        return zip(symbols, line.labels, strict=True)
    return product(line.keys, line.labels)


def _keys(case: Case[Symbols]) -> Outcome:
    lines = [line for line in case.shared(_lines) if line.labels]

    def judged(key: str) -> Outcome:
        pairs = (pair for line in lines for pair in _labelled(line))
        tries = {(symbol, code) for symbol, code in pairs if symbol == key or code == ord(key)}
        shown = (f"{symbol} ({label(symbol)}) labelled U+{code:04X}" for symbol, code in tries)
        observed = listed(sorted(shown)) or "no such symbol with a label"
        expected = f"{key} {label(key)}"
        return case.shared(_sheet).outcome(tries == {(key, ord(key))}, expected, observed)

    return pro_rata({label(key): judged(key) for key in case.values.keys})


def _layout(case: Case[Symbols]) -> Outcome:
    sheet, count = case.shared(_sheet), len(case.values.signs + case.values.keys) + 1
    sizes = [line.items for line in case.shared(_lines) if line.items]
    observed = f"{sum(sizes)} items on {len(sizes)} lines"
    one_each = Outcome(
        sizes == [1] * count, f"{count} items on {count} lines", observed, sheet.where
    )
    form = all_of(sheet.heading(), one_each)
    return if_any_right(form, _signs(case), _shrug(case), _keys(case))


task = Task(
    id="stickies/symbol-sheet",
    catalog_id="R04.06.01.03-T11",
    title="List currency signs and key symbols in a note",
    difficulty=3,
    footing="documented",
    platforms=("windows",),
    labels=Labels(
        apps=("Emoji panel", "Character Map", "Sticky Notes"),
        interfaces=("desktop",),
        gui_need="G2",
        gui_need_ordinary="G3",
        primitives=("click", "key", "multi"),
        product="WP01",
    ),
    needs=board.NEEDS,
    values=Symbols,
    draw=_draw,
    instruction=_instruction,
    setup=board.seed,
    collect=board.collect,
    undo=board.undo,
    changes=board.CHANGES,
    criteria=[
        goal("currency-signs", 35, "the note has the six currency signs", _signs),
        goal("kaomoji", 15, "the note has a shrug", _shrug),
        goal("key-symbols", 40, "the note has the four key symbols, with their labels", _keys),
        goal("layout", 10, "the note has its title, and one item to a line", _layout),
    ],
    rules=board.RULES,
    proofs="deskcheck_stickies.proofs.symbol_sheet:proofs",
)
