"""Look ten words up in the dictionary and the thesaurus, and tabulate what they say."""

from __future__ import annotations

import re
from collections.abc import Callable

from msgspec import Struct

from deskcheck import Case, Collector, Dice, Labels, Launch, Outcome, Stage, Task, goal, pro_rata
from deskcheck.text import plain, quoted
from deskcheck_mac_utilities import lookup, sticky
from deskcheck_mac_utilities.readers.entries import Entry
from deskcheck_mac_utilities.readers.preferences import DICTIONARY, THESAURUS
from deskcheck_stickies import answers, board
from deskcheck_stickies.answers import Answer, Sheet

TERMS = "~/input/style_terms.txt"
TITLE, COLOUR = "Style terms", "green"

_WORDS = (
    *("temper", "buttress", "quixotic", "candid", "harbor", "meticulous", "venture", "austere"),
    *("foster", "tenuous", "bolster", "eloquent", "gauge", "lucid", "nuance", "obscure", "pivot"),
    *("robust", "sanction", "thwart", "vivid", "wary", "yield", "zealous"),
)
_ABBREVIATIONS = {"n": "noun", "v": "verb", "adj": "adjective", "adv": "adverb"}
_ASIDE = re.compile(r"\([^()]*\)|\[[^\[\]]*\]")
_FIELDS = 3

Wanted = tuple[str, Callable[[Answer], bool]]
"""What a field should say, and the test of it."""


class Terms(Struct, frozen=True):
    """The words. What the dictionaries say of them is recorded at setup."""

    words: tuple[str, ...]


def _draw(dice: Dice) -> Terms:
    return Terms(tuple(dice.sample(_WORDS, 10)) if dice.seed else _WORDS[:10])


_INSTRUCTION = (
    f"{TERMS} lists ten words. Look each up in the Dictionary app. Make a {COLOUR} Stickies note "
    f'whose first line is {quoted(TITLE)}, with one line for each word, as "<word> | <part of '
    'speech> | <count> | <synonym>, <synonym>, <synonym>". The part of speech is the first in the '
    f"word's first entry in the {DICTIONARY}. The count is how many numbered senses that part of "
    "speech has there, or 1 if its only sense has no number. The synonyms are the first three, in "
    f"order, of the word's first sense in the {THESAURUS}."
)


def _setup(stage: Stage[Terms]) -> None:
    board.seed(stage)
    stage.write(TERMS, "".join(f"{word}\n" for word in stage.values.words))


def _collect(evidence: Collector[Terms]) -> None:
    lookup.collect(evidence, evidence.values.words)
    board.collect(evidence)


def _sheet(case: Case[Terms]) -> Sheet:
    return answers.find(case, TITLE, case.values.words)


def _words(text: str) -> str:
    return " ".join(re.findall(r"\w+", plain(text).casefold()))


def _column(case: Case[Terms], index: int, want: Callable[[Entry, Entry], Wanted]) -> Outcome:
    sheet = case.shared(_sheet)

    def judge(word: str) -> Outcome:
        if not sheet.answers(word):
            return Outcome(0, "a line", "no such line", sheet.where)
        expected, is_right = want(*lookup.entries(case.before, word))

        def has_it(answer: Answer) -> bool:
            fields = answer.fields("|")
            return index < len(fields) <= _FIELDS and is_right(fields[index])

        return sheet.judge(word, expected, has_it)

    return pro_rata({word: judge(word) for word in case.values.words})


def _part_of_speech(defined: Entry, _: Entry) -> Wanted:
    def is_right(field: Answer) -> bool:
        # Dictionary prints "[with object]" beside a verb, and a person may copy that too.
        typed = _words(re.sub(r"[\[(](?:with|no|often|usually)\b[^\[\]()]*[\])]", "", field.plain))
        return _ABBREVIATIONS.get(typed, typed) == _words(defined.part_of_speech)

    return defined.part_of_speech, is_right


def _sense_count(defined: Entry, _: Entry) -> Wanted:
    return str(defined.senses), lambda field: field.is_number(defined.senses)


def _synonyms(_: Entry, related: Entry) -> Wanted:
    wanted = related.synonyms[:3]

    def is_right(field: Answer) -> bool:
        typed = [each for each in map(_words, re.split("[,;]", field.plain)) if each]
        return len(typed) == len(wanted) and all(
            each in {_words(synonym), _words(_ASIDE.sub("", synonym))}
            for each, synonym in zip(typed, wanted, strict=True)
        )

    return ", ".join(wanted), is_right


def _parts_of_speech(case: Case[Terms]) -> Outcome:
    sheet, column = case.shared(_sheet), _column(case, 0, _part_of_speech)
    return sticky.in_the_right_note(column, sheet.heading(), sticky.coloured(sheet, COLOUR))


task = Task(
    id="mac_utilities/style-terms",
    catalog_id="R04.06.01.03-T16",
    title="Tabulate senses and synonyms from Dictionary",
    difficulty=4,
    footing="documented",
    platforms=("macos",),
    labels=Labels(
        apps=("Dictionary", "Stickies"),
        interfaces=("desktop",),
        gui_need="G2",
        gui_need_ordinary="G3",
        primitives=("type", "click", "nav", "multi"),
        product="WP02",
        conditions=("multiapp",),
    ),
    needs=[*board.NEEDS, lookup.NEED],
    values=Terms,
    draw=_draw,
    instruction=_INSTRUCTION,
    setup=_setup,
    launch=[Launch("Dictionary", ("open", "-b", "com.apple.Dictionary"))],
    collect=_collect,
    undo=board.undo,
    criteria=[
        goal("parts-of-speech", 20, "each word's part of speech", _parts_of_speech),
        goal("sense-counts", 40, "its count of senses", lambda c: _column(c, 1, _sense_count)),
        goal("synonyms", 40, "its first three synonyms", lambda c: _column(c, 2, _synonyms)),
    ],
    rules=board.RULES,
    proofs="deskcheck_mac_utilities.proofs.style_terms:proofs",
)
