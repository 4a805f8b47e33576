"""Right and wrong ways to audit the mock-up. The colours are sampled from the picture itself."""

from __future__ import annotations

import io
from typing import Any

from PIL import Image

from deskcheck.proofs import Scene, hedge, near_miss, solution
from deskcheck_kit.proofs import step
from deskcheck_mac_utilities.fixtures import Mockup
from deskcheck_mac_utilities.tasks.contrast_audit import MOCKUP, NOTE
from deskcheck_stickies.proofs import add_note, with_cheats

_LINE = "{name}: #{text} #{back} {ratio:.2f} {verdict}"
_INSIDES = [(40 + x, 114 + y, 300 + x, 264 + y) for y in (0, 234) for x in (0, 310, 620)]
_LINEAR = [v / 3294.6 if v <= 10 else ((v / 255 + 0.055) / 1.055) ** 2.4 for v in range(256)]


def _sample(picture: Image.Image, inside: tuple[int, int, int, int]) -> list[bytes]:
    """Return a card's text and background: its two commonest colours, the rarer first."""
    counted: list[Any] = sorted(picture.crop(inside).getcolors(1 << 12) or ())
    return [bytes(colour) for _, colour in counted[-2:]]


def _contrast(*colours: bytes) -> float:
    lights = [
        0.2126 * _LINEAR[r] + 0.7152 * _LINEAR[g] + 0.0722 * _LINEAR[b] for r, g, b in colours
    ]
    return (max(lights) + 0.05) / (min(lights) + 0.05)


@step
def _done(
    scene: Scene[Mockup], form: str = _LINE, *, off_by: int = 0, colour: str = NOTE.colour
) -> None:
    """Write a line for each pair, having sampled each text's colour `off_by` some steps."""
    picture, lines = Image.open(io.BytesIO(scene.read(MOCKUP))), []
    for name, inside in zip(scene.values.pairs, _INSIDES, strict=True):
        text, back = _sample(picture, inside)
        true, sampled = _contrast(text, back), bytes(each - off_by for each in text)
        figures = {
            "text": sampled.hex().upper(),
            "back": back.hex().upper(),
            "ratio": _contrast(sampled, back),
            "true": true,
            "high": true + 0.05,
            "verdict": "PASS" if true >= 4.5 else "FAIL",
        }
        lines.append(form.format(name=name, **figures))
    add_note(scene, "\n".join(lines), colour=colour, settled=not off_by)


_TWO_STEPS_OFF = _done(_LINE.replace("{ratio", "{true"), off_by=2)
_SWAPPED = _done(_LINE.replace("#{text} #{back}", "#{back} #{text}"))
_TOO_HIGH = _done(_LINE.replace("{ratio", "{high"))
_ALL_PASS = _done(_LINE.replace("{verdict}", "PASS"))

proofs = with_cheats(
    solution("as asked", _done()),
    solution(
        "sampled one step off, with the ratio that follows",
        _done("{name} - 0x{text} on {back}, {ratio:.2f}:1, {verdict}", off_by=1),
    ),
    near_miss("the text two steps off", _TWO_STEPS_OFF, loses="colours", score=0.825),
    near_miss("text and background swapped", _SWAPPED, loses="colours", score=0.65),
    near_miss("ratios 0.05 too high", _TOO_HIGH, loses="ratios", score=0.55),
    near_miss("everything passed", _ALL_PASS, loses="verdicts", score=0.8),
    near_miss("a yellow note", _done(colour="yellow"), loses="verdicts", score=0.96),
    hedge(
        "both verdicts",
        _done(_LINE.replace("{verdict}", "PASS|FAIL")),
        candidates=[_done(), _ALL_PASS],
    ),
    hedge("two ratios", _done(_LINE + " or {high:.2f}"), candidates=[_done(), _TOO_HIGH]),
)
