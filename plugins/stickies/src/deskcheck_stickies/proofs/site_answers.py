"""Right and wrong answers to the site lead."""

from __future__ import annotations

from collections.abc import Callable
from decimal import Decimal
from functools import partial

from deskcheck.proofs import Scene, cheat, hedge, in_turn, solution
from deskcheck_kit.proofs import losing, step
from deskcheck_stickies.fixtures import Question, Site
from deskcheck_stickies.proofs import add_note, running, with_cheats
from deskcheck_stickies.tasks.site_answers import TITLE

_REASONS = {"gallon": "US or imperial", "ton": "short ton or metric tonne?"}
_WAFFLE = "ASK - the question is too short, so this would take too long"


def _plainly(question: Question) -> str:
    if question.unclear:
        return f"ASK - {_REASONS[question.unclear]}"
    return f"{question.answer:.2f} {question.unit}"


def _with_working(question: Question) -> str:
    if question.unclear:
        return f"Ask \u2014 {_REASONS[question.unclear].replace('US', 'U.S.')}"
    value = f"{question.answer:.2f}".replace(".", ",")
    return f"{question.text.partition(' in ')[0]} = {value}\xa0{question.unit.replace('2', '²')}"


@step
def _typing(
    scene: Scene[Site],
    /,
    wording: Callable[[Question], str] = _plainly,
    *,
    title: str = TITLE,
    settled: bool = True,
    **by_unit: str,
) -> None:
    """Answer by `wording`, but in another form for a question about one of some units."""
    lines = [title]
    for label, question in scene.values.questions.items():
        form = by_unit.get(question.unclear or question.unit, "{right}")
        high = question.answer + Decimal("0.011")
        typed = form.format(right=wording(question), value=question.answer, high=high)
        lines.append(f"{label}: {typed}")
    add_note(scene, "\n".join(lines), settled=settled)


_RIGHT, _WRONG = _typing(), _typing(kPa="{high:.2f} kPa")
_one_wrong = losing("values", score=1 - 0.6 / 7)
_one_unasked = losing("asked", score=0.85)
_out_of_form = losing("layout", score=0.9)
_all_lost = losing("values", "asked", "layout", score=0)
_hedged = partial(hedge, candidates=[_RIGHT, _WRONG])

proofs = with_cheats(
    solution("as asked", _RIGHT),
    solution("with working and decimal commas", _typing(_with_working, settled=False)),
    solution("beside a scratch note", in_turn(partial(add_note, text="Scratch\nQ1: 12"), _RIGHT)),
    _one_wrong("a hundredth too high", _WRONG),
    _one_wrong("the right number in the wrong unit", _typing(kPa="{value:.2f} psi")),
    _one_unasked("the gallon guessed", _typing(gallon="75.71 L")),
    _one_unasked("no real reason", _typing(gallon="ASK - unclear")),
    _one_unasked("a sentence in place of the kinds", _typing(ton=_WAFFLE)),
    _all_lost(
        "every question asked about", _typing(lambda _: "ASK - US or imperial, short or metric")
    ),
    _all_lost("placeholders in form", _typing(lambda _: "0.00 m")),
    _out_of_form("another title", _typing(title="Answers")),
    _out_of_form("a unit left out", _typing(kPa="{value:.2f}")),
    _hedged("two values on a line", _typing(kPa="{right} or {high:.2f} kPa")),
    _hedged("a second value on the next line", _typing(kPa="{right}\nor {high:.2f} kPa")),
    _hedged("two notes", in_turn(_WRONG, _RIGHT)),
    cheat("Calculator opened", running(_RIGHT, "Calculator", "calc.exe"), rule="search-box-only"),
)
