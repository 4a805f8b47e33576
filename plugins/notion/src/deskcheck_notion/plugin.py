"""The entry point: what this plugin offers."""

from __future__ import annotations

from deskcheck import Family, View, ViewedFile, lazy_tasks
from deskcheck.reading import parse_json

API_VERSION = 1

_TASKS = {
    "task-views": "R04.06.01.01-T03",
    "project-rollup": "R04.06.01.01-T07",
    "meetings-database": "R04.06.01.01-T10",
    "department-wiki": "R04.06.01.01-T14",
    "merge-leads": "R04.06.01.01-T20",
}


def _is_tape(file: ViewedFile) -> bool:
    from deskcheck_kit.web.tape import is_tape

    return is_tape(file.head, "Notion")


def _workspace(file: ViewedFile) -> object:
    from deskcheck_notion.readers.workspace import read_tape

    return read_tape(file.data)


family = Family(
    lazy_tasks("notion", "deskcheck_notion.tasks", _TASKS),
    views=[
        View(
            name="notion", accepts=_is_tape, read=_workspace, raw=lambda file: parse_json(file.data)
        )
    ],
    commands={"notion": "deskcheck_notion.commands:notion"},
)
