"""Right and wrong ways to decode the frame in GNOME Calculator."""

from __future__ import annotations

from collections.abc import Callable
from functools import partial

from deskcheck.proofs import Player, Scene, in_turn, played, solution
from deskcheck_kit.gnome_calculator import proofs as saved
from deskcheck_kit.gnome_calculator import steps as calculator
from deskcheck_kit.proofs import losing, step
from deskcheck_mac_utilities.fixtures import Frame
from deskcheck_mac_utilities.proofs.imu_frame import WITH_WORKING, noted, of_the_note, wording
from deskcheck_mac_utilities.tasks.imu_frame import NOTE
from deskcheck_mac_utilities.tasks.imu_frame_gnome import VARIABLE
from deskcheck_stickies.proofs import with_cheats, xpad

_note_result = partial(calculator.paste_result, xpad.focus_blank_note)


def _swapped(reading: int) -> str:
    return reading.to_bytes(2, "big", signed=True).hex().upper()


def _as_filed(reading: int) -> str:
    return reading.to_bytes(2, "little", signed=True).hex().upper()


@step
def _stored(
    scene: Scene[Frame], spelt: Callable[[int], str] = _swapped, mode: str = "programming"
) -> None:
    """Store the last reading, as it is `spelt` in hex, and close Calculator."""
    saved.store(scene, {VARIABLE: int(spelt(scene.values.readings["Z2"]), 16)})
    saved.closed(button_mode=mode)(scene)


def _type_up(player: Player[Frame]) -> None:
    """Take 65536 from each word whose top bit is set. The last stays stored with its sign."""
    calculator.switch_to(player, "programming")
    for reading in player.values.readings.values():
        signed = _swapped(reading) + calculator.HEX + ("-65536" if reading < 0 else "")
        calculator.calculate(player, f"{VARIABLE}={signed}", "_*0.061")
    calculator.close(player)
    xpad.focus_blank_note(player)
    player.type(wording(player.values.readings))
    xpad.colour(player, NOTE.colour)


def _paste_each(player: Player[Frame]) -> None:
    """Find a negative word's size with `twos` at 16 bits. Store the last in hex, from the menu."""
    calculator.switch_to(player, "programming")
    calculator.set_word_size(player, 16)
    for axis, reading in player.values.readings.items():
        word = _swapped(reading) + calculator.HEX
        _note_result(player, f"\n{axis}: ", f"-twos({word})" if reading < 0 else word)
        _note_result(player, ", ", "_*0.061")
    xpad.colour(player, NOTE.colour)
    calculator.focus(player)
    calculator.set_base(player, "hexadecimal")
    calculator.calculate(player, _swapped(player.values.readings["Z2"]))
    calculator.store(player, VARIABLE, "programming")
    calculator.close(player, "alt+F4")


def _forget_to_swap(player: Player[Frame]) -> None:
    calculator.switch_to(player, "programming")
    word = _as_filed(player.values.readings["Z2"]) + calculator.HEX
    _note_result(player, "Z2: ", f"{VARIABLE}={word}")
    _note_result(player, ", ", "_*0.061")
    calculator.close(player)


def _accept_defaults(player: Player[Frame]) -> None:
    calculator.switch_to(player, "programming")
    calculator.store(player, VARIABLE, "programming")
    calculator.close(player)


_not_stored = losing("stored", score=0.8)
_RIGHT = in_turn(noted(), _stored())
_ALL = ("raw", "scaled", "stored")

proofs = with_cheats(
    solution("as asked", _RIGHT),
    solution(
        "with working and true minus signs, and stored with its sign",
        in_turn(noted(WITH_WORKING, minus="\u2212"), _stored(hex)),
    ),
    *of_the_note(_stored()),
    _not_stored("nothing stored", noted(), saved.closed(button_mode="programming")),
    _not_stored("the bytes not swapped", noted(), _stored(_as_filed)),
    _not_stored("in Advanced mode", noted(), _stored(mode="advanced")),
    saved.forged(_RIGHT),
    live=[
        played("65536 taken from the negative words", _type_up),
        played("two's complement at 16 bits, each pasted", _paste_each),
        played("the bytes not swapped", _forget_to_swap, loses=_ALL, score=0),
        played("every default accepted", _accept_defaults, loses=_ALL, score=0),
    ],
)
