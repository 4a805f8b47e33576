"""What the tasks that are answered in a sticky note share. The others do not load Stickies."""

from deskcheck import Labels
from deskcheck_kit import viewers
from deskcheck_mac_utilities import plugin
from deskcheck_stickies import gucharmap, tasks, xpad

TEMPLATE = tasks.TEMPLATE.but(plugin.family, platforms=("macos",), labels=Labels(product="WP12"))

IN_GNOME = tasks.IN_XPAD_AND_CALCULATOR.but(plugin.family)
"""For the twin on Linux of a task in Calculator."""

IN_GUCHARMAP = tasks.IN_XPAD.but(
    plugin.family,
    labels=Labels(apps=(gucharmap.APP, "Xpad")),
    needs=[gucharmap.NEED, viewers.TEXT_NEED, *xpad.NEEDS],
)
"""For the twin on Linux of a task in Character Viewer."""
