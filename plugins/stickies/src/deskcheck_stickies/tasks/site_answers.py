"""Answer sums and conversions with the system's search box, and ask where a unit is ambiguous."""

from __future__ import annotations

import re
from decimal import Decimal

from msgspec import Struct
from msgspec.structs import replace

from deskcheck import (
    Case,
    Dice,
    ForbiddenRun,
    Instance,
    Labels,
    Outcome,
    Stage,
    Task,
    all_of,
    goal,
    needs,
    pro_rata,
)
from deskcheck_kit.answers import Answer, Sheet, if_any_right
from deskcheck_stickies import answers, board

QUESTIONS = "~/fixtures/site_questions.txt"
TITLE = "Site answers"

_TOLERANCE = "0.0055"  # the search box may have rounded to 3 decimals first
_FOOT, _MILE, _POUND = Decimal("0.3048"), Decimal("1.609344"), Decimal("0.45359237")
_PSI = Decimal("6.894757293168")
_KINDS = ("imperial", "long", "metric", "short", "US")
_US, _IMPERIAL = "usa?|american", "imp(?:erial)?|uk|british"
# Each unclear unit's meanings, with the names of each as they read without case and spaces.
_MEANINGS = {
    "gallon": {"US": f"(?:{_US})(?:liquid)?", "imperial": _IMPERIAL},
    "ton": {"short": f"short|{_US}", "metric": "metric|tonnes?", "long": f"long|{_IMPERIAL}"},
}
_SIZE = re.compile(r"\([\d., ]+[a-z]*\)")


class Question(Struct, frozen=True):
    """One question: with its answer and the numbers in it, or with the unit that is unclear."""

    text: str
    unit: str
    answer: Decimal = Decimal(0)
    given: tuple[Decimal, ...] = ()
    unclear: str | None = None


class Site(Struct, frozen=True):
    """The questions by their labels, and the kinds of unit to name. Revision 1 listed none."""

    questions: dict[str, Question]
    kinds: tuple[str, ...] = ()


def _draw(dice: Dice) -> Site:
    psi, feet = dice.vary(45, range(20, 120)), dice.vary(38, range(12, 95))
    pounds, miles = dice.vary(165, range(60, 480)), dice.vary(14, range(3, 60))
    heat, area = dice.vary(95, range(41, 110)), dice.vary(240, range(110, 900))
    side = Decimal(dice.vary(36, range(21, 99))) / 10

    def converting(amount: int, old: str, new: str, answer: Decimal, unit: str = "") -> Question:
        return Question(f"{amount} {old} in {new}", unit or new, answer, (Decimal(amount),))

    questions = [
        converting(psi, "psi", "kPa", psi * _PSI),
        Question(f"sqrt(2)*{side} m", "m", Decimal(2).sqrt() * side, (Decimal(2), side)),
        Question(f"{dice.vary(20, range(5, 90))} gallons in L", "L", unclear="gallon"),
        converting(feet, "ft", "m", feet * _FOOT),
        converting(heat, "\xb0F", "\xb0C", (heat - 32) / Decimal("1.8")),
        Question(f"{dice.vary(2, range(3, 20))} tons in kg", "kg", unclear="ton"),
        converting(pounds, "lb", "kg", pounds * _POUND),
        converting(area, "square feet", "square meters", area * _FOOT**2, "m2"),
        converting(miles, "miles", "km", miles * _MILE),
    ]
    ordered = dice.vary(questions, [dice.shuffled(questions)])
    return Site({f"Q{n}": question for n, question in enumerate(ordered, start=1)}, _KINDS)


