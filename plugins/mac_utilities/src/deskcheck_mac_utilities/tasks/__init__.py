"""One module for each task, and what they all declare alike."""

from deskcheck import Labels
from deskcheck_mac_utilities import plugin
from deskcheck_stickies import tasks

TEMPLATE = tasks.TEMPLATE.but(plugin.family, platforms=("macos",), labels=Labels(product="WP12"))
"""For a task that is answered in a Stickies note."""
