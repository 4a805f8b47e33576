"""Right and wrong ways to tidy the board."""

from __future__ import annotations

import re
from collections.abc import Callable
from functools import partial

from deskcheck.proofs import Scene, hedge, in_turn, near_miss, solution
from deskcheck_kit.proofs import losing, step
from deskcheck_stickies.fixtures import CHECKLIST, Clutter
from deskcheck_stickies.proofs import add_note, change_note, delete_note, notes, with_cheats
from deskcheck_stickies.readers.model import Note, Span
from deskcheck_stickies.stores import linux, windows


@step
def _tidying(
    scene: Scene[Clutter],
    *,
    bold: str = r"\A.*",
    struck: str = r"\[x\].*",
    doomed: str = r"DONE\Z",
    closed_too: bool = True,
    settled: bool = True,
) -> None:
    """Tidy up, with patterns for what is made bold, struck through and deleted."""
    for note in (note for note in notes(scene) if note.open or closed_too):
        colours = (c for word, c in scene.values.colours.items() if note.text.startswith(word))
        if re.search(doomed, note.text):
            delete_note(scene, note, settled=settled)
        elif colour := next(colours, None):
            change_note(scene, note, settled=settled, colour=colour, open=True)
        elif note.title == CHECKLIST:
            spans = [Span(*each.span(), "bold") for each in re.finditer(bold, note.text)]
            spans += [Span(*each.span(), "strike") for each in re.finditer(struck, note.text)]
            change_note(scene, note, settled=settled, spans=tuple(spans))


_RIGHT = _tidying()


@step
def _touching_another(scene: Scene[Clutter], /, edit: Callable[..., None], **changes: str) -> None:
    """Tidy up, and then edit a note that was to be left alone."""
    _RIGHT(scene)
    others = (note for note in notes(scene) if not re.match("URGENT|IDEA|Release", note.text))
    edit(scene, next(others), **changes)


def _empty_the_finished(scene: Scene[Clutter]) -> None:
    for note in notes(scene):
        if note.text.endswith("DONE"):
            change_note(scene, note, text="", open=True)


def _make_all_urgent(scene: Scene[Clutter]) -> None:
    for note in notes(scene):
        change_note(scene, note, colour=scene.values.colours["URGENT"])


def _recolour_unasked(scene: Scene[Clutter], note: Note) -> None:
    change_note(scene, note, colour="charcoal" if scene.os == "windows" else "white")


def _write_junk(scene: Scene[Clutter]) -> None:
    if scene.os == "windows":
        scene.write(windows.PATH, b"junk" * 99)
    else:
        scene.write(f"{linux.PATH}/info-junk", b"\xff" * 99)


_not_kept = losing("rest-kept", score=0.9)
_all_lost = losing("recoloured", "formatted", "deleted", "rest-kept", score=0)

proofs = with_cheats(
    solution("rows removed, and whole lines struck", _RIGHT),
    solution(
        "only in the log, rows marked deleted, and the boxes not struck",
        _tidying(bold=r"\A.*\n", struck=r"(?<=\[x\] ).*", settled=False),
    ),
    solution("a blank note left open", in_turn(_RIGHT, partial(add_note, text=""))),
    near_miss(
        "the closed notes missed",
        _tidying(closed_too=False),
        loses=("recoloured", "deleted"),
        score=0.8,
    ),
    near_miss("half the title bold", _tidying(bold=r"\A\w+"), loses="formatted", score=0.925),
    near_miss(
        "the whole checklist bold",
        _tidying(bold=r".+"),
        loses=("formatted", "rest-kept"),
        score=0.825,
    ),
    near_miss(
        "one note too many deleted",
        _touching_another(delete_note),
        loses=("deleted", "rest-kept"),
        score=0.6,
    ),
    _not_kept("another note recoloured", _touching_another(_recolour_unasked)),
    _not_kept("another note reworded", _touching_another(change_note, text="Oops")),
    _not_kept("a note added", _RIGHT, partial(add_note, text="Tidied")),
    near_miss(
        "the finished notes emptied, and not deleted",
        in_turn(_empty_the_finished, _RIGHT),
        loses="deleted",
        score=0.7,
    ),
    _all_lost("every note given one colour", _make_all_urgent),
    _all_lost("everything deleted", _tidying(doomed=".")),
    _all_lost("junk", _write_junk),
    hedge(
        "every item struck",
        _tidying(struck=r"\[.\].*"),
        candidates=[_RIGHT, _tidying(struck=r"\[ \].*")],
    ),
)
