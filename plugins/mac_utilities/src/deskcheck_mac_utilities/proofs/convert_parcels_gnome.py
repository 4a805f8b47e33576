"""Right and wrong ways to convert the parcels in GNOME Calculator."""

from __future__ import annotations

from functools import partial

from deskcheck.proofs import Player, in_turn, played, solution
from deskcheck_kit.gnome_calculator import proofs as saved
from deskcheck_kit.gnome_calculator import steps as calculator
from deskcheck_mac_utilities.proofs.convert_parcels import noted, of_the_note, wording, wrong_mode
from deskcheck_mac_utilities.tasks.convert_parcels import NOTE, TITLE, Parcels
from deskcheck_stickies.proofs import with_cheats, xpad

_note_result = partial(calculator.paste_result, xpad.focus_blank_note)


def _type_up(player: Player[Parcels]) -> None:
    """Convert the sides by equations, and read the weights beside the converter."""
    calculator.convert_masses(player, "Pounds", "Kilograms")
    for *sides, weight in player.values.imperial.values():
        calculator.calculate(player, *(f"{side} inches in cm" for side in sides), str(weight))
    calculator.close(player)
    xpad.focus_blank_note(player)
    player.type(wording(player.values))
    xpad.colour(player, NOTE.colour)


def _paste_each(player: Player[Parcels]) -> None:
    """Paste the results unrounded. Then set the converter the other way round, and swap it."""
    before = TITLE
    for name, (length, width, height, weight) in player.values.imperial.items():
        for label, side in ((f"{before}\n{name}: ", length), (" x ", width), (" x ", height)):
            _note_result(player, label, f"{side} inches in cm")
        _note_result(player, " cm, ", f"{weight} lb in kg")
        before = " kg"
    player.type(before)
    xpad.colour(player, "#87CEEB")
    calculator.convert_masses(player, "Kilograms", "Pounds")
    calculator.swap_units(player)
    calculator.close(player, "alt+F4")


def _look_at_another_mode(player: Player[Parcels]) -> None:
    """Back in Advanced mode, the converter is on angles again."""
    calculator.convert_masses(player, "Pounds", "Kilograms")
    calculator.switch_to(player, "programming")
    calculator.switch_to(player, "advanced")
    calculator.close(player)


def _accept_defaults(player: Player[Parcels]) -> None:
    calculator.close(player)
    xpad.focus_blank_note(player)
    xpad.accept_colour(player)


_closed = partial(
    saved.closed, button_mode="advanced", source_units="pound", target_units="kilograms"
)
_RIGHT = in_turn(noted(), _closed())
_ALL = ("values", "note", "convert-mode")

proofs = with_cheats(
    solution("as asked", _RIGHT),
    solution("not rounded", in_turn(noted("{name}: {0} x {1} x {2} cm, {3} kg"), _closed())),
    *of_the_note(_closed()),
    wrong_mode("left open", noted()),
    wrong_mode("from ounces", noted(), _closed(source_units="ounce")),
    wrong_mode("to tonnes", noted(), _closed(target_units="tonne")),
    wrong_mode("in Basic mode", noted(), _closed(button_mode="basic")),
    saved.forged(_RIGHT),
    live=[
        played("read and typed up", _type_up),
        played("each pasted, the units swapped, and a custom blue", _paste_each),
        played("the units lost by a change of mode", _look_at_another_mode, loses=_ALL, score=0),
        played("every default accepted", _accept_defaults, loses=_ALL, score=0),
    ],
)
