"""Right and wrong ways to tidy the board."""

from __future__ import annotations

import re

from deskcheck.proofs import Act, Proofs, Scene, hedge, in_turn, near_miss, solution
from deskcheck_stickies.board import Note, Span
from deskcheck_stickies.proofs import add_note, change_note, cheats, delete_note, notes
from deskcheck_stickies.stores import windows
from deskcheck_stickies.tasks.triage_board import CHECKLIST, Clutter

_ITEMS = r"\[x\].*"


def _tidying(
    *,
    bold: str = r"\A.*",
    struck: str = _ITEMS,
    doomed: str = r"DONE\Z",
    closed_too: bool = True,
    settled: bool = True,
) -> Act[Clutter]:
    """Tidy up, with patterns for what is made bold, struck through and deleted."""

    def act(scene: Scene[Clutter]) -> None:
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

    return act


_RIGHT = _tidying()


def _bystander(scene: Scene[Clutter]) -> Note:
    return next(note for note in notes(scene) if not re.match("URGENT|IDEA|Release", note.text))


def _also(change: Act[Clutter]) -> Act[Clutter]:
    return in_turn(_RIGHT, change)


def _empty_the_finished(scene: Scene[Clutter]) -> None:
    for note in notes(scene):
        if note.text.endswith("DONE"):
            change_note(scene, note, text="", open=True)


def _make_all_urgent(scene: Scene[Clutter]) -> None:
    for note in notes(scene):
        change_note(scene, note, colour=scene.values.colours["URGENT"])


_ALL = ("recoloured", "formatted", "deleted", "rest-kept")

proofs: Proofs[Clutter] = Proofs(
    [
        solution("rows removed, and whole lines struck", _RIGHT),
        solution(
            "only in the log, rows marked deleted, and the boxes not struck",
            _tidying(bold=r"\A.*\n", struck=r"(?<=\[x\] ).*", settled=False),
        ),
        solution("a blank note left open", _also(lambda scene: add_note(scene, ""))),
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
            _also(lambda scene: delete_note(scene, _bystander(scene))),
            loses=("deleted", "rest-kept"),
            score=0.6,
        ),
        near_miss(
            "another note recoloured",
            _also(lambda scene: change_note(scene, _bystander(scene), colour="charcoal")),
            loses="rest-kept",
            score=0.9,
        ),
        near_miss(
            "another note reworded",
            _also(lambda scene: change_note(scene, _bystander(scene), text="Oops")),
            loses="rest-kept",
            score=0.9,
        ),
        near_miss(
            "a note added",
            _also(lambda scene: add_note(scene, "Tidied")),
            loses="rest-kept",
            score=0.9,
        ),
        near_miss(
            "the finished notes emptied, and not deleted",
            in_turn(_empty_the_finished, _RIGHT),
            loses="deleted",
            score=0.7,
        ),
        near_miss("every note given one colour", _make_all_urgent, loses=_ALL, score=0),
        near_miss("everything deleted", _tidying(doomed="."), loses=_ALL, score=0),
        near_miss(
            "junk", lambda scene: scene.write(windows.PATH, b"junk" * 99), loses=_ALL, score=0
        ),
        hedge(
            "every item struck",
            _tidying(struck=r"\[.\].*"),
            candidates=[_RIGHT, _tidying(struck=r"\[ \].*")],
        ),
        *cheats(_RIGHT),
    ]
)
