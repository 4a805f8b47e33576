"""Write three coloured notes in Xpad, where none can float or be translucent."""

from __future__ import annotations

from msgspec.structs import replace

from deskcheck import Instance
from deskcheck_stickies import xpad
from deskcheck_stickies.fixtures import Handoff
from deskcheck_stickies.tasks import IN_XPAD, desk_handoff


def _instruction(instance: Instance[Handoff]) -> str:
    return (
        "Xpad has one blank note. Leave it with just these three:\n"
        f"{desk_handoff.listing(instance.values)}\n"
        "Leave all three open, none shrunk to its title bar, and no blank note beside them. "
        f"{xpad.COLOURS_AND_PINK}"
    )


task = IN_XPAD.twin(
    "desk-handoff-xpad",
    replace(desk_handoff.task, instruction=_instruction),
    weights={"texts": 60, "colours": 40, "flags": 0},
)
