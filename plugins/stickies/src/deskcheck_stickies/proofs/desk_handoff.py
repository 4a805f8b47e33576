"""Right and wrong ways to write the three notes."""

from __future__ import annotations

from collections.abc import Callable
from functools import partial
from typing import Any

from deskcheck.proofs import Scene, hedge, in_turn, near_miss, solution
from deskcheck_kit.proofs import losing, step, write
from deskcheck_stickies.fixtures import Handoff
from deskcheck_stickies.proofs import add_note, delete_note, notes, with_cheats
from deskcheck_stickies.readers.model import Frame
from deskcheck_stickies.stores import macos


@step
def writing(
    scene: Scene[Handoff],
    /,
    typed: Callable[[str], str] = str,
    *,
    settled: bool = True,
    **first: Any,
) -> None:
    """Write the notes as `typed` has them, with other fields for the first that is not raised."""
    handoff, changes = scene.values, first
    for jotting in handoff.jottings:
        raised = jotting == handoff.raised
        fields: dict[str, Any] = {"text": typed(jotting.text), "colour": jotting.colour}
        fields |= {"floating": raised, "translucent": raised}
        if not raised:
            fields, changes = fields | changes, {}
        add_note(scene, settled=settled, **fields)


_CUSTOM = "#FFA348"
RIGHT, MISCOLOURED = writing(), writing(colour=_CUSTOM)
_JUNK = in_turn(RIGHT, write(macos.STATE, b"bplist00 junk"))


def _autocorrected(text: str) -> str:
    return text.replace(" - ", " \u2013 ").replace("badge", "Badge").replace(" ", "\xa0", 1) + "\n"


def _with_leftovers(scene: Scene[Handoff]) -> None:
    add_note(scene, "A first try", floating=True)
    delete_note(scene, notes(scene)[0], settled=False)
    scene.write(f"{macos.PATH}/never-saved.rtfd", b"rtfd")
    writing(settled=False)(scene)


def in_two_colours(scene: Scene[Handoff]) -> None:
    """Write the notes, and one of them again in a colour that has no name."""
    RIGHT(scene)
    jotting = next(each for each in scene.values.jottings if each != scene.values.raised)
    add_note(scene, jotting.text, colour=_CUSTOM)


_one_text_lost = losing("texts", score=0.45 + 0.55 * 2 / 3)

proofs = with_cheats(
    solution("typed as given", RIGHT),
    solution("autocorrected, in a binary state file", writing(_autocorrected, settled=False)),
    solution("a deleted note and an unsaved one left behind", _with_leftovers),
    _one_text_lost("a digit too many", writing(lambda text: text + "0" * text.startswith("Call"))),
    _one_text_lost("a fourth note", RIGHT, partial(add_note, text="Done!")),
    _one_text_lost("a blank note", RIGHT, partial(add_note, text=" ")),
    solution("one small, and half off the screen", writing(frame=Frame(-90, 0, 180, 50))),
    _one_text_lost("one collapsed", writing(frame=Frame(40, 600, 300, 12))),
    near_miss("a custom colour", MISCOLOURED, loses="colours", score=1 - 0.25 / 3),
    near_miss("a second note floating", writing(floating=True), loses="flags", score=0.8),
    near_miss("junk for a state file", _JUNK, loses=("texts", "colours", "flags"), score=0),
    hedge("one note in two colours", in_two_colours, candidates=[RIGHT, MISCOLOURED]),
)