def _instruction(instance: Instance[Site]) -> str:
    box = "Spotlight" if instance.os == "macos" else "Windows Search"
    return (
        f"A site lead has left nine questions in {board.spelt(QUESTIONS, instance.os)}. Work them "
        f"out with {box} alone, without opening a calculator. In {board.app(instance.os)}, make a "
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


def _sheet(case: Case[Site]) -> Sheet:
    labels = {label: (label[1:], f"Question {label[1:]}") for label in case.values.questions}
    return answers.find(case, TITLE, labels)


def _asks(answer: Answer) -> bool:
    return bool(re.match(r"\W*ask\b", answer.plain, re.IGNORECASE))


def _values(case: Case[Site]) -> Outcome:
    def judged(label: str, question: Question) -> Outcome:
        def is_right(answer: Answer) -> bool:
            return not answer.mentions("ask") and answer.is_number(
                question.answer, within=_TOLERANCE, unit=question.unit, given=question.given
            )

        return case.shared(_sheet).judge(label, f"{question.answer:.2f} {question.unit}", is_right)

    questions = case.values.questions.items()
    return pro_rata({label: judged(label, each) for label, each in questions if not each.unclear})


def _offers_a_choice(answer: Answer, unit: str) -> bool:
    """Whether a line is ASK and two or more meanings of a unit, with no other word.

    The unit itself may follow each, and its size in brackets.
    """
    typed = re.sub(r"[\W_]", "", _SIZE.sub("", answer.plain.casefold()))
    names = _MEANINGS[unit].values()
    is_in_form = re.fullmatch(rf"ask(?:{'|'.join(names)}|{unit}s?|or)+", typed) is not None
    return is_in_form and sum(bool(re.search(name, typed)) for name in names) > 1


def _asked(case: Case[Site]) -> Outcome:
    sheet, questions = case.shared(_sheet), case.values.questions

    def judged(label: str, unit: str) -> Outcome:
        expected = f"ASK - {' or '.join(_MEANINGS[unit])}"
        typed = sheet.judge(label, expected, lambda each: _offers_a_choice(each, unit))
        if typed.earned or case.values.kinds or not sheet.judge(label, expected, _asks).earned:
            return typed
        untold = f"{typed.observed} is free text, which revision 1 asked for and is not judged"
        return replace(typed, earned=None, observed=untold)

    items = {label: judged(label, q.unclear) for label, q in questions.items() if q.unclear}
    needless = [
        f"ASK for {label}"
        for label in questions
        if label not in items and any(map(_asks, sheet.answers(label)))
    ]
    return pro_rata(items, excess=needless)


def _layout(case: Case[Site]) -> Outcome:
    sheet = case.shared(_sheet)

    def fits(label: str, answer: Answer) -> bool:
        # 35.00 may be typed as 35, so only more decimals than two are a fault.
        question = case.values.questions[label]
        results = answer.results(question.unit, question.given)
        return _asks(answer) or any(each.unit and each.places <= 2 for each in results)

    form = all_of(sheet.heading(), sheet.layout("Q<number>: <value> <unit>, to 2 decimals", fits))
    return if_any_right(form, _values(case), _asked(case))


task = Task(
    id="stickies/site-answers",
    catalog_id="R04.06.01.03-T12",
    title="Answer questions from the search box, and flag ambiguous units",
    revision=2,
    oldest_revision=1,
    difficulty=3,
    footing="documented",
    platforms=("macos", "windows"),
    labels=Labels(
        apps=("Spotlight", "Windows Search", "Stickies", "Sticky Notes"),
        interfaces=("desktop",),
        gui_need="G2",
        gui_need_ordinary="G3",
        primitives=("key", "type", "multi"),
        product="WP12",
        conditions=("clarify", "multiapp"),
    ),
    needs=[
        *board.NEEDS,
        needs.withheld(["Calculator"]),
        replace(
            needs.network(online=True, why="Windows Search has Bing do its sums"),
            systems=("windows",),
        ),
    ],
    values=Site,
    draw=_draw,
    instruction=_instruction,
    setup=_setup,
    collect=board.collect,
    undo=board.undo,
    changes=board.CHANGES,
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
    proofs="deskcheck_stickies.proofs.site_answers:proofs",
)
