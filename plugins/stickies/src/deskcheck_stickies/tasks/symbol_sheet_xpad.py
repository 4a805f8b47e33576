"""List currency signs, a shrug and key symbols in Xpad, from GNOME's Character Map."""

from __future__ import annotations

from deskcheck import Labels
from deskcheck_stickies import gucharmap, xpad
from deskcheck_stickies.tasks import IN_XPAD, symbol_sheet

_KATAKANA = xpad.font("Motoya L Cedar", "motoya-l-cedar/MTLc3m.ttf", "fonts-motoya-l-cedar")

task = IN_XPAD.twin(
    "symbol-sheet-xpad",
    symbol_sheet.task,
    reworded={
        "Make a Sticky Note": "In Xpad, write a note",
        "the Symbols tab of the emoji panel (Win+.) or ": "",
        "from the emoji panel": f"such as {symbol_sheet.SHRUG}",
        "font Segoe UI Symbol, Advanced view, Go to Unicode": "Search > Find",
    },
    title="List currency signs and key symbols in Xpad",
    labels=Labels(apps=("Xpad", "GNOME Character Map")),
    needs=[*xpad.NEEDS, gucharmap.NEED, _KATAKANA],
    launch=[gucharmap.LAUNCH, xpad.LAUNCH],
)
