"""Sample six pairs of colours from a mock-up, and work out whether each has enough contrast."""

from __future__ import annotations

import re
from decimal import Decimal
from functools import partial

from msgspec import Struct

from deskcheck import Case, Dice, Labels, Launch, Outcome, Stage, Task, goal, pro_rata
from deskcheck.sight import contrast
from deskcheck_kit.answers import Answer, Sheet
from deskcheck_mac_utilities import calculator_app, sticky
from deskcheck_stickies import answers, board

MOCKUP = "~/input/mockup_v3.png"
COLOUR = "pink"

Pair = tuple[str, str]
"""The colour of some text, and of what is behind it."""

_PAIRS = {
    "Header": ("#F4F7FB", "#1F3A5F"),
    "Body": ("#4A4F57", "#FAF8F2"),
    "Button": ("#FDFDFD", "#3D9BE0"),
    "Link": ("#0B62C4", "#EEF2F6"),
    "Badge": ("#B8741A", "#FFF1D0"),
    "Footer": ("#7C8591", "#2B3038"),
}
_AA = 4.5
_RATIO_TOLERANCE = "0.01"  # a ratio is often cut short, and not rounded
# Far enough from 4.5 that a sample which is one step off cannot change the verdict.
_PASSING, _FAILING = (4.85, 13.0), (2.2, 4.15)
_VERDICTS = {
    True: ("pass", "passes", "passed", "pass AA", "AA pass"),
    False: ("fail", "fails", "failed", "fail AA", "AA fail"),
}
_HEX = re.compile(r"(?:#|\b0x|(?<![\w.]))([0-9a-f]{6})\b", re.IGNORECASE)
_NOT_THE_RATIO = re.compile(r"[<>\u2264\u2265]=? ?4[.,]50?| ?: ?1\b(?![.,][0-9])")


class Mockup(Struct, frozen=True):
    """Each caption with its pair of colours."""

    pairs: dict[str, Pair]


def _draw(dice: Dice) -> Mockup:
    def colour(low: int, high: int) -> str:
        return "#" + bytes(dice.integer(low, high) for _ in range(3)).hex().upper()

    def pair(least: float, most: float) -> Pair:
        while True:
            dark, light = colour(10, 170), colour(190, 250)
            if least < contrast(dark, light) < most:
                return dice.choice([(dark, light), (light, dark)])

    if not dice.seed:
        return Mockup(_PAIRS)
    bands = dice.shuffled([_PASSING, _FAILING] * 3)
    return Mockup({name: pair(*band) for name, band in zip(_PAIRS, bands, strict=True)})


_INSTRUCTION = (
    f"{MOCKUP}, which is open in Preview, shows six captioned samples of text on a background. Set "
    'Digital Color Meter to "Display in sRGB" and to hexadecimal values, and sample each one\'s '
    "text and background. With Calculator, work out each pair's WCAG 2 contrast ratio. In a new "
    f'{COLOUR} Stickies note, write one line for each, as "<caption>: #<text> #<background> <ratio '
    'to two decimals> <PASS or FAIL>", where a pass is a ratio of at least 4.5. A sample may be '
    "one step out in each channel."
)


def _setup(stage: Stage[Mockup]) -> None:
    from deskcheck_mac_utilities.mockup import draw_mockup

    board.seed(stage)
    stage.write(MOCKUP, draw_mockup(stage.values.pairs))


def _sheet(case: Case[Mockup]) -> Sheet:
    return answers.find(case, None, case.values.pairs)


def _sampled(index: int, pair: Pair, answer: Answer) -> bool:
    typed = _HEX.findall(answer.plain)
    return index < len(typed) <= len(pair) and all(
        abs(a - b) <= 1
        for a, b in zip(bytes.fromhex(typed[index]), bytes.fromhex(pair[index][1:]), strict=True)
    )


def _has_ratio(pair: Pair, answer: Answer) -> bool:
    """Accept the true ratio, and also the ratio of the line's own colours if they are right."""
    keys = [contrast(*pair)]
    if _sampled(0, pair, answer) and _sampled(1, pair, answer):
        keys.append(contrast(*_HEX.findall(answer.plain)))
    rest = Answer(_NOT_THE_RATIO.sub("|", _HEX.sub("|", answer.plain)), answer.mark)
    return any(rest.is_number(Decimal(f"{key:.4f}"), within=_RATIO_TOLERANCE) for key in keys)


def _has_verdict(passes: bool, answer: Answer) -> bool:
    rest = Answer(_HEX.sub("|", answer.plain))
    return rest.says(*_VERDICTS[passes]) and not rest.mentions(*_VERDICTS[not passes])


def _colours(case: Case[Mockup]) -> Outcome:
    sheet = case.shared(_sheet)
    items = {
        f"{name} {role}": sheet.judge(name, pair[index], partial(_sampled, index, pair))
        for name, pair in case.values.pairs.items()
        for index, role in enumerate(("text", "background"))
    }
    return pro_rata(items)


def _ratios(case: Case[Mockup]) -> Outcome:
    sheet = case.shared(_sheet)
    items = {
        name: sheet.judge(name, f"{contrast(*pair):.2f}", partial(_has_ratio, pair))
        for name, pair in case.values.pairs.items()
    }
    return pro_rata(items)


def _verdicts(case: Case[Mockup]) -> Outcome:
    """Each opposite verdict cancels a right one, or passing every pair would earn half."""
    sheet, items, opposite = case.shared(_sheet), {}, []
    for name, pair in case.values.pairs.items():
        passes = contrast(*pair) >= _AA
        items[name] = sheet.judge(name, "PASS" if passes else "FAIL", partial(_has_verdict, passes))
        if any(_has_verdict(not passes, answer) for answer in sheet.answers(name)):
            opposite.append(f"{name} {'FAIL' if passes else 'PASS'}")
    verdicts = pro_rata(items, excess=opposite)
    return sticky.in_the_right_note(verdicts, sticky.coloured(sheet, COLOUR))


task = Task(
    id="mac_utilities/contrast-audit",
    catalog_id="R04.06.01.03-T18",
    title="Audit a mock-up's contrast with Digital Color Meter",
    revision=2,
    oldest_revision=1,
    difficulty=5,
    footing="documented",
    platforms=("macos",),
    labels=Labels(
        apps=("Digital Color Meter", "Calculator", "Preview", "Stickies"),
        interfaces=("desktop",),
        gui_need="G2",
        gui_need_ordinary="G3",
        primitives=("hover", "geom", "vis", "multi"),
        product="WP12",
        conditions=("multiapp", "long"),
    ),
    needs=board.NEEDS,
    values=Mockup,
    draw=_draw,
    instruction=_INSTRUCTION,
    setup=_setup,
    launch=[Launch("Preview", ("open", "-b", "com.apple.Preview", MOCKUP)), calculator_app.LAUNCH],
    collect=board.collect,
    undo=board.undo,
    changes=board.CHANGES,
    criteria=[
        goal("colours", 35, "the twelve colours are sampled", _colours),
        goal("ratios", 45, "the six ratios are right", _ratios),
        goal("verdicts", 20, "each pair is marked PASS or FAIL rightly", _verdicts),
    ],
    rules=board.RULES,
    proofs="deskcheck_mac_utilities.proofs.contrast_audit:proofs",
)
