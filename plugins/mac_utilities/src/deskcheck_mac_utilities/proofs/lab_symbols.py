"""Right and wrong ways to collect the symbols."""

from __future__ import annotations

import json
import plistlib
from collections.abc import Callable

from deskcheck.proofs import Act, Proof, Scene, hedge, in_turn, solution
from deskcheck_kit.proofs import losing, step
from deskcheck_mac_utilities.settings import FAVOURITES
from deskcheck_mac_utilities.tasks.lab_symbols import NOTE, TITLE, Symbols
from deskcheck_stickies.proofs import add_note, with_cheats

_KEY = "Favorites:com.apple.CharacterPicker.DefaultDataStorage"
_LOOKALIKES = dict(
    zip("\xb5\u2206\u2126\u212b\u212a\u2211", "\u03bc\u0394\u03a9\xc5K\u03a3", strict=True)
)
(_PLACE,) = FAVOURITES.places


def _lookalike(character: str) -> str:
    return _LOOKALIKES.get(character, "\u25a1")


@step
def noted(
    scene: Scene[Symbols], first: Callable[[str], str] = str, *, colour: str = NOTE.colour
) -> None:
    """Write the note, with what `first` makes of the first character in its place."""
    (name, character), *rest = scene.values.characters.items()
    lines = [f"{name}: {first(character)}", *(f"{name}: {each}" for name, each in rest)]
    add_note(scene, "\n".join([TITLE, *lines]), colour=colour)


def noted_in_reverse(scene: Scene[Symbols]) -> None:
    """Write the note from the last name to the first, loosely, and with style selectors."""
    characters = scene.values.characters
    lines = [f"{name.capitalize()} :\t{each}\ufe0e " for name, each in reversed(characters.items())]
    add_note(scene, "\n".join([TITLE, "", *lines]), colour=NOTE.colour, settled=False)


def of_the_note(*rest: Act[Symbols], each_character: float) -> list[Proof[Symbols]]:
    """Return the wrong notes, beside the `rest` of a task that pays so much for a character."""
    return [
        losing("characters", score=1 - each_character)("a look-alike", noted(_lookalike), *rest),
        losing("note", score=0.95)("a blue note", noted(colour="blue"), *rest),
        hedge(
            "a character beside its look-alike",
            in_turn(noted(lambda character: character + _lookalike(character)), *rest),
            candidates=[in_turn(note, *rest) for note in (noted(), noted(_lookalike))],
        ),
    ]


@step
def _favoured(scene: Scene[Symbols], which: slice = slice(4)) -> None:
    chosen = list(scene.values.characters.values())[which]
    stored = [f"com.apple.cpk:{json.dumps({'char': c}, ensure_ascii=False)}" for c in chosen]
    scene.reply(_PLACE.export, plistlib.dumps({_KEY: stored}))


def _favoured_on_disk(scene: Scene[Symbols]) -> None:
    stored = _PLACE.on(scene.machine) | {_KEY: list(scene.values.characters.values())[3::-1]}
    scene.write(_PLACE.file, plistlib.dumps(stored, fmt=plistlib.FMT_BINARY))


_one_favourite_off = losing("favourites", score=0.9375)
_RIGHT = in_turn(noted(), _favoured())

proofs = with_cheats(
    solution(
        "in reverse, with style selectors, and bare favourites on disk",
        in_turn(noted_in_reverse, _favoured_on_disk),
    ),
    solution("as asked", _RIGHT),
    *of_the_note(_favoured(), each_character=0.06),
    _one_favourite_off("three favourites", noted(), _favoured(slice(3))),
    _one_favourite_off("the wrong fourth favourite", noted(), _favoured(slice(1, 5))),
    hedge(
        "all ten made favourites",
        in_turn(noted(), _favoured(slice(None))),
        candidates=[_RIGHT, in_turn(noted(), _favoured(slice(6, None)))],
    ),
)
