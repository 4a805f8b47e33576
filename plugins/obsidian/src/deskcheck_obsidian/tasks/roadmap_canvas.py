"""Lay out epics on a canvas by their status, with arrows for their dependencies."""

from __future__ import annotations

from deskcheck import Case, Labels, Outcome, goal, needs, veto
from deskcheck.text import quoted
from deskcheck_obsidian import routes
from deskcheck_obsidian.apps import NEEDS
from deskcheck_obsidian.checks import credit, edits
from deskcheck_obsidian.checks.board import Board, Column
from deskcheck_obsidian.fixtures.projects import STATUSES, draw_roadmap
from deskcheck_obsidian.readers.canvas import read_canvas
from deskcheck_obsidian.readers.vault import title
from deskcheck_obsidian.workspace import Fixture, Workspace

SPACE = Workspace("~/input/vault_roadmap", ("deps.csv",), (routes.PLUGINS,))
_NAME = "Roadmap.canvas"
CANVAS = SPACE.where(_NAME)

_TOLERANCE = 10

_INSTRUCTION = f"""\
In the Obsidian vault {SPACE.vault}, create the canvas Roadmap.canvas at the top level.
1. Add each of the 12 notes in the folder Epics once, as a file card, and no other file.
2. Arrange the cards in three columns by each note's `status` property: Todo, Doing and Done, from \
left to right. Head each column with its status, as a text card above it or as the label of a \
group around it.
3. In each column, line the cards up by their left edges or their centres, and leave equal gaps \
between them, both to within {_TOLERANCE} pixels. Cards must not overlap.
4. For each of the 9 rows of ~/input/deps.csv, draw a one-way arrow from the prerequisite's card \
to the dependent's card. Draw no other lines between those cards.
Do not edit, move or delete any note. Work in Obsidian's canvas editor, without a shell, another \
editor, the developer console or community plugins."""


def _statuses(case: Case[Fixture]) -> dict[str, str]:
    notes = SPACE.vaults(case).before.notes
    epics = (path for path in notes if path.startswith("Epics/"))
    return {path: str(notes[path].properties.get("status")).capitalize() for path in epics}


def _board(case: Case[Fixture]) -> Board:
    stored = SPACE.vaults(case).after.names.find(_NAME) or _NAME
    return Board(case.after.read(SPACE.where(stored), read_canvas), [*_statuses(case)], STATUSES)


def _cards(case: Case[Fixture]) -> Outcome:
    board, epics = case.shared(_board), {}
    for path in _statuses(case):
        count, why = len(board.cards[path]), board.unseen.get(path)
        observed = f"its card is {why}" if why else f"{count} on the canvas"
        epics[path] = Outcome(count == 1 and not why, "one file card", observed, CANVAS)
    stray = Outcome(0, "no card", "a card for what is not an epic's file", CANVAS)
    return credit.share(epics, {quoted(path): stray for path in board.cards if path not in epics})


def _columns(case: Case[Fixture]) -> Outcome:
    board, items = case.shared(_board), {}
    placed = {card.id: status for status, each in board.columns.items() for card in each.cards}
    for path, status in _statuses(case).items():
        found = placed.get(board.cards[path][0].id) if board.cards[path] else None
        observed = f"in the place of the {found} column" if found else "in none of the columns"
        items[title(path)] = Outcome(found == status, f"in the {status} column", observed, CANVAS)
    for status in STATUSES:
        column = board.columns.get(status, Column())
        observed = " and ".join(column.headers or column.unseen[:1]) or "none"
        items[f"header {status}"] = Outcome(column.headers == [status], status, observed, CANVAS)
    return credit.share(items)


def _spacing(case: Case[Fixture]) -> Outcome:
    board, statuses = case.shared(_board), list(_statuses(case).values())
    expected = f"cards in line and equal gaps, to within {_TOLERANCE} pixels"

    def judge(column: Column, due: int) -> Outcome:
        # One card in another column is for the previous criterion to mark down.
        if len(column.cards) < max(2, due - 1):
            return Outcome(0, expected, "too few of its cards stand in a column", CANVAS)
        if any(map(board.is_overlapped, column.cards)):
            return Outcome(0, expected, "a card overlaps another", CANVAS)
        gaps = column.gaps
        is_even = max(column.stagger, max(gaps) - min(gaps)) <= _TOLERANCE
        observed = f"{column.stagger:g} out of line, gaps of {', '.join(f'{g:g}' for g in gaps)}"
        return Outcome(is_even, expected, observed, CANVAS)

    columns = {status: board.columns.get(status, Column()) for status in STATUSES}
    return credit.share({name: judge(each, statuses.count(name)) for name, each in columns.items()})


def _arrows(case: Case[Fixture]) -> Outcome:
    drawn, items = case.shared(_board).lines(), {}
    for row in SPACE.rows(case, "prerequisite", "dependent"):
        tail, head = map(title, row)
        SPACE.vaults(case).require_at_start(f"Epics/{name}.md" for name in (tail, head))
        wanted, found = f"from {tail} to {head}", drawn.pop(frozenset((tail, head)), [])
        observed = " and ".join(sorted(found)[:3]) or "no line"
        items[f"{tail} \u2192 {head}"] = Outcome(found == [wanted], "that arrow", observed, CANVAS)
    others = {" and ".join(sorted(ends)): Outcome(0, "no line", "a line", CANVAS) for ends in drawn}
    return credit.share(items, others)


def _notes_kept(case: Case[Fixture]) -> Outcome:
    vaults = SPACE.vaults(case)
    return vaults.undamaged(vaults.edited(edits.any_edit))


task = SPACE.template.task(
    "roadmap-canvas",
    title="Lay out epics on a canvas, with their dependencies",
    difficulty=3,
    labels=Labels(gui_need="G2", primitives=("drag", "geom", "click")),
    needs=[*NEEDS, needs.withheld(("shells", "text editors", "Obsidian's developer console"))],
    draw=draw_roadmap,
    instruction=_INSTRUCTION,
    criteria=[
        goal("cards", 25, "each epic has one file card", _cards),
        goal("columns", 35, "each card is in its status's column, under a header", _columns),
        goal("spacing", 15, "each column is in line and evenly spaced", _spacing),
        goal("arrows", 25, "each dependency has its arrow", _arrows),
        veto("notes-kept", "the notes are as they were", _notes_kept),
    ],
    rules=routes.in_the_canvas_editor(SPACE),
)
