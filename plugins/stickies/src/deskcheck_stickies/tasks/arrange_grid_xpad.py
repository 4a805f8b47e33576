"""Move, resize and recolour four notes in Xpad, where none can float or be translucent."""

from __future__ import annotations

from msgspec.structs import replace

from deskcheck import Case, Instance, Outcome
from deskcheck_stickies import board, xpad
from deskcheck_stickies.fixtures import Grid
from deskcheck_stickies.tasks import IN_XPAD, arrange_grid

_LEFTWARDS, _SHORTER = 200, 80


def fitted(grid: Grid) -> Grid:
    """Fit a grid that was drawn for 1440 by 900 to 1280 by 800, with room for title bars."""
    cells = tuple(replace(cell, left=cell.left - _LEFTWARDS) for cell in grid.cells)
    return replace(grid, cells=cells, height=grid.height - _SHORTER)


def _instruction(instance: Instance[Grid]) -> str:
    grid = fitted(instance.values)
    return (
        f"Xpad shows four notes, named here by their first lines. Make each {grid.width} pixels "
        f"wide and {grid.height} high, and give it this top-left corner (in pixels from the "
        f"top-left of the screen) and this colour:\n{arrange_grid.listing(grid)}\n"
        "Measure a note's coloured area, without its title bar and border. Sizes and places may "
        f"be {arrange_grid.TOLERANCE} pixels out. Leave every note open and its text as it is, "
        f"and add no note. {xpad.COLOURS_AND_PINK}"
    )


def _frames(case: Case[Grid]) -> Outcome:
    return arrange_grid.placement(case, fitted(case.values), top_of=lambda frame: frame.y)


_FRAMES, *_OTHERS = arrange_grid.task.criteria

task = IN_XPAD.twin(
    "arrange-grid-xpad",
    replace(arrange_grid.task, instruction=_instruction),
    criteria=[replace(_FRAMES, judge=_frames), *_OTHERS],
    weights={"frames": 60, "colours": 30, "flags": 0},
    parameters=(),
    setup=lambda stage: board.seed(stage, arrange_grid.scattered(stage.values)),
)
