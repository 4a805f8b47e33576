"""The entry point: what this plugin offers."""

from collections.abc import Iterable

from deskcheck import Family, hookimpl
from deskcheck.needs import Need

API_VERSION = 1

family = Family(
    commands={
        "run": "deskcheck_runs.commands:run_command",
        "report": "deskcheck_runs.commands:report_command",
        "play": "deskcheck_runs.commands:play_command",
        "watch": "deskcheck_runs.commands:watch_command",
    }
)


@hookimpl
def advice() -> Iterable[Need]:
    """Say what it takes to show a desktop in a browser."""
    from deskcheck_runs.viewing.requirements import VIEWER

    return [VIEWER]
