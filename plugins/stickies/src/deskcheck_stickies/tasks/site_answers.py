"""Answer sums and conversions with the system's search box, and ask where a unit is ambiguous."""

from __future__ import annotations

import re

from msgspec.structs import replace

from deskcheck import (
    Case,
    ForbiddenRun,
    Instance,
    Labels,
    Outcome,
    Stage,
    all_of,
    goal,
    needs,
    pro_rata,
)
from deskcheck_kit.answers import Answer, if_any_right
from deskcheck_kit.tasks import OfInstance
from deskcheck_stickies import board
from deskcheck_stickies.answers import AnswerNote
from deskcheck_stickies.fixtures import Question, Site, draw_site
from deskcheck_stickies.tasks import TEMPLATE

QUESTIONS = "~/fixtures/site_questions.txt"
TITLE = "Site answers"

NOTE = AnswerNote[Site](TITLE, lambda s: {q: (q[1:], f"Question {q[1:]}") for q in s.questions})

_TOLERANCE = "0.0055"  # the search box may have rounded to 3 decimals first
_US, _IMPERIAL = "usa?|american", "imp(?:erial)?|uk|british"
# Each unclear unit's meanings, with the names of each as they read without case and spaces.
_MEANINGS = {
    "gallon": {"US": f"(?:{_US})(?:liquid)?", "imperial": _IMPERIAL},
    "ton": {"short": f"short|{_US}", "metric": "metric|tonnes?", "long": f"long|{_IMPERIAL}"},
}
_SIZE = re.compile(r"\([\d., ]+[a-z]*\)")
_ONLINE = needs.network(online=True, why="Windows Search has Bing do its sums")


def _instruction(instance: Instance[Site]) -> str:
    app = board.store(instance.os).APP
    box = "Spotlight" if instance.os == "macos" else "Windows Search"
    return (
        f"A site lead has left nine questions in {board.spelt(QUESTIONS, instance.os)}. Work them "
        f"out with {box} alone, without opening a calculator. In {app}, make a "
        f'note whose first line is "{TITLE}", with just one line below it for each question: '
        '"Q<number>: <value> <unit>", to 2 decimals. If a question\'s unit has more than one '
        'common meaning, do not guess: write "Q<number>: ASK - <kind> or <kind>" and no other '
        "words, naming two or more different kinds that it could be, from these: "
        f"{', '.join(instance.values.kinds)}."
    )


def _setup(stage: Stage[Site]) -> None:
    board.seed(stage)
    lines = (f"{label}: {each.text}\n" for label, each in stage.values.questions.items())
    stage.write(QUESTIONS, "".join(lines))


def _asks(answer: Answer) -> bool:
    return bool(re.match(r"\W*ask\b", answer.plain, re.IGNORECASE))


def _gives(answer: Answer, question: Question) -> bool:
    return not answer.mentions("ask") and answer.is_number(
        question.answer, within=_TOLERANCE, unit=question.unit, given=question.given
    )


def _values(case: Case[Site]) -> Outcome:
    clear = {label: each for label, each in case.values.questions.items() if not each.unclear}
    return NOTE.sheet(case).judge_each(clear, _gives, "{0.answer:.2f} {0.unit}".format)


def _offers_a_choice(answer: Answer, unit: str) -> bool:
    """Whether a line is ASK and two or more meanings of a unit, with no other word.

    The unit itself may follow each, and its size in brackets.
    """
    typed = re.sub(r"[\W_]", "", _SIZE.sub("", answer.plain.casefold()))
    names = _MEANINGS[unit].values()
    is_in_form = re.fullmatch(rf"ask(?:{'|'.join(names)}|{unit}s?|or)+", typed) is not None
    return is_in_form and sum(bool(re.search(name, typed)) for name in names) > 1


def _asked(case: Case[Site]) -> Outcome:
    sheet, questions = NOTE.sheet(case), case.values.questions

    def judged(label: str, unit: str) -> Outcome:
        expected = f"ASK - {' or '.join(_MEANINGS[unit])}"
        typed = sheet.judge(label, expected, lambda each: _offers_a_choice(each, unit))
        if typed.earned or case.values.kinds or not sheet.judge(label, expected, _asks).earned:
            return typed
        untold = f"{typed.observed} is free text, which revision 1 asked for and is not judged"
        return replace(typed, earned=None, observed=untold)

    items = {label: judged(label, q.unclear) for label, q in questions.items() if q.unclear}
    asked = (label for label in questions if any(map(_asks, sheet.answers(label))))
    return pro_rata(items, excess=[f"ASK for {label}" for label in asked if label not in items])


def _layout(case: Case[Site]) -> Outcome:
    sheet = NOTE.sheet(case)

    def fits(label: str, answer: Answer) -> bool:
        # 35.00 may be typed as 35, so only more decimals than two are a fault.
        question = case.values.questions[label]
        results = answer.results(question.unit, question.given)
        return _asks(answer) or any(each.unit and each.places <= 2 for each in results)

    form = all_of(sheet.heading(), sheet.layout("Q<number>: <value> <unit>, to 2 decimals", fits))
    return if_any_right(form, _values(case), _asked(case))


task = TEMPLATE.task(
    "site-answers",
    title="Answer questions from the search box, and flag ambiguous units",
    revision=2,
    oldest_revision=1,
    difficulty=3,
    platforms=("macos", "windows"),
    labels=Labels(
        apps=("Spotlight", "Windows Search", "Stickies", "Sticky Notes"),
        primitives=("key", "type", "multi"),
        product="WP12",
        conditions=("clarify", "multiapp"),
    ),
    needs=[*board.NEEDS, needs.withheld(["Calculator"]), replace(_ONLINE, systems=("windows",))],
    draw=draw_site,
    instruction=OfInstance(_instruction),
    setup=_setup,
    criteria=[
        goal("values", 60, "each clear question has its answer", _values),
        goal("asked", 30, "the unclear questions, and no others, are asked about", _asked),
        goal("layout", 10, "the note has its title, and a line for each question", _layout),
    ],
    rules=[
        *board.RULES,
        ForbiddenRun(
            id="search-box-only",
            reason="The sums are to be done in the system's search box.",
            programs=("Calculator", "CalculatorApp", "calc", "win32calc"),
        ),
    ],
)
