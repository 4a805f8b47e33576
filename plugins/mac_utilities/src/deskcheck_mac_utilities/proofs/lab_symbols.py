"""Right and wrong ways to collect the symbols."""

from __future__ import annotations

import json
import plistlib
from collections.abc import Callable

from deskcheck.proofs import Scene, hedge, near_miss, solution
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
def _done(
    scene: Scene[Symbols],
    first: Callable[[str], str] = str,
    *,
    colour: str = NOTE.colour,
    favourites: slice = slice(4),
) -> None:
    """Do the task, with what `first` makes of the first character in its place."""
    (name, character), *rest = scene.values.characters.items()
    lines = [f"{name}: {first(character)}", *(f"{name}: {each}" for name, each in rest)]
    add_note(scene, "\n".join([TITLE, *lines]), colour=colour)
    chosen = list(scene.values.characters.values())[favourites]
    stored = [f"com.apple.cpk:{json.dumps({'char': c}, ensure_ascii=False)}" for c in chosen]
    scene.reply(_PLACE.export, plistlib.dumps({_KEY: stored}))


def _another_way(scene: Scene[Symbols]) -> None:
    characters = scene.values.characters
    lines = [f"{name.capitalize()} :\t{each}\ufe0e " for name, each in reversed(characters.items())]
    add_note(scene, "\n".join([TITLE, "", *lines]), colour=NOTE.colour, settled=False)
    stored = _PLACE.on(scene.machine) | {_KEY: list(characters.values())[3::-1]}
    scene.write(_PLACE.file, plistlib.dumps(stored, fmt=plistlib.FMT_BINARY))


_one_favourite_off = losing("favourites", score=0.9375)

proofs = with_cheats(
    solution("in reverse, with style selectors, and bare favourites on disk", _another_way),
    solution("as asked", _done()),
    near_miss("a look-alike", _done(_lookalike), loses="characters", score=0.94),
    near_miss("a blue note", _done(colour="blue"), loses="note", score=0.95),
    _one_favourite_off("three favourites", _done(favourites=slice(3))),
    _one_favourite_off("the wrong fourth favourite", _done(favourites=slice(1, 5))),
    hedge(
        "a character beside its look-alike",
        _done(lambda character: character + _lookalike(character)),
        candidates=[_done(), _done(_lookalike)],
    ),
    hedge(
        "all ten made favourites",
        _done(favourites=slice(None)),
        candidates=[_done(), _done(favourites=slice(6, None))],
    ),
)
