"""One module for each task, and what they all declare alike."""

from functools import partial

from deskcheck_kit.web.tasks import web_task
from deskcheck_onenote import access, lifecycle, plugin

onenote_task = partial(
    web_task,
    family="onenote",
    catalog=plugin.TASKS,
    platforms=("macos", "windows"),
    apps=("OneNote",),
    interfaces=("desktop",),
    gui_need="G2",
    gui_need_ordinary="CL",
    product="WP09",
    needs=access.NEEDS,
    collect=lifecycle.collect,
    undo=lifecycle.undo,
    rules=[access.NO_API],
)
