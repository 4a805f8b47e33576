"""Recolour, format and delete among fourteen notes in Xpad, four of them closed."""

from __future__ import annotations

from msgspec.structs import replace

from deskcheck import Stage
from deskcheck_stickies import board, xpad
from deskcheck_stickies.fixtures import Clutter
from deskcheck_stickies.tasks import IN_XPAD, triage_board

_HEIGHT = 200  # which leaves room for the title bar of the note below


def _setup(stage: Stage[Clutter]) -> None:
    notes = stage.values.notes
    board.seed(
        stage, [replace(n, frame=n.frame and replace(n.frame, height=_HEIGHT)) for n in notes]
    )


task = IN_XPAD.twin(
    "triage-board-xpad",
    triage_board.task,
    reworded={
        "Sticky Notes": "Xpad",
        "its notes list": "its Notes menu",
        "nothing else.": f"nothing else. {xpad.COLOURS_AND_PINK}",
    },
    setup=_setup,
)
