"""One module for each task, and what they all declare alike."""

from deskcheck import Labels
from deskcheck_kit.tasks import Template
from deskcheck_stickies import board, plugin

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
