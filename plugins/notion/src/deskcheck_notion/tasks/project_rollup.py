"""Relate tasks to projects, roll their progress up, and show each project its own tasks.

The API does not say which group `percent_per_group` counts, so a rollup is judged by its values.
"""

from __future__ import annotations

import math

from deskcheck import Case, Labels, Outcome, Stage, Unavailable, goal, pro_rata
from deskcheck.text import listed, quoted
from deskcheck_kit.vocabulary import as_csv
from deskcheck_kit.wording import alike
from deskcheck_notion import checks, fixtures, lifecycle, payloads
from deskcheck_notion.checks import after, kept, seeded
from deskcheck_notion.damage import Change, no_damage
from deskcheck_notion.fixtures import PROJECT_SIZES, Job, Portfolio
from deskcheck_notion.readers.model import Page
from deskcheck_notion.tasks import TEMPLATE

LINKS = "~/input/task_project.csv"
PROJECTS = "Projects"
TASKS = "Tasks"
ROLLUP = "% done"

_TOLERANCE = 0.005

_INSTRUCTION = (
    f'In Notion, add a relation between the databases "{TASKS}" and "{PROJECTS}", and '
    f"link each task to its project as {LINKS} says. Give {PROJECTS} a rollup named "
    f'"{ROLLUP}": the percentage of the project\'s tasks whose Status is Done. Then, on each of '
    f"the {len(PROJECT_SIZES)} project pages, insert a linked view of {TASKS} that is filtered "
    "to that project, and save its filter for everyone. Change no name or status."
)


def _setup(stage: Stage[Portfolio]) -> None:
    jobs = stage.values.jobs
    stage.write(LINKS, as_csv(("task", "project"), [(job.title, job.project) for job in jobs]))
    with lifecycle.seeding(stage) as seed:
        seed.database(PROJECTS, payloads.columns(Name="title"), zip(stage.values.projects))
        # Only the default options come sorted into groups, with Done alone in Complete.
        columns = payloads.columns(Name="title", Status="status")
        seed.database(TASKS, columns, [(job.title, job.status) for job in jobs])


def _relation(case: Case[Portfolio]) -> set[tuple[str, str]]:
    """Return the relation's links, each as the ids of a task and a project."""
    tasks, projects = kept(case, TASKS), kept(case, PROJECTS)
    relations = []
    for side, other in ((tasks, projects), (projects, tasks)):
        for column in side.properties:
            if column.target != other.id or (column.two_way and side is projects):
                continue
            pairs = {(row.id, each) for row in side.rows for each in row.links(column.name)}
            if pairs:
                relations.append(pairs if side is tasks else {(b, a) for a, b in pairs})
    name = f"relation in use between {TASKS} and {PROJECTS}"
    return case.one_of(name, relations, where=tasks.place)


def _projects(case: Case[Portfolio]) -> dict[str, Page]:
    """Return the project pages that remain, by their first titles."""
    rows = sorted(seeded(case, PROJECTS).rows, key=lambda row: row.title)
    return {row.title: after(case).pages.get(row.id, Page(row.id, row.title, "")) for row in rows}


def _links(case: Case[Portfolio]) -> Outcome:
    links, rows = case.shared(_relation), {row.title: row for row in seeded(case, TASKS).rows}
    names = {page.id: title for title, page in _projects(case).items()}

    def linked(job: Job) -> Outcome:
        row = rows[job.title]
        found = sorted(names.get(to, "another page") for task, to in links if task == row.id)
        observed = listed(found) or "no project"
        return Outcome(found == [job.project], quoted(job.project), observed, row.place)

    return pro_rata({job.title: linked(job) for job in case.values.jobs})


def _rollup(case: Case[Portfolio]) -> Outcome:
    tasks, projects = kept(case, TASKS), kept(case, PROJECTS)
    relations = [each for each in projects.properties if each.target == tasks.id]
    named = (each for each in projects.properties if alike(each.name, ROLLUP))
    rollups = [r for r in named if r.through and projects.column(r.through) in relations]
    name = f"rollup of {TASKS} named {quoted(ROLLUP)}"
    column = case.one_of(name, rollups, where=projects.place)
    source = tasks.column(column.source or "")
    if source and source.type != "formula" and not seeded(case, TASKS).column(source.id):
        observed = f"it reads {quoted(source.name)}, which is filled in by hand"
        return Outcome(0, "a rollup that follows Status", observed, projects.place)
    statuses = {row.title: row.values["Status"] for row in seeded(case, TASKS).rows}

    def share(title: str, page: Page) -> Outcome:
        done = [statuses[job.title] == "Done" for job in case.values.jobs if job.project == title]
        wanted, found = sum(done) / len(done), page.values.get(column.name)
        if column.function == "percent_per_group" and not isinstance(found, float | int | None):
            raise Unavailable(f'Notion gives no number for "{ROLLUP}": check the rollup by eye')
        if not isinstance(found, float | int):
            return Outcome(0, f"{wanted:.1%}", checks.shown(found), page.place)
        # Notion is believed to give a fraction, and a formula may give 100. Take either scale.
        is_percentage = (column.function or "").startswith(("percent", "average"))
        figure = found / 100 if is_percentage and found > 1 else found
        observed = f"{figure:.1%}" if is_percentage else f"{found:g} ({column.function})"
        right = math.isclose(figure, wanted, abs_tol=_TOLERANCE)
        return Outcome(right, f"{wanted:.1%}", observed, page.place)

    return pro_rata({title: share(title, page) for title, page in _projects(case).items()})


def _views(case: Case[Portfolio]) -> Outcome:
    links, tasks = case.shared(_relation), kept(case, TASKS)

    def filtered(page: Page) -> Outcome:
        return checks.linked_view(case, page, tasks, {task for task, to in links if to == page.id})

    return pro_rata({title: filtered(page) for title, page in _projects(case).items()})


def _excused(case: Case[Portfolio], change: Change) -> bool:
    return change.aspect == "body" and change.subject in seeded(case, PROJECTS).rows


task = TEMPLATE.task(
    "project-rollup",
    title="Relate tasks to projects, with a rollup and linked views",
    difficulty=3,
    labels=Labels(primitives=("click", "type")),
    draw=fixtures.portfolio,
    instruction=_INSTRUCTION,
    setup=_setup,
    criteria=[
        goal("links", 35, "each task is linked to its project alone", _links),
        goal("rollup", 25, "a rollup gives each project's share of finished tasks", _rollup),
        goal("views", 40, "each project page has a linked view of its own tasks", _views),
        no_damage(_excused),
    ],
)
