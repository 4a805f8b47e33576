"""What the tasks that are answered in a sticky note share. The others do not load Stickies."""

from deskcheck import Labels
from deskcheck_kit import viewers
from deskcheck_kit.gnome_calculator import app as gnome
from deskcheck_mac_utilities import plugin
from deskcheck_stickies import board, gucharmap, tasks, xpad

TEMPLATE = tasks.TEMPLATE.but(plugin.family, platforms=("macos",), labels=Labels(product="WP12"))

COLOURS = (
    "A note's colour is its background, under Edit > Layout in the menu that a right click opens. "
    "Any shade will do."
)
"""For a twin's instruction. Each asks for a colour that Xpad's palette has."""

IN_GNOME = tasks.IN_XPAD.but(
    plugin.family,
    footing="live",
    labels=Labels(apps=(gnome.NAME, "Xpad")),
    needs=[gnome.NEED, viewers.TEXT_NEED, *xpad.NEEDS],
    collect=[gnome.collect, board.collect],
    rules=[*xpad.RULES, gnome.RULE],
)
"""For the twin on Linux of a task in Calculator."""

IN_GUCHARMAP = tasks.IN_XPAD.but(
    plugin.family,
    footing="live",
    labels=Labels(apps=(gucharmap.APP, "Xpad")),
    needs=[gucharmap.NEED, viewers.TEXT_NEED, *xpad.NEEDS],
)
"""For the twin on Linux of a task in Character Viewer."""
