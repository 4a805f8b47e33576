"""One module for each task, and what they all declare alike."""

from deskcheck import Labels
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
    platforms=("linux",),
    labels=Labels(apps=("Xpad",)),
    needs=xpad.NEEDS,
    changes=xpad.CHANGES,
    launch=[xpad.LAUNCH],
    rules=xpad.RULES,
)
"""For the twin of such a task on Linux, which starts with one blank note open."""
