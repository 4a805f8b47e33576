"""The entry point: what this plugin offers."""

from __future__ import annotations

from deskcheck import Family, lazy_tasks
from deskcheck_kit.web.plugin import tape_view

API_VERSION = 1

_TASKS = {
    "task-views": "R04.06.01.01-T03",
    "project-rollup": "R04.06.01.01-T07",
    "meetings-database": "R04.06.01.01-T10",
    "department-wiki": "R04.06.01.01-T14",
    "merge-leads": "R04.06.01.01-T20",
}

family = Family(
    lazy_tasks("notion", "deskcheck_notion.tasks", _TASKS),
    views=[tape_view("Notion", "deskcheck_notion.readers.workspace:READER")],
    commands={"notion": "deskcheck_notion.commands:notion"},
)
