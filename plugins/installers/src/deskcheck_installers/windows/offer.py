"""What this part adds to the plugin. Every command imports it, so it stays light."""

from deskcheck import LazyTask, View

TASKS: list[LazyTask] = []
VIEWS: list[View] = []
