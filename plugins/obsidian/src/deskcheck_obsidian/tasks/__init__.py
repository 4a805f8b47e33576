"""One module for each task, and what they all declare alike."""

from deskcheck import Labels
from deskcheck_kit.tasks import Template
from deskcheck_obsidian import apps, plugin

TEMPLATE = Template(
    plugin.family,
    footing="real-files",
    platforms=("linux", "macos", "windows"),
    labels=Labels(
        apps=("Obsidian",),
        interfaces=("desktop",),
        gui_need="HY",
        gui_need_ordinary="CL",
        product="WP09",
    ),
    needs=apps.NEEDS,
)
