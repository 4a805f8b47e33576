"""What the tasks that are answered in a Stickies note share. The others do not load Stickies."""

from deskcheck import Labels
from deskcheck_mac_utilities import plugin
from deskcheck_stickies import tasks

TEMPLATE = tasks.TEMPLATE.but(plugin.family, platforms=("macos",), labels=Labels(product="WP12"))
