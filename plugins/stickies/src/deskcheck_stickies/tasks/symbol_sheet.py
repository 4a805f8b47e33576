"""List currency signs, a kaomoji and key symbols in a Sticky Note, by their exact code points."""

from __future__ import annotations

import re
import unicodedata
from itertools import product

from deskcheck import Case, Labels, Outcome, all_of, goal, pro_rata
from deskcheck.text import listed, plain, quoted
from deskcheck_kit.answers import if_any_right
from deskcheck_stickies.answers import AnswerNote
from deskcheck_stickies.fixtures import Symbols, draw_symbols
from deskcheck_stickies.tasks import TEMPLATE

TITLE = "Currency & keys"
NOTE = AnswerNote[Symbols](TITLE)
SHRUG = "\xaf\\_(\u30c4)_/\xaf"

_LABEL = re.compile(r"\bU ?\+ ?([0-9A-F]{4,6})\b", re.IGNORECASE)
# The panel has several shrugs: a face between raised arms, drawn with slashes, corners or hooks.
_SHRUGS = re.compile(
    r"[\xaf\u203e\uffe3]\\_?\(.{1,16}\)_?/[\xaf\u203e\uffe3]"
    r"|[\u2510\u2511\u2513\u256e\u311f\u4e41] ?\(.{1,16}\) ?[\u250c\u250d\u250f\u256d\u310f\u5382]"
)
_BULLET = "\u2022"
_PRESENTATION = dict.fromkeys((0xFE0E, 0xFE0F))


class _Line:
    """What one line of the note holds: shrugs, currency signs, key symbols and U+ labels."""

    def __init__(self, text: str) -> None:
        self.text = text
        rest, self.shrugs = _SHRUGS.subn("", text.translate(_PRESENTATION))
        self.signs = [each for each in rest if unicodedata.category(each) == "Sc"]
        marks = (each for each in rest if not plain(each).isascii() and each != _BULLET)
        self.keys = [each for each in marks if each not in self.signs]
        self.labels = [int(digits, 16) for digits in _LABEL.findall(plain(rest))]

    @property
    def pairs(self) -> list[tuple[str, int]]:
        """Its symbols with their labels: in order if they match up, or else in every way."""
        everything = [each for each in self.text if each in self.keys or each in self.signs]
        for symbols in (self.keys, everything):
            if len(symbols) == len(self.labels):
                return list(zip(symbols, self.labels, strict=True))
        return list(product(self.keys, self.labels))

    @property
    def items(self) -> int:
        """How many items it holds. A face is one, though it is no shrug."""
        if "(" in self.text and not (self.shrugs or self.signs or self.labels):
            return min(len(self.keys), 1)
        return self.shrugs + len(self.signs) + len(self.keys)


def label(character: str) -> str:
    """Return a character's code point, as `U+2318`."""
    return f"U+{ord(character):04X}"


def _instruction(symbols: Symbols) -> str:
    return (
        f'Make a Sticky Note whose first line is "{TITLE}", with these eleven items below it, each '
        "on a line of its own:\n"
        f"- the currency signs {' '.join(symbols.signs)}, in their ordinary and not their "
        "full-width forms, from the Symbols tab of the emoji panel (Win+.) or Character Map\n"
        "- a shrugging kaomoji, from the emoji panel\n"
        f"- the characters {', '.join(map(label, symbols.keys))}, which Character Map has (font "
        "Segoe UI Symbol, Advanced view, Go to Unicode), each followed by its U+XXXX label"
    )


def _lines(case: Case[Symbols]) -> list[_Line]:
    return [_Line(text) for text in NOTE.sheet(case).lines]


def _signs(case: Case[Symbols]) -> Outcome:
    wanted, sheet = case.values.signs, NOTE.sheet(case)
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
    return NOTE.sheet(case).outcome(bool(found), f"a shrug such as {SHRUG}", observed)


def _keys(case: Case[Symbols]) -> Outcome:
    pairs = {pair for line in case.shared(_lines) for pair in line.pairs}

    def judged(key: str) -> Outcome:
        tries = {(symbol, code) for symbol, code in pairs if symbol == key or code == ord(key)}
        shown = (f"{symbol} ({label(symbol)}) labelled U+{code:04X}" for symbol, code in tries)
        observed = listed(sorted(shown)) or "no such symbol with a label"
        expected = f"{key} {label(key)}"
        return NOTE.sheet(case).outcome(tries == {(key, ord(key))}, expected, observed)

    return pro_rata({label(key): judged(key) for key in case.values.keys})


def _layout(case: Case[Symbols]) -> Outcome:
    sheet, count = NOTE.sheet(case), len(case.values.signs + case.values.keys) + 1
    sizes = [line.items for line in case.shared(_lines) if line.items]
    tally = "{} items on {} lines".format
    observed = tally(sum(sizes), len(sizes))
    one_each = Outcome(sizes == [1] * count, tally(count, count), observed, sheet.where)
    return if_any_right(all_of(sheet.heading(), one_each), _signs(case), _shrug(case), _keys(case))


task = TEMPLATE.task(
    "symbol-sheet",
    title="List currency signs and key symbols in a note",
    difficulty=3,
    platforms=("windows",),
    labels=Labels(
        apps=("Emoji panel", "Character Map", "Sticky Notes"),
        primitives=("click", "key", "multi"),
        product="WP01",
    ),
    draw=draw_symbols,
    instruction=_instruction,
    criteria=[
        goal("currency-signs", 35, "the note has the six currency signs", _signs),
        goal("kaomoji", 15, "the note has a shrug", _shrug),
        goal("key-symbols", 40, "the note has the four key symbols, with their labels", _keys),
        goal("layout", 10, "the note has its title, and one item to a line", _layout),
    ],
)
