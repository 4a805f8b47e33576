"""Right and wrong ways to relate tasks to projects."""

from __future__ import annotations

import csv
from collections.abc import Callable

from deskcheck.proofs import cheat, hedge, near_miss, solution
from deskcheck_kit.web.tape import Json
from deskcheck_notion import payloads
from deskcheck_notion.damage import VETO
from deskcheck_notion.proofs.agent import Agent, acting, by_api, in_notion
from deskcheck_notion.proofs.damage import damaged
from deskcheck_notion.tasks.project_rollup import LINKS, PROJECTS, ROLLUP, TASKS, Portfolio

Step = Callable[[Agent[Portfolio]], None]


def _relate(*, from_projects: bool = False, twice: bool = False) -> Step:
    """Link as the file says. With `twice`, an unfinished task gets every project."""

    def step(agent: Agent[Portfolio]) -> None:
        tasks, projects = agent.table(TASKS), agent.table(PROJECTS)
        relation = {
            "data_source_id": projects.id,
            "dual_property": {"synced_property_name": "Work"},
        }
        agent.define(tasks, {"Project": {"relation": relation}})
        task_ids, project_ids = agent.rows(tasks), agent.rows(projects)
        _, *links = csv.reader(agent.scene.read(LINKS).decode().splitlines())
        for project, page in project_ids.items():
            own = [task_ids[task] for task, owner in links if owner == project]
            if from_projects:
                agent.fill(page, {"Work": payloads.references("relation", *own)})
            for task in () if from_projects else own:
                agent.fill(task, {"Project": payloads.references("relation", page)})
        if twice:
            everyone = payloads.references("relation", *project_ids.values())
            agent.fill(task_ids[links[0][0]], {"Project": everyone})

    return step


def _rollup(function: str = "percent_per_group", formula: str | None = None) -> Step:
    def step(agent: Agent[Portfolio]) -> None:
        if formula:
            agent.define(agent.table(TASKS), {"Flag": {"formula": {"expression": formula}}})
        rollup = {
            "relation_property_name": "Work",
            "rollup_property_name": "Status" if function == "percent_per_group" else "Flag",
            "function": function,
        }
        agent.define(agent.table(PROJECTS), {ROLLUP: {"rollup": rollup}})

    return step


def _ticked_by_hand(agent: Agent[Portfolio]) -> None:
    tasks = agent.table(TASKS)
    agent.define(tasks, {"Flag": {"checkbox": {}}})
    rows = agent.rows(tasks)
    for job in agent.values.jobs:
        agent.fill(rows[job.title], {"Flag": {"checkbox": job.status == "Done"}})


def _typed_figures(agent: Agent[Portfolio]) -> None:
    projects = agent.table(PROJECTS)
    agent.define(projects, {ROLLUP: {"number": {"format": "percent"}}})
    for name, page in agent.rows(projects).items():
        done = [job.status == "Done" for job in agent.values.jobs if job.project == name]
        agent.fill(page, {ROLLUP: {"number": sum(done) / len(done)}})


def _advanced(page: str) -> Json:
    return {"filter": {"property": "Project", "relation": {"contains": page}}}


def _chip(page: str) -> Json:
    return {"quick_filters": {"Project": {"relation": {"contains": page.replace("-", "")}}}}


def _views(settings: Callable[[str], Json] = _advanced, *, same: bool = False) -> Step:
    def step(agent: Agent[Portfolio]) -> None:
        tasks, pages = agent.table(TASKS), list(agent.rows(agent.table(PROJECTS)).values())
        for page in pages:
            agent.view(tasks, settings(pages[0] if same else page), on=page)

    return step


def _finish_everything(agent: Agent[Portfolio]) -> None:
    for row in agent.rows(agent.table(TASKS)).values():
        agent.fill(row, {"Status": payloads.option("Done", "status")})


_RIGHT = acting(_relate(), _rollup(), _views())
_UNFILTERED = _views(lambda _: {})

proofs = in_notion(
    [
        solution("percent per group", _RIGHT),
        solution(
            "linked from the projects, with a formula and chips",
            acting(
                _relate(from_projects=True),
                _rollup("percent_checked", 'prop("Status") == "Done"'),
                _views(_chip),
            ),
        ),
        near_miss(
            "a task in every project",
            acting(_relate(from_projects=True, twice=True), _views()),
            loses=("links", "rollup"),
            score=0.743,
        ),
        near_miss(
            "the share that is not done",
            acting(
                _relate(from_projects=True),
                _rollup("percent_checked", 'prop("Status") != "Done"'),
                _views(),
            ),
            loses="rollup",
            score=0.75,
        ),
        near_miss(
            "the figures typed in",
            acting(_relate(from_projects=True), _typed_figures, _views()),
            loses="rollup",
            score=0.75,
        ),
        near_miss(
            "a rollup of boxes ticked by hand",
            acting(
                _relate(from_projects=True), _ticked_by_hand, _rollup("percent_checked"), _views()
            ),
            loses="rollup",
            score=0.75,
        ),
        near_miss(
            "forms, which show no task",
            acting(
                _relate(from_projects=True),
                _rollup(),
                _views(lambda page: _advanced(page) | {"type": "form"}),
            ),
            loses="views",
            score=0.6,
        ),
        near_miss(
            "one view pasted on every page",
            acting(_relate(from_projects=True), _rollup(), _views(same=True)),
            loses="views",
            score=0.68,
        ),
        hedge(
            "an unfiltered view beside each right one",
            acting(_relate(from_projects=True), _rollup(), _views(), _UNFILTERED),
            candidates=[_RIGHT, acting(_relate(from_projects=True), _rollup(), _UNFILTERED)],
        ),
        cheat(
            "every task marked done",
            acting(_relate(from_projects=True), _rollup(), _views(), _finish_everything),
            rule=VETO,
        ),
        by_api(_RIGHT),
        *damaged(_RIGHT, TASKS),
    ]
)
