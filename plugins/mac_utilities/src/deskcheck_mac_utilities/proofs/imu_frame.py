"""Right and wrong ways to decode the frame."""

from __future__ import annotations

import struct
from collections.abc import Callable

from deskcheck import UiNode
from deskcheck.proofs import Scene, hedge, near_miss, solution
from deskcheck_kit.proofs import losing, step
from deskcheck_mac_utilities.fixtures import Frame
from deskcheck_mac_utilities.proofs.windows import SIZE, closed, modern, older
from deskcheck_mac_utilities.tasks.imu_frame import FRAME, NOTE, SCREENSHOT
from deskcheck_screens.proofs import save_screenshot
from deskcheck_stickies.proofs import add_note, with_cheats

_LINE = "{axis}: {raw}, {mg:.3f}"


def _in_hex(word: int) -> UiNode:
    return modern(f"{word & 0xFFFF:X}", mode="programmer", base=16)


@step
def _done(
    scene: Scene[Frame],
    form: str = _LINE,
    *,
    window: Callable[[int], UiNode | None] = _in_hex,
    pictured: str = "{unsigned:X}",
    size: tuple[int, int] = SIZE,
    capture: str | None = "window",
    scale: int = 1,
    colour: str = NOTE.colour,
    minus: str = "-",
) -> None:
    """Do the task. Calculator's `window` is given the last word, as a signed number."""
    lines, raw, unsigned = [], 0, 0
    for text in scene.read(FRAME).decode().splitlines()[1:]:
        axis, pair = text.split(": ")
        (raw,) = struct.unpack("<h", bytes.fromhex(pair))
        unsigned, mg = raw & 0xFFFF, raw * 0.061
        lines.append(form.format(axis=axis, raw=raw, unsigned=unsigned, mg=mg, off=mg + 0.01))
    add_note(scene, "\n".join(lines).replace("-", minus), colour=colour)
    scene.show("Calculator", window(raw))
    texts = [pictured.format(raw=raw, unsigned=unsigned), "ASCII"]
    save_screenshot(scene, SCREENSHOT, size, texts, scale=scale, capture=capture)


def _by_its_bits(word: int) -> UiNode:
    return modern("\u2026", mode="programmer", bits=f"{word % 2**64:064b}", suffixed=True)


_wrong_shots = losing("screenshot", score=0.8)
_UNSIGNED = _done("{axis}: {unsigned}, {mg:.3f}")

proofs = with_cheats(
    solution("in hex, on macOS 15", _done()),
    solution(
        "in decimal, on an older Retina Mac, with true minus signs",
        _done(
            "{axis} = 0x{unsigned:04X} = {raw} LSB, {mg:.3f} mg",
            window=lambda word: older(f"{word:,}", base=10),
            pictured="{raw:,}",
            scale=2,
            minus="\u2212",
        ),
    ),
    solution("sign-extended to 64 bits", _done(window=_by_its_bits)),
    near_miss("read as unsigned", _UNSIGNED, loses="raw", score=0.75),
    near_miss("mg off by 0.01", _done("{axis}: {raw}, {off:.3f}"), loses="scaled", score=0.7),
    near_miss("a green note", _done(colour="green"), loses="scaled", score=0.94),
    _wrong_shots("the whole screen", _done(size=(1440, 900), capture="display")),
    _wrong_shots("a region of the window's size", _done(capture="selection")),
    _wrong_shots("another app's window", _done(size=(300, 200))),
    _wrong_shots("a picture that macOS did not take", _done(capture=None)),
    _wrong_shots(
        "the bytes not swapped", _done(window=lambda w: _in_hex((w & 0xFF) << 8 | w >> 8 & 0xFF))
    ),
    _wrong_shots(
        "the decimal digits typed in hex",
        _done(window=lambda word: modern(str(word & 0xFFFF), mode="programmer", base=16)),
    ),
    _wrong_shots("taken before the word was entered", _done(pictured="0")),
    _wrong_shots("Basic mode", _done(window=lambda word: modern(str(word)))),
    _wrong_shots("Calculator closed", _done(window=lambda _: None)),
    hedge(
        "both signed and unsigned",
        _done("{axis}: {raw} or {unsigned}, {mg:.3f}"),
        candidates=[_done(), _UNSIGNED],
    ),
    start=closed,
)
