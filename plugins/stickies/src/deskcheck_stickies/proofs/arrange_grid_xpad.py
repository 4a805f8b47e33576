"""Right and wrong ways to arrange the grid in Xpad."""

from __future__ import annotations

from functools import partial

from deskcheck.proofs import Player, played, solution
from deskcheck_kit.proofs import losing
from deskcheck_stickies.fixtures import Cell, Grid
from deskcheck_stickies.proofs import add_note, with_cheats, xpad
from deskcheck_stickies.proofs.arrange_grid import arranging
from deskcheck_stickies.readers.model import Frame
from deskcheck_stickies.tasks.arrange_grid import scattered
from deskcheck_stickies.tasks.arrange_grid_xpad import fitted

_arranging = partial(arranging, fit=fitted, from_top=True)
_RIGHT = _arranging()


def _take_up(player: Player[Grid], cell: Cell) -> Frame:
    """Go to a cell's note where it starts, and return its frame."""
    frames = {note.title: note.frame for note in scattered(player.values)}
    return xpad.focus(player, frames[cell.title])


def _arrange(player: Player[Grid], *, count: int = 4, lower: int = 0) -> None:
    grid = fitted(player.values)
    for cell in grid.cells[:count]:
        old = _take_up(player, cell)
        xpad.move(player, (cell.left, cell.top + lower))
        xpad.resize(player, old, grid.width, grid.height)
        xpad.colour(player, cell.colour)


def _arrange_by_the_paper(player: Player[Grid]) -> None:
    grid = fitted(player.values)
    for cell in reversed(grid.cells):
        old = _take_up(player, cell)
        xpad.colour(player, cell.colour, custom=True)
        xpad.move(player, (cell.left, cell.top), by_paper=True)
        xpad.resize(player, old, grid.width, grid.height)


def _accept_the_defaults(player: Player[Grid]) -> None:
    _take_up(player, player.values.cells[0])
    xpad.accept_colour(player)


_ALL = ("frames", "colours")
_not_kept = losing("texts-kept", score=0.9)

proofs = with_cheats(
    solution("to the pixel", _RIGHT),
    solution("each note made again, twelve pixels out", _arranging(off=12, retyped=True)),
    losing("frames", score=0.4)("thirteen pixels out", _arranging(off=13)),
    losing("frames", score=0.85)("one closed", _arranging(lambda _: {"open": False})),
    losing("colours", score=0.925)("one in orange", _arranging(lambda _: {"colour": "#FFA348"})),
    _not_kept("a stray key in a title", _arranging(lambda note: {"text": f"t{note.text}"})),
    _not_kept("a blank note added", _RIGHT, partial(add_note, text="")),
    live=[
        played("by the title bars", _arrange),
        played("coloured by name first, and moved with Ctrl", _arrange_by_the_paper),
        played(
            "one note, measured with its title bar",
            partial(_arrange, count=1, lower=xpad.TITLE_BAR),
            loses=_ALL,
            score=0.15,
        ),
        played("every default accepted", _accept_the_defaults, loses=_ALL, score=0),
    ],
)
