"""Right and wrong results for the status word, in GNOME Calculator."""

from __future__ import annotations

from functools import partial

from deskcheck.proofs import Player, Scene, hedge, in_turn, near_miss, played, solution
from deskcheck_kit.gnome_calculator import proofs as saved
from deskcheck_kit.gnome_calculator import steps as calculator
from deskcheck_kit.proofs import losing, step
from deskcheck_stickies.proofs import add_note, with_cheats, xpad
from deskcheck_win_calculator.proofs.register_field import CLEARED, FIELD, figures
from deskcheck_win_calculator.tasks.register_field import TITLE, Register
from deskcheck_win_calculator.tasks.register_field_gnome import VARIABLE

_note_result = partial(calculator.paste_result, xpad.focus_blank_note)
_AS_ASKED = saved.closed(button_mode="programming", word_size=32)


def _text(register: Register, cleared: str = CLEARED, field: str = FIELD) -> str:
    return "\n".join([TITLE, cleared, field]).format(**figures(register))


@step
def _leaving(scene: Scene[Register], *lines: str, stored: str = "field") -> None:
    add_note(scene, _text(scene.values, *lines))
    saved.store(scene, {"mask": 0xFFF, VARIABLE: figures(scene.values)[stored]})


def _in_hex(player: Player[Register], *, sets_word_size: bool = True) -> None:
    """Type the results up. Calculator shows each in decimal too, beside its base."""
    word, shift, mask = player.values.word, player.values.shift, 0xFFF << player.values.shift
    calculator.switch_to(player, "programming")
    calculator.set_base(player, "hexadecimal")
    if sets_word_size:
        calculator.set_word_size(player, 32)
    calculator.calculate(
        player,
        f"{word:X}{calculator.AND}7FFFFFFF",
        f"{VARIABLE}=({word:X}{calculator.AND}{mask:X})>>{shift:X}",
    )
    calculator.close(player)
    xpad.focus_blank_note(player)
    player.type(_text(player.values))


def _in_decimal(player: Player[Register]) -> None:
    """Paste the results, of which those in hex come with a subscript."""
    word, shift = f"{player.values.word:X}{calculator.HEX}", player.values.shift
    calculator.switch_to(player, "programming")
    equations = {
        f"{TITLE}\nCleared: ": f"{word}-2^31",
        "\nField: ": f"({word}>>{shift}) mod 4096",
    }
    for label, equation in equations.items():
        _note_result(player, label, equation, "_ in hex")
        _note_result(player, " = ", equation)
    calculator.focus(player)
    calculator.store(player, VARIABLE, "programming")
    calculator.set_word_size(player, 32)
    calculator.close(player, "alt+F4")


def _accept_defaults(player: Player[Register]) -> None:
    calculator.switch_to(player, "programming")
    calculator.store(player, VARIABLE, "programming")
    calculator.close(player)


_RIGHT = in_turn(_leaving(), _AS_ASKED)
_UNCLEARED = in_turn(_leaving("Cleared: 0x{word:X} = {word}"), _AS_ASKED)
_not_displayed = losing("displayed", score=0.65)

proofs = with_cheats(
    solution("as asked", _RIGHT),
    solution(
        "with the bases as subscripts",
        in_turn(
            _leaving(f"Cleared: {{cleared:X}}{calculator.HEX} = {{cleared}}\u2081\u2080"), _AS_ASKED
        ),
    ),
    _not_displayed("left open", _leaving()),
    _not_displayed("left at 64 bits", _leaving(), saved.closed(button_mode="programming")),
    _not_displayed("in Basic mode", _leaving(), saved.closed(word_size=32)),
    _not_displayed("the word stored", _leaving(stored="word"), _AS_ASKED),
    near_miss("bit 31 not cleared", _UNCLEARED, loses=("cleared", "both-ways"), score=0.35),
    hedge(
        "two words",
        in_turn(_leaving(CLEARED + " or {word:X}"), _AS_ASKED),
        candidates=[_RIGHT, _UNCLEARED],
    ),
    saved.forged(_RIGHT),
    live=[
        played("masked and shifted in hex", _in_hex),
        played("in decimal, pasted, and stored from the menu", _in_decimal),
        played(
            "the word size left at 64",
            partial(_in_hex, sets_word_size=False),
            loses="displayed",
            score=0.65,
        ),
        played(
            "every default stored",
            _accept_defaults,
            loses=("displayed", "cleared", "both-ways"),
            score=0,
        ),
    ],
)
