"""Right and wrong commissioning sheets, from GNOME Calculator."""

from __future__ import annotations

from functools import partial
from typing import Any

from deskcheck.proofs import Player, Scene, hedge, played, solution
from deskcheck_kit.gnome_calculator import proofs as saved
from deskcheck_kit.gnome_calculator import steps as calculator
from deskcheck_kit.proofs import losing, step
from deskcheck_stickies.proofs import add_note, with_cheats, xpad
from deskcheck_win_calculator.arithmetic import Reading
from deskcheck_win_calculator.fixtures import Chiller
from deskcheck_win_calculator.proofs.chiller_sheet import sheet
from deskcheck_win_calculator.tasks.chiller_sheet import TITLE
from deskcheck_win_calculator.tasks.chiller_sheet_gnome import KJ_A_BTU, KPA_A_PSI, VARIABLE

_note_result = partial(calculator.paste_result, xpad.focus_blank_note)

# The equations that take an amount in each unit to SI. A conversion cannot be part of another.
_TO_SI = {
    "psi": (f"{{}}*{KPA_A_PSI}",),
    "\xb0F": ("({}) F in C", "_"),  # straight after a decimal, F would be a digit in hex
    "BTU/h": (f"{{}}*{KJ_A_BTU}/3600",),
    "US gal/min": ("{} gal in L", "_/60"),
    "ft": ("{} ft in m", "_"),
}


@step
def _leaving(scene: Scene[Chiller], /, *, stores: bool = True, **wording: Any) -> None:
    text, cooling, power = sheet(scene.values, **wording)
    add_note(scene, text)
    saved.store(scene, {"cooling": cooling, VARIABLE: cooling / power if stores else power})


def _equations(reading: Reading) -> list[str]:
    return [each.format(reading.amount) for each in _TO_SI[reading.unit]]


def _convert_each(player: Player[Chiller]) -> None:
    for reading in player.values.readings.values():
        calculator.calculate(player, *_equations(reading))
    _type_up(player, f"{VARIABLE}=")


def _type_up(player: Player[Chiller], assignment: str = "") -> None:
    """Divide the powers, and type the sheet."""
    text, cooling, power = sheet(player.values)
    calculator.calculate(player, f"{assignment}{cooling:f}/{power:f}")
    xpad.focus_blank_note(player)
    player.type(text)


def _paste_each(player: Player[Chiller]) -> None:
    """Have Calculator round each result, whose length the screen shows. Divide those powers."""
    before = TITLE
    for name, reading in player.values.readings.items():
        *first, last = _equations(reading)
        rounding = calculator.rounded(last, 2 - reading.si.adjusted())
        _note_result(player, f"{before}\n{name}: ", *first, rounding)
        before = f" {reading.si_unit}"
    _, cooling, power = sheet(player.values, rounded=True)
    _note_result(player, f"{before}\nCOP: ", f"{cooling:f}/{power:f}")
    calculator.focus(player)
    calculator.store(player, VARIABLE)


def _accept_defaults(player: Player[Chiller]) -> None:
    """Leave the converter on its first units, and note the readings as they are."""
    calculator.store(player, VARIABLE)
    lines = (f"{name}: {r.amount} {r.si_unit}" for name, r in player.values.readings.items())
    xpad.focus_blank_note(player)
    player.type("\n".join([TITLE, *lines, "COP: 0"]))


_RIGHT, _WRONG_COP = _leaving(), _leaving(cop_line="COP: {high:.2f}")
_no_cop = losing("cop", score=0.7)

proofs = with_cheats(
    solution("as asked", _RIGHT),
    solution(
        "with working, from rounded powers",
        _leaving(cop_line="COP = {a} / {b} = {cop:.2f}", rounded=True),
    ),
    losing("conversions", score=1 - 0.55 / 8)(
        "one value out", _leaving(head="{name}: {high:.3g} m")
    ),
    _no_cop("a wrong COP", _WRONG_COP),
    _no_cop("another number stored", _leaving(stores=False)),
    losing("layout", score=0.85)("not rounded", _leaving(line="{name}: {value:.4f} {unit}")),
    hedge(
        "two COPs",
        _leaving(cop_line="COP: {cop:.2f} or {high:.2f}"),
        candidates=[_RIGHT, _WRONG_COP],
    ),
    saved.forged(_RIGHT),
    live=[
        played("typed up from the history", _convert_each),
        played("each result pasted, and the COP stored from the menu", _paste_each),
        played("the COP not stored", _type_up, loses="cop", score=0.7),
        played(
            "every default kept", _accept_defaults, loses=("conversions", "cop", "layout"), score=0
        ),
    ],
)
