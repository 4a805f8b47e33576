"""Right and wrong ways to write the three notes in Xpad."""

from __future__ import annotations

from functools import partial

from deskcheck.proofs import Player, hedge, in_turn, near_miss, played, solution
from deskcheck_kit.proofs import losing
from deskcheck_stickies.fixtures import Handoff
from deskcheck_stickies.proofs import add_note, with_cheats, xpad
from deskcheck_stickies.proofs.desk_handoff import MISCOLOURED, RIGHT, in_two_colours, writing
from deskcheck_stickies.readers.model import Frame


def _write(player: Player[Handoff]) -> None:
    for number, jotting in enumerate(player.values.jottings):
        if number:
            xpad.new_note(player)
        player.type(jotting.text)
        xpad.colour(player, jotting.colour)


def _write_in_new_notes(player: Player[Handoff]) -> None:
    for jotting in reversed(player.values.jottings):
        xpad.menu(player, xpad.NEW)
        xpad.colour(player, jotting.colour, custom=True)
        player.type(f"{jotting.text}\n")
    xpad.focus_blank_note(player)
    xpad.close(player)


def _write_in_one_note(player: Player[Handoff]) -> None:
    player.type("\n".join(jotting.text for jotting in player.values.jottings))


def _accept_the_defaults(player: Player[Handoff]) -> None:
    xpad.accept_colour(player)
    player.type(player.values.jottings[0].text)


_BOTH = ("texts", "colours")
_CLOSED_BLANK = partial(add_note, text="", open=False)
_one_text_lost = losing("texts", score=0.8)

proofs = with_cheats(
    solution("typed as given", RIGHT),
    solution(
        "padded with spaces, and a blank note closed",
        in_turn(writing(" {} ".format), _CLOSED_BLANK),
    ),
    _one_text_lost("one closed", writing(open=False)),
    _one_text_lost("one shrunk to its title bar", writing(frame=Frame(40, 40, 300, 1))),
    _one_text_lost("a blank note", RIGHT, partial(add_note, text="")),
    near_miss("one in orange", MISCOLOURED, loses="colours", score=1 - 0.4 / 3),
    hedge("one note in two colours", in_two_colours, candidates=[RIGHT, MISCOLOURED]),
    live=[
        played("from the palette", _write),
        played("by colours' names, and the blank note closed", _write_in_new_notes),
        played("all in one note", _write_in_one_note, loses=_BOTH, score=0),
        played("one note, in the default colour", _accept_the_defaults, loses=_BOTH, score=0.2),
    ],
)
