"""Sample six pairs of colours from a mock-up, and work out whether each has enough contrast."""

from __future__ import annotations

import re
from decimal import Decimal
from functools import partial

from deskcheck import Labels, Outcome, Stage, pro_rata
from deskcheck.sight import contrast
from deskcheck_kit.answers import Answer, Sheet
from deskcheck_mac_utilities import mac_apps
from deskcheck_mac_utilities.fixtures import Mockup, Pair, draw_mockup
from deskcheck_mac_utilities.sticky import TEMPLATE
from deskcheck_stickies import board
from deskcheck_stickies.answers import AnswerNote

MOCKUP = "~/input/mockup_v3.png"
NOTE = AnswerNote[Mockup](None, lambda mockup: mockup.pairs, "pink")

_AA = 4.5
_RATIO_TOLERANCE = "0.01"  # a ratio is often cut short, and not rounded
_VERDICTS = {
    True: ("pass", "passes", "passed", "pass AA", "AA pass"),
    False: ("fail", "fails", "failed", "fail AA", "AA fail"),
}
_HEX = re.compile(r"(?:#|\b0x|(?<![\w.]))([0-9a-f]{6})\b", re.IGNORECASE)
_NOT_THE_RATIO = re.compile(r"[<>\u2264\u2265]=? ?4[.,]50?| ?: ?1\b(?![.,][0-9])")

_INSTRUCTION = (
    f"{MOCKUP}, which is open in Preview, shows six captioned samples of text on a background. Set "
    'Digital Color Meter to "Display in sRGB" and to hexadecimal values, and sample each one\'s '
    "text and background. With Calculator, work out each pair's WCAG 2 contrast ratio. In a new "
    f'{NOTE.colour} Stickies note, write one line for each, as "<caption>: #<text> #<background> '
    '<ratio to two decimals> <PASS or FAIL>", where a pass is a ratio of at least 4.5. A sample '
    "may be one step out in each channel."
)


def _setup(stage: Stage[Mockup]) -> None:
    from deskcheck_mac_utilities.mockup import picture

    stage.write(MOCKUP, picture(stage.values.pairs))


def _sampled(index: int, pair: Pair, answer: Answer) -> bool:
    typed = _HEX.findall(answer.plain)
    return index < len(typed) <= len(pair) and all(
        abs(a - b) <= 1
        for a, b in zip(bytes.fromhex(typed[index]), bytes.fromhex(pair[index][1:]), strict=True)
    )


def _has_ratio(answer: Answer, pair: Pair) -> bool:
    """Accept the true ratio, and also the ratio of the line's own colours if they are right."""
    keys = [contrast(*pair)]
    if _sampled(0, pair, answer) and _sampled(1, pair, answer):
        keys.append(contrast(*_HEX.findall(answer.plain)))
    rest = Answer(_NOT_THE_RATIO.sub("|", _HEX.sub("|", answer.plain)), answer.mark)
    return any(rest.is_number(Decimal(f"{key:.4f}"), within=_RATIO_TOLERANCE) for key in keys)


def _has_verdict(passes: bool, answer: Answer) -> bool:
    rest = Answer(_HEX.sub("|", answer.plain))
    return rest.says(*_VERDICTS[passes]) and not rest.mentions(*_VERDICTS[not passes])


def _colours(sheet: Sheet, mockup: Mockup) -> Outcome:
    items = {
        f"{name} {role}": sheet.judge(name, pair[index], partial(_sampled, index, pair))
        for name, pair in mockup.pairs.items()
        for index, role in enumerate(("text", "background"))
    }
    return pro_rata(items)


def _ratios(sheet: Sheet, mockup: Mockup) -> Outcome:
    return sheet.judge_each(mockup.pairs, _has_ratio, lambda pair: f"{contrast(*pair):.2f}")


def _verdicts(sheet: Sheet, mockup: Mockup) -> Outcome:
    """Each opposite verdict cancels a right one, or passing every pair would earn half."""
    items, opposite = {}, []
    for name, pair in mockup.pairs.items():
        passes = contrast(*pair) >= _AA
        items[name] = sheet.judge(name, "PASS" if passes else "FAIL", partial(_has_verdict, passes))
        if any(_has_verdict(not passes, answer) for answer in sheet.answers(name)):
            opposite.append(f"{name} {'FAIL' if passes else 'PASS'}")
    return NOTE.docked(sheet, pro_rata(items, excess=opposite))


task = TEMPLATE.task(
    "contrast-audit",
    title="Audit a mock-up's contrast with Digital Color Meter",
    revision=2,
    oldest_revision=1,
    difficulty=5,
    labels=Labels(
        apps=("Digital Color Meter", "Calculator", "Preview", "Stickies"),
        primitives=("hover", "geom", "vis", "multi"),
        conditions=("multiapp", "long"),
    ),
    draw=draw_mockup,
    instruction=_INSTRUCTION,
    setup=[board.seed, _setup],
    launch=[mac_apps.PREVIEW.launch(MOCKUP), mac_apps.CALCULATOR.launch()],
    criteria=[
        NOTE.goal("colours", 35, "the twelve colours are sampled", _colours),
        NOTE.goal("ratios", 45, "the six ratios are right", _ratios),
        NOTE.goal("verdicts", 20, "each pair is marked PASS or FAIL rightly", _verdicts),
    ],
)
