"""The entry point: what this plugin offers."""

from deskcheck import Family

API_VERSION = 1

family = Family(
    commands={
        "run": "deskcheck_runs.commands:run_command",
        "report": "deskcheck_runs.commands:report_command",
    }
)
