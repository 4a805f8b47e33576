"""One module for each task, and what they all declare alike."""

from deskcheck import Labels
from deskcheck_kit.tasks import Template
from deskcheck_notion import access, lifecycle, plugin

TEMPLATE = Template(
    plugin.family,
    footing="documented",
    platforms=("web", "macos", "windows"),
    labels=Labels(
        apps=("Notion",),
        interfaces=("browser", "desktop"),
        gui_need="G3",
        gui_need_ordinary="G2",
        product="WP08",
    ),
    needs=access.NEEDS,
    parameters=[access.PARENT],
    changes=(),
    collect=lifecycle.collect,
    undo=lifecycle.undo,
    rules=[access.NO_API],
)
