"""Move, resize and recolour four Stickies notes, leaving their text alone."""

from __future__ import annotations

from collections.abc import Callable

from deskcheck import Case, Labels, Outcome, Parameter, Stage, UsageError, goal, guard, pro_rata
from deskcheck.text import quoted
from deskcheck_stickies import board, checks
from deskcheck_stickies.fixtures import GRID_NOTES, Cell, Grid, draw_grid
from deskcheck_stickies.readers.model import Frame, Note, wording
from deskcheck_stickies.stores import macos
from deskcheck_stickies.tasks import TEMPLATE

HEIGHT = "display_height"

TOLERANCE = 12
_LEAST_HEIGHT = 860
_FIRST_WIDTH, _FIRST_HEIGHT = 220, 160


def listing(grid: Grid) -> str:
    """List the cells for an instruction."""
    return "\n".join(f'- "{c.title}": ({c.left}, {c.top}), {c.colour}' for c in grid.cells)


def _instruction(grid: Grid) -> str:
    return (
        f"Stickies shows four notes, named here by their first lines. Make each {grid.width} "
        f"points wide and {grid.height} high, and give it this top-left corner (in points from "
        f"the top-left of the main display) and this colour:\n{listing(grid)}\n"
        f'Sizes and places may be {TOLERANCE} points out. Make only "{grid.floating}" float on '
        f'top, and only "{grid.translucent}" translucent. Leave every note\'s text as it is, '
        "and add no note."
    )


def scattered(grid: Grid, y_of: Callable[[float], float] = float) -> list[Note]:
    """Return the notes of the start. `y_of` gives a frame's `y` from how far down its top is."""
    colours = {cell.title: cell.old_colour for cell in grid.cells}
    notes = []
    for n, (title, body) in enumerate(GRID_NOTES.items()):
        frame = Frame(40 + 60 * n, y_of(100 + 170 * n), _FIRST_WIDTH, _FIRST_HEIGHT)
        notes.append(Note(text=f"{title}\n{body}", colour=colours[title], frame=frame))
    return notes


def _setup(stage: Stage[Grid]) -> None:
    stated = stage.parameters[HEIGHT]
    if not stage.machine.live and not stated.isdecimal():
        raise UsageError(f"{HEIGHT} is {stated!r}: give a whole number of points, such as 900")
    height = macos.display_height(stage.machine) if stage.machine.live else float(stated)
    if height < _LEAST_HEIGHT:
        raise UsageError(f"the grid does not fit a display {height:g} points high: use 1440 x 900")
    stage.remember(HEIGHT, height)
    board.seed(stage, scattered(stage.values, lambda top: height - top - _FIRST_HEIGHT))


def _notes(case: Case[Grid]) -> dict[str, Note | None]:
    return {old.title: new for old, new in case.shared(checks.successors).items()}


def placement(case: Case[Grid], grid: Grid, top_of: Callable[[Frame], float]) -> Outcome:
    """Judge each note's place and size. `top_of` says how far down the screen a frame starts."""
    notes, form = _notes(case), "({:g}, {:g}), {:g} x {:g}"

    def placed(cell: Cell) -> Outcome:
        wanted = (cell.left, cell.top, grid.width, grid.height)
        note = notes.get(cell.title)
        if note is None or not note.open or (frame := note.frame) is None:
            return checks.outcome(case, 0, form.format(*wanted), "no such window")
        found = (frame.x, top_of(frame), frame.width, frame.height)
        is_near = all(abs(a - b) <= TOLERANCE for a, b in zip(found, wanted, strict=True))
        return checks.outcome(case, is_near, form.format(*wanted), form.format(*found))

    return pro_rata({cell.title: placed(cell) for cell in grid.cells})


def _frames(case: Case[Grid]) -> Outcome:
    display = case.recall(HEIGHT, float)
    return placement(case, case.values, lambda frame: display - frame.y - frame.height)


def _colours(case: Case[Grid]) -> Outcome:
    notes, cells = _notes(case), case.values.cells
    return pro_rata({c.title: checks.colour(case, notes.get(c.title), c.colour) for c in cells})


def _flags(case: Case[Grid]) -> Outcome:
    everything = board.read(case.after, case.os).written
    chosen = {flag: _notes(case).get(getattr(case.values, flag)) for flag in checks.FLAGS}
    return pro_rata({flag: checks.only(case, chosen[flag], everything, flag) for flag in chosen})


def _texts_kept(case: Case[Grid]) -> Outcome:
    faults = []
    for old, new in case.shared(checks.successors).items():
        if new is None:
            faults.append(f"{quoted(old.title)} is gone")
        elif wording(new.legible) != wording(old.legible):
            faults.append(new.explain(f"{quoted(old.title)} reads {quoted(new.legible)}"))
    # Revision 2 forbids more notes: even a blank one could cover the grid.
    present = board.read(case.after, case.os).present if case.revision > 1 else []
    return checks.kept(case, "the same notes, with the same texts", faults, present)


task = TEMPLATE.task(
    "arrange-grid",
    title="Arrange four notes in a grid",
    revision=2,
    oldest_revision=1,
    difficulty=3,
    platforms=("macos",),
    labels=Labels(apps=("Stickies",), primitives=("drag", "geom", "click"), product="WP08"),
    parameters=[Parameter(HEIGHT, "for a folder, its main display's height in points", "900")],
    draw=draw_grid,
    instruction=_instruction,
    setup=_setup,
    launch=board.LAUNCH,
    criteria=[
        goal("frames", 50, "each note has its place and size", _frames),
        goal("colours", 25, "each note has its colour", _colours),
        goal("flags", 15, "one note floats and one is translucent", _flags),
        guard("texts-kept", 10, "every note says what it said, and none is added", _texts_kept),
    ],
)
