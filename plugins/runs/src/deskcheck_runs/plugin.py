"""The entry point: what this plugin offers."""

from collections.abc import Callable
from typing import Any

from deskcheck import Demonstration, Family, Task, hookimpl

API_VERSION = 1

family = Family(
    commands={
        "run": "deskcheck_runs.commands:run_command",
        "report": "deskcheck_runs.commands:report_command",
    }
)


@hookimpl
def demonstrate(task: Task[Any], agree: Callable[[str], bool]) -> list[Demonstration]:
    """Play the demo on a private desktop."""
    from deskcheck_runs import demo

    return demo.demonstrate(task, agree)
