"""Right and wrong ways to arrange the grid."""

from __future__ import annotations

from collections.abc import Callable
from typing import Any

from deskcheck.proofs import Scene, near_miss, solution
from deskcheck_kit.proofs import losing, step
from deskcheck_stickies.fixtures import Grid
from deskcheck_stickies.proofs import add_note, change_note, delete_note, notes, with_cheats
from deskcheck_stickies.readers.model import Frame, Note, Span

_DISPLAY = 900


@step
def arranging(
    scene: Scene[Grid],
    first: Callable[[Note], dict[str, Any]] = lambda _: {},
    *,
    fit: Callable[[Grid], Grid] = lambda grid: grid,
    off: float = 0,
    from_top: bool = False,
    retyped: bool = False,
) -> None:
    """Arrange the notes, each `off` so many points, with more changes to the first."""
    grid, by_title = fit(scene.values), {note.title: note for note in notes(scene)}
    for cell in grid.cells:
        note = by_title[cell.title]
        y = cell.top if from_top else _DISPLAY - cell.top - grid.height
        changes: dict[str, Any] = {
            "frame": Frame(cell.left + off, y, grid.width - off, grid.height + off),
            "colour": cell.colour,
            "floating": cell.title == grid.floating,
            "translucent": cell.title == grid.translucent,
        }
        changes |= first(note) if cell == grid.cells[0] else {}
        if retyped:
            delete_note(scene, note, settled=False)
            add_note(scene, note.text, settled=False, **changes)
        else:
            change_note(scene, note, **changes)


_RIGHT = arranging()
_UNMOVED = arranging(lambda note: {"frame": note.frame})
_OLD_COLOUR = arranging(lambda note: {"colour": note.colour})


def _all_floating(scene: Scene[Grid]) -> None:
    _RIGHT(scene)
    for note in notes(scene):
        change_note(scene, note, floating=True)


_no_frames = losing("frames", score=0.5)
_not_kept = losing("texts-kept", score=0.9)

proofs = with_cheats(
    solution("to the point", _RIGHT),
    solution("twelve points out", arranging(off=12)),
    solution("each note made again, half a point out", arranging(off=-0.5, retyped=True)),
    _no_frames("thirteen points out", arranging(off=13)),
    _no_frames("measured from the bottom", arranging(from_top=True)),
    near_miss("one note not moved", _UNMOVED, loses="frames", score=0.875),
    near_miss("one note not recoloured", _OLD_COLOUR, loses="colours", score=0.9375),
    near_miss("every note floating", _all_floating, loses="flags", score=0.925),
    _not_kept("a stray key in a title", arranging(lambda note: {"text": f"t{note.text}"})),
    _not_kept(
        "a note struck through",
        arranging(lambda note: {"spans": (Span(0, len(note.text), "strike"),)}),
    ),
    _not_kept(
        "a blank note over the grid",
        _RIGHT,
        lambda scene: add_note(scene, "", frame=Frame(0, 0, 1440, 900)),
    ),
)
