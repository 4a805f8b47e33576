"""One module for each task, and what they all declare alike."""

from functools import partial

from deskcheck_kit.web.tasks import web_task
from deskcheck_notion import access, lifecycle, plugin

notion_task = partial(
    web_task,
    family="notion",
    catalog=plugin.TASKS,
    platforms=("web", "macos", "windows"),
    apps=("Notion",),
    interfaces=("browser", "desktop"),
    gui_need="G3",
    gui_need_ordinary="G2",
    product="WP08",
    needs=access.NEEDS,
    parameters=[access.PARENT],
    collect=lifecycle.collect,
    undo=lifecycle.undo,
    rules=[access.NO_API],
)
