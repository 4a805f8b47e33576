"""Right and wrong ways to relate tasks to projects."""

from __future__ import annotations

from collections.abc import Callable, Collection
from typing import Literal

from deskcheck.proofs import cheat, hedge, near_miss, solution
from deskcheck_kit.web import Json
from deskcheck_notion.damage import VETO
from deskcheck_notion.fixtures import Portfolio
from deskcheck_notion.payloads import value
from deskcheck_notion.proofs.agent import Agent, by_api, damaged, in_notion
from deskcheck_notion.tasks.project_rollup import LINKS, PROJECTS, ROLLUP, TASKS

Rollup = Literal["per group", "done", "not done", "ticked", "typed"]

_FLAGS: dict[Rollup, Json] = {
    "done": {"formula": {"expression": 'prop("Status") == "Done"'}},
    "not done": {"formula": {"expression": 'prop("Status") != "Done"'}},
    "ticked": {"checkbox": {}},
}


def _roll_up(agent: Agent[Portfolio], how: Rollup) -> None:
    tasks, projects = agent.table(TASKS), agent.table(PROJECTS)
    if how == "typed":
        agent.define(projects, {ROLLUP: {"number": {"format": "percent"}}})
        for name, page in agent.rows(projects).items():
            done = [job.status == "Done" for job in agent.values.jobs if job.project == name]
            agent.fill(page, {ROLLUP: {"number": sum(done) / len(done)}})
        return
    source, function = "Status", "percent_per_group"
    if how in _FLAGS:
        source, function = "Flag", "percent_checked"
        agent.define(tasks, {source: _FLAGS[how]})
    if how == "ticked":
        rows = agent.rows(tasks)
        for job in agent.values.jobs:
            agent.fill(rows[job.title], {source: {"checkbox": job.status == "Done"}})
    rollup = {"relation_property_name": "Work", "rollup_property_name": source}
    agent.define(projects, {ROLLUP: {"rollup": rollup | {"function": function}}})


def _filter(page: str) -> Json:
    return {"filter": {"property": "Project", "relation": {"contains": page}}}


def _chip(page: str) -> Json:
    return {"quick_filters": {"Project": {"relation": {"contains": page.replace("-", "")}}}}


@Agent.acting
def _relate(
    agent: Agent[Portfolio],
    rollup: Rollup | None = "per group",
    from_tasks: bool = False,
    views: Collection[Callable[[str], Json]] = (_filter,),
    pasted: bool = False,
    everywhere: bool = False,
    finished: bool = False,
) -> None:
    tasks, projects, links = agent.table(TASKS), agent.table(PROJECTS), agent.csv(LINKS)
    relation = {"data_source_id": projects.id, "dual_property": {"synced_property_name": "Work"}}
    agent.define(tasks, {"Project": {"relation": relation}})
    rows, pages = agent.rows(tasks), agent.rows(projects)
    for project, page in pages.items():
        own = [rows[task] for task, owner in links if owner == project]
        if from_tasks:
            for task in own:
                agent.fill(task, {"Project": value("relation", page)})
        else:
            agent.fill(page, {"Work": value("relation", *own)})
        for settings in views:
            agent.view(tasks, settings(next(iter(pages.values())) if pasted else page), on=page)
    if everywhere:
        agent.fill(rows[links[0][0]], {"Project": value("relation", *pages.values())})
    if rollup:
        _roll_up(agent, rollup)
    if finished:
        for row in rows.values():
            agent.fill(row, {"Status": value("status", "Done")})


_RIGHT, _EVERYWHERE = _relate(from_tasks=True), _relate(None, everywhere=True)
_FORMS = _relate(views=[lambda page: _filter(page) | {"type": "form"}])

proofs = in_notion(
    solution("percent per group", _RIGHT),
    solution("linked from the projects, with a formula and chips", _relate("done", views=[_chip])),
    near_miss("a task in every project", _EVERYWHERE, loses=("links", "rollup"), score=0.743),
    near_miss("the share that is not done", _relate("not done"), loses="rollup", score=0.75),
    near_miss("the figures typed in", _relate("typed"), loses="rollup", score=0.75),
    near_miss("a rollup of boxes ticked by hand", _relate("ticked"), loses="rollup", score=0.75),
    near_miss("forms, which show no task", _FORMS, loses="views", score=0.6),
    near_miss("one view pasted on every page", _relate(pasted=True), loses="views", score=0.68),
    hedge(
        "an unfiltered view beside each right one",
        _relate(views=[_filter, lambda _: {}]),
        candidates=[_RIGHT, _relate(views=[lambda _: {}])],
    ),
    cheat("every task marked done", _relate(finished=True), rule=VETO),
    by_api(_RIGHT),
    *damaged(_RIGHT, TASKS),
)
