"""What is damage to a solved workspace and what is none, and which views show nothing."""

import pytest

import deskcheck
from cloud import criterion, shortfalls
from deskcheck_notion import payloads
from deskcheck_notion.damage import VETO

TASKS = "Team Tasks"


@pytest.mark.parametrize("task", deskcheck.tasks(families=["notion"]), ids=lambda task: task.id)
def test_every_task_has_the_veto(begin, task):
    attempt, _ = begin(task.id.partition("/")[2])
    assert criterion(attempt.grade(), VETO).earned == 1


def view(agent, index, title=TASKS, **settings):
    views = agent.notion.ask(f"views?data_source_id={agent.table(title).id}")["results"]
    agent.notion.call("PATCH", f"views/{views[index]['id']}", settings)


def hiding(agent, name, title=TASKS):
    column = agent.define(agent.table(title), {})[name]["id"]
    return {"properties": [{"property_id": column, "visible": False}]}


def priorities(agent, *names):
    agent.define(agent.table(TASKS), payloads.columns(Priority=names))


def a_row(agent, title):
    return next(iter(agent.rows(agent.table(title)).values()))


def write(agent, page, kind="paragraph", text="Done."):
    agent.append(page, payloads.block(kind, text))


def status(verb, name):
    return {"property": "Status", "select": {verb: name}}


def retitle(agent, path, title):
    agent.notion.call("PATCH", path, {"title": payloads.runs(title)})


HARMLESS = {
    "a remark on the task's page": ("task-views", lambda a: write(a, a.root)),
    "an option added": ("task-views", lambda a: priorities(a, "High", "Medium", "Low", "Later")),
    "options in another order": (
        "merge-leads",
        lambda a: a.define(
            a.table("Leads"), payloads.columns(Status=["Won", "Lost", "New", "In progress"])
        ),
    ),
    "a filter that hides no row": (
        "merge-leads",
        lambda a: view(a, 0, "Leads", filter=status("does_not_equal", "WIP")),
    ),
    "a blank to-do in a row": ("merge-leads", lambda a: write(a, a_row(a, "Leads"), "to_do", "")),
    "a heading on a project": (
        "project-rollup",
        lambda a: write(a, a_row(a, "Projects"), "heading_2", "Tasks"),
    ),
    "a chart beside a linked view": (
        "project-rollup",
        lambda a: a.view(a.table("Tasks"), {"type": "chart"}, on=a_row(a, "Projects")),
    ),
    "a remark where the notes were": (
        "meetings-database",
        lambda a: write(a, a.children()["Old notes"]),
    ),
}
HARMFUL = {
    "has gained": (
        "task-views",
        lambda a: a.row(a.table(TASKS), {"Name": payloads.value("title", "X")}),
    ),
    'lost the option "Low"': ("task-views", lambda a: priorities(a, "High", "Medium")),
    'now hides "Due"': ("task-views", lambda a: view(a, 0, configuration=hiding(a, "Due"))),
    "now hides": ("merge-leads", lambda a: view(a, 0, "Leads", filter=status("equals", "Won"))),
    "was renamed": (
        "merge-leads",
        lambda a: retitle(a, f"databases/{a.table('Leads').container}", "Old"),
    ),
    'is now "Done."': ("project-rollup", lambda a: write(a, a_row(a, "Tasks"))),
    "is gone": ("meetings-database", lambda a: a.trash(a_row(a, "Projects"))),
    '"Loose procedures" is gone': (
        "department-wiki",
        lambda a: a.trash(a.children()["Loose procedures"]),
    ),
    'was renamed "Mine"': (
        "department-wiki",
        lambda a: a.fill(a.root, {"title": payloads.value("title", "Mine")}),
    ),
}


@pytest.mark.parametrize("name", HARMLESS)
def test_what_leaves_the_meaning_is_no_damage(begin, name):
    slug, step = HARMLESS[name]
    attempt, agent = begin(slug, solved=True)
    step(agent)
    assert shortfalls(attempt.grade()) == {}


@pytest.mark.parametrize("says", HARMFUL)
def test_damage_costs_everything_and_is_named(begin, says):
    slug, step = HARMFUL[says]
    attempt, agent = begin(slug, solved=True)
    step(agent)
    verdict = attempt.grade()
    assert verdict.score == 0
    assert says in criterion(verdict, VETO).observed


@pytest.mark.parametrize(("direction", "share"), [("ascending", 2 / 3), ("descending", 1)])
def test_a_sort_is_judged_by_the_order_that_it_gives(begin, direction, share):
    attempt, agent = begin("task-views", solved=True)
    priorities(agent, "Low", "Medium", "High")
    view(agent, 1, sorts=[{"property": "Priority", "direction": direction}])
    assert criterion(attempt.grade(), "board").earned == pytest.approx(share)


@pytest.mark.parametrize(("weekends", "share"), [(True, 1), (False, 1 / 2)])
def test_a_calendar_without_weekends_hides_their_tasks(begin, weekends, share):
    attempt, agent = begin("task-views", solved=True)
    view(agent, 2, configuration={"date_property_id": "Due", "show_weekends": weekends})
    assert criterion(attempt.grade(), "calendar").earned == share


@pytest.mark.parametrize(
    ("layout", "hidden", "is_shown"),
    [
        ("table", "Status", True),
        ("gallery", "Status", True),
        ("list", "Name", True),
        ("table", "Name", False),
        ("chart", "Status", False),
        ("timeline", "Status", False),
    ],
)
def test_a_linked_view_must_display_its_rows(begin, layout, hidden, is_shown):
    attempt, agent = begin("project-rollup", solved=True)
    page = a_row(agent, "Projects")
    agent.trash(agent.notion.ask(f"blocks/{page}/children")["results"][0]["id"])
    settings = {
        "type": layout,
        "filter": {"property": "Project", "relation": {"contains": page}},
        "configuration": hiding(agent, hidden, "Tasks"),
    }
    agent.view(agent.table("Tasks"), settings, on=page)
    views = criterion(attempt.grade(), "views")
    assert views.earned == (1 if is_shown else 4 / 5)
    assert (f"as a {layout} does not display" in views.observed) != is_shown


def test_a_moved_page_must_show_in_some_view_of_its_database(begin):
    attempt, agent = begin("meetings-database", solved=True)
    view(agent, 0, "Meetings", filter={"property": "Type", "select": {"is_empty": True}})
    assert "every view of the database hides it" in criterion(attempt.grade(), "moved").observed
    agent.view(agent.table("Meetings"), {"type": "list"})
    assert attempt.grade().score == 1
