"""Right and wrong ways to decode the frame."""

from __future__ import annotations

import struct
from collections.abc import Callable, Mapping

from deskcheck import UiNode
from deskcheck.proofs import Act, Proof, Scene, hedge, in_turn, solution
from deskcheck_kit.proofs import losing, step
from deskcheck_mac_utilities.fixtures import Frame
from deskcheck_mac_utilities.proofs.windows import SIZE, closed, modern, older
from deskcheck_mac_utilities.tasks.imu_frame import FRAME, NOTE, SCREENSHOT
from deskcheck_screens.proofs import save_screenshot
from deskcheck_stickies.proofs import add_note, with_cheats

_LINE = "{axis}: {raw}, {mg:.3f}"
WITH_WORKING = "{axis} = 0x{unsigned:04X} = {raw} LSB, {mg:.3f} mg"


def _in_hex(word: int) -> UiNode:
    return modern(f"{word & 0xFFFF:X}", mode="programmer", base=16)


def _readings(scene: Scene[Frame]) -> dict[str, int]:
    lines = (text.split(": ") for text in scene.read(FRAME).decode().splitlines()[1:])
    return {axis: struct.unpack("<h", bytes.fromhex(pair))[0] for axis, pair in lines}


def wording(readings: Mapping[str, int], form: str = _LINE) -> str:
    """Word a line for each axis."""
    return "\n".join(
        form.format(
            axis=axis, raw=raw, unsigned=raw & 0xFFFF, mg=raw * 0.061, off=raw * 0.061 + 0.01
        )
        for axis, raw in readings.items()
    )


@step
def noted(
    scene: Scene[Frame], form: str = _LINE, *, colour: str = NOTE.colour, minus: str = "-"
) -> None:
    """Write the note."""
    add_note(scene, wording(_readings(scene), form).replace("-", minus), colour=colour)


def of_the_note(last_step: Act[Frame]) -> list[Proof[Frame]]:
    """Return the wrong notes, beside a last step that is done as it should be."""
    unsigned = noted("{axis}: {unsigned}, {mg:.3f}")
    return [
        losing("raw", score=0.75)("read as unsigned", unsigned, last_step),
        losing("scaled", score=0.7)("mg off by 0.01", noted("{axis}: {raw}, {off:.3f}"), last_step),
        losing("scaled", score=0.94)("a green note", noted(colour="green"), last_step),
        hedge(
            "both signed and unsigned",
            in_turn(noted("{axis}: {raw} or {unsigned}, {mg:.3f}"), last_step),
            candidates=[in_turn(note, last_step) for note in (noted(), unsigned)],
        ),
    ]


@step
def _shot(
    scene: Scene[Frame],
    *,
    window: Callable[[int], UiNode | None] = _in_hex,
    pictured: str = "{unsigned:X}",
    size: tuple[int, int] = SIZE,
    capture: str | None = "window",
    scale: int = 1,
) -> None:
    """Take the screenshot. Calculator's `window` is given the last word, as a signed number."""
    *_, raw = _readings(scene).values()
    scene.show("Calculator", window(raw))
    texts = [pictured.format(raw=raw, unsigned=raw & 0xFFFF), "ASCII"]
    save_screenshot(scene, SCREENSHOT, size, texts, scale=scale, capture=capture)


def _by_its_bits(word: int) -> UiNode:
    return modern("\u2026", mode="programmer", bits=f"{word % 2**64:064b}", suffixed=True)


def _wrong(name: str, shot: Act[Frame]) -> Proof[Frame]:
    return losing("screenshot", score=0.8)(name, noted(), shot)


proofs = with_cheats(
    solution("in hex, on macOS 15", in_turn(noted(), _shot())),
    solution(
        "in decimal, on an older Retina Mac, with true minus signs",
        in_turn(
            noted(WITH_WORKING, minus="\u2212"),
            _shot(window=lambda word: older(f"{word:,}", base=10), pictured="{raw:,}", scale=2),
        ),
    ),
    solution("sign-extended to 64 bits", in_turn(noted(), _shot(window=_by_its_bits))),
    *of_the_note(_shot()),
    _wrong("the whole screen", _shot(size=(1440, 900), capture="display")),
    _wrong("a region of the window's size", _shot(capture="selection")),
    _wrong("another app's window", _shot(size=(300, 200))),
    _wrong("a picture that macOS did not take", _shot(capture=None)),
    _wrong(
        "the bytes not swapped", _shot(window=lambda w: _in_hex((w & 0xFF) << 8 | w >> 8 & 0xFF))
    ),
    _wrong(
        "the decimal digits typed in hex",
        _shot(window=lambda word: modern(str(word & 0xFFFF), mode="programmer", base=16)),
    ),
    _wrong("taken before the word was entered", _shot(pictured="0")),
    _wrong("Basic mode", _shot(window=lambda word: modern(str(word)))),
    _wrong("Calculator closed", _shot(window=lambda _: None)),
    start=closed,
)
