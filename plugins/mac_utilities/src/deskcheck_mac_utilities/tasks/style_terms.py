"""Look ten words up in the dictionary and the thesaurus, and tabulate what they say."""

from __future__ import annotations

import re
from collections.abc import Callable
from itertools import chain, product

from msgspec import Struct

from deskcheck import Case, Dice, Labels, Outcome, Stage, goal, pro_rata
from deskcheck.text import plain, quoted
from deskcheck_kit.answers import Answer
from deskcheck_mac_utilities import lookup, mac_apps
from deskcheck_mac_utilities.readers.entries import Entry
from deskcheck_mac_utilities.readers.preferences import DICTIONARY, THESAURUS
from deskcheck_mac_utilities.sticky import TEMPLATE
from deskcheck_stickies import board
from deskcheck_stickies.answers import AnswerNote

TERMS = "~/input/style_terms.txt"
TITLE = "Style terms"

_WORDS = (
    *("temper", "buttress", "quixotic", "candid", "harbor", "meticulous", "venture", "austere"),
    *("foster", "tenuous", "bolster", "eloquent", "gauge", "lucid", "nuance", "obscure", "pivot"),
    *("robust", "sanction", "thwart", "vivid", "wary", "yield", "zealous"),
)
_ABBREVIATIONS = {"n": "noun", "v": "verb", "adj": "adjective", "adv": "adverb"}
_PARTS = {*_ABBREVIATIONS.values()}
_ASIDE = re.compile(r"\([^()]*\)|\[[^\[\]]*\]")
_FIELDS = 3

Wanted = tuple[str, Callable[[Answer], bool]]
"""What a field should say, and the test of it."""


class Terms(Struct, frozen=True):
    """The words. What the dictionaries say of them is recorded at setup."""

    words: tuple[str, ...]


def _draw(dice: Dice) -> Terms:
    return Terms(tuple(dice.sample(_WORDS, 10)) if dice.seed else _WORDS[:10])


NOTE = AnswerNote[Terms](TITLE, lambda terms: terms.words, "green")

_INSTRUCTION = (
    f"{TERMS} lists ten words. Look each up in the Dictionary app. Make a {NOTE.colour} Stickies "
    f'note whose first line is {quoted(TITLE)}, with one line for each word, as "<word> | <part '
    'of speech> | <count> | <synonym>, <synonym>, <synonym>". The part of speech is the first in '
    f"the word's first entry in the {DICTIONARY}. The count is how many numbered senses that part "
    "of speech has there, or 1 if its only sense has no number. The synonyms are the first three, "
    f"in order, of the word's first sense in the {THESAURUS}."
)


def _setup(stage: Stage[Terms]) -> None:
    stage.write(TERMS, "".join(f"{word}\n" for word in stage.values.words))


def _words(text: str) -> list[str]:
    return re.findall(r"\w+", plain(text).casefold())


def _column(case: Case[Terms], index: int, want: Callable[[Entry, Entry], Wanted]) -> Outcome:
    sheet = NOTE.sheet(case)

    def judge(word: str) -> Outcome:
        if not sheet.answers(word):  # so its entries need not be known
            return sheet.judge(word, "a line", bool)
        expected, is_right = want(*lookup.entries(case.before, word))

        def has_it(answer: Answer) -> bool:
            fields = answer.fields("|")
            return index < len(fields) <= _FIELDS and is_right(fields[index])

        return sheet.judge(word, expected, has_it)

    return pro_rata({word: judge(word) for word in case.values.words})


def _part_of_speech(defined: Entry, _: Entry) -> Wanted:
    def spelt_out(text: str) -> list[str]:
        return [_ABBREVIATIONS.get(word, word) for word in _words(text)]

    def is_right(field: Answer) -> bool:
        # A note such as "[with object]" may be copied too, unless it offers another answer.
        wanted, typed = _words(defined.part_of_speech), spelt_out(field.text)
        bare = spelt_out(_ASIDE.sub("", field.text)) or typed
        return bare == wanted and _PARTS.intersection(typed) <= {*wanted}

    return defined.part_of_speech, is_right


def _sense_count(defined: Entry, _: Entry) -> Wanted:
    return str(defined.senses), lambda field: field.is_number(defined.senses)


def _synonyms(_: Entry, related: Entry) -> Wanted:
    wanted = related.synonyms[:3]

    def is_right(field: Answer) -> bool:
        # A synonym may have a comma of its own, or a part in brackets that can be left out.
        typed = _words(field.text)
        forms = ((_words(each), _words(_ASIDE.sub("", each))) for each in wanted)
        return any(typed == [*chain(*choice)] for choice in product(*forms))

    return ", ".join(wanted), is_right


def _parts_of_speech(case: Case[Terms]) -> Outcome:
    return NOTE.docked(NOTE.sheet(case), _column(case, 0, _part_of_speech))


task = TEMPLATE.task(
    "style-terms",
    title="Tabulate senses and synonyms from Dictionary",
    difficulty=4,
    labels=Labels(
        apps=("Dictionary", "Stickies"),
        primitives=("type", "click", "nav", "multi"),
        product="WP02",
        conditions=("multiapp",),
    ),
    needs=[*board.NEEDS, lookup.NEED],
    draw=_draw,
    instruction=_INSTRUCTION,
    setup=[board.seed, _setup],
    launch=[mac_apps.DICTIONARY.launch()],
    collect=[lambda evidence: lookup.collect(evidence, evidence.values.words), board.collect],
    criteria=[
        goal("parts-of-speech", 20, "each word's part of speech", _parts_of_speech),
        goal("sense-counts", 40, "its count of senses", lambda c: _column(c, 1, _sense_count)),
        goal("synonyms", 40, "its first three synonyms", lambda c: _column(c, 2, _synonyms)),
    ],
)
