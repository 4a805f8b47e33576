"""One module for each task, and what they all declare alike."""

from deskcheck import Labels
from deskcheck_kit.tasks import Template
from deskcheck_onenote import access, lifecycle, plugin

TEMPLATE = Template(
    plugin.family,
    footing="documented",
    platforms=("macos", "windows"),
    labels=Labels(
        apps=("OneNote",),
        interfaces=("desktop",),
        gui_need="G2",
        gui_need_ordinary="CL",
        product="WP09",
    ),
    needs=access.NEEDS,
    changes=(),
    collect=lifecycle.collect,
    undo=lifecycle.undo,
    rules=[access.NO_API],
)
