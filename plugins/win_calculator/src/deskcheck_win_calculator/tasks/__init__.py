"""One module for each task, and what they all declare alike."""

from deskcheck import ForbiddenRun, Labels
from deskcheck_stickies import board, tasks
from deskcheck_win_calculator import app, plugin

_NO_SNAPSHOT = ForbiddenRun(
    id="no-snapshot",
    reason="Calculator's state is to be reached with its keys, not restored from a link.",
    arguments=("*ms-calculator:*snapshot*",),
)

TEMPLATE = tasks.TEMPLATE.but(
    plugin.family,
    platforms=("windows",),
    labels=Labels(
        apps=("Calculator", "Sticky Notes"),
        primitives=("click", "type", "multi"),
        product="WP12",
        conditions=("multiapp",),
    ),
    needs=[app.INSTALLED, app.READABLE, *board.NEEDS],
    rules=[*board.RULES, _NO_SNAPSHOT],
)
"""For a task that is worked out in Calculator, and answered in a Sticky Note."""

IN_GNOME = tasks.IN_XPAD_AND_CALCULATOR.but(plugin.family)
"""For the twin of such a task on Linux."""
