"""One module for each task, and what they all declare alike."""

from deskcheck import Labels
from deskcheck_kit import viewers
from deskcheck_kit.gnome_calculator import app as gnome
from deskcheck_kit.tasks import Template
from deskcheck_stickies import board, plugin, xpad

TEMPLATE = Template(
    plugin.family,
    footing="documented",
    labels=Labels(interfaces=("desktop",), gui_need="G2", gui_need_ordinary="G3"),
    needs=board.NEEDS,
    setup=board.seed,
    changes=board.CHANGES,
    collect=board.collect,
    undo=board.undo,
    rules=board.RULES,
)
"""For a task that starts with an empty board, and ends with notes on it."""

IN_XPAD = TEMPLATE.but(
    footing="live",
    platforms=("linux",),
    labels=Labels(apps=("Xpad",)),
    needs=xpad.NEEDS,
    changes=xpad.CHANGES,
    launch=[xpad.LAUNCH],
    rules=xpad.RULES,
)
"""For the twin of such a task on Linux, which starts with one blank note open."""

IN_XPAD_AND_CALCULATOR = IN_XPAD.but(
    labels=Labels(apps=(gnome.NAME, "Xpad")),
    needs=[gnome.NEED, viewers.TEXT_NEED, *xpad.NEEDS],
    collect=[gnome.collect, board.collect],
    rules=[*xpad.RULES, gnome.RULE],
)
"""For one that is worked out in GNOME Calculator, from a text that is open beside it."""
