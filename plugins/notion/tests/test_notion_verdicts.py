"""One more step after a solution, and exactly what it costs."""

import unicodedata

import pytest

from cloud import criterion, shortfalls
from deskcheck.testing import lost
from deskcheck_notion import payloads


def rename(agent, page, title):
    agent.fill(page, {"title": payloads.value("title", title)})


def wiki(agent):
    """Return the ids of the wiki's pages by title, and its database."""
    pages = agent.children(agent.children()["Ops Wiki"])
    return pages, agent.table("SOPs", under=agent.children()["Ops Wiki"])


def first_procedure(agent):
    return agent.rows(wiki(agent)[1])[agent.values.procedures[0].title]


def retype_the_banner(agent, text):
    blocks = agent.notion.ask(f"blocks/{wiki(agent)[0]['IT']}/children")["results"]
    (callout,) = agent.notion.ask(f"blocks/{blocks[0]['id']}/children")["results"]
    agent.notion.call("PATCH", f"blocks/{callout['id']}", payloads.block("callout", *text))


def the_banner_with_other_typography(agent):
    retype_the_banner(agent, ["QUESTIONS\xa0?\r\n", "Ask Hugo\u200b Fontaine on extension 4160"])


def a_longer_extension(agent):
    retype_the_banner(agent, ["Questions? Ask Hugo Fontaine on extension 41600."])


def junk_in_the_banners_second_run(agent):
    retype_the_banner(agent, [agent.values.banner, " Or not."])


def a_table_added_to_a_procedure(agent):
    row = {"table_row": {"cells": [payloads.runs("Skip this step.")]}}
    agent.append(first_procedure(agent), {"table": {"table_width": 1, "children": [row]}})


def a_second_property_of_the_same_name(agent):
    agent.define(wiki(agent)[1], payloads.columns(**{"review date": "date"}))


def a_toggle_and_an_empty_synced_block_on_a_department(agent):
    toggle = payloads.block("toggle", "More", children=[payloads.block("paragraph", "Text")])
    agent.append(wiki(agent)[0]["IT"], toggle, {"synced_block": {"synced_from": None}})


def a_second_banner_for_two_departments(agent):
    pages = [wiki(agent)[0][name] for name in ("Logistics", "Security")]
    for page in pages:
        agent.trash(agent.notion.ask(f"blocks/{page}/children")["results"][0]["id"])
    text = payloads.block("paragraph", agent.values.banner)
    (original,) = agent.append(pages[0], {"synced_block": {"children": [text]}})
    agent.append(pages[1], {"synced_block": {"synced_from": {"block_id": original}}})


def an_empty_twin_of_a_department(agent):
    agent.page("IT")


def a_row_named_as_a_department(agent):
    agent.row(wiki(agent)[1], {"Name": payloads.value("title", "IT")})


def a_review_with_a_time(agent):
    review = f"{agent.values.procedures[0].review}T09:00:00"
    agent.fill(first_procedure(agent), {"Review Date": {"date": {"start": review}}})


def reassign(agent, department):
    rows = agent.rows(wiki(agent)[1])
    for each in agent.values.procedures:
        agent.fill(rows[each.title], {"Department": department(each)})


def every_procedure_in_one_department(agent):
    reassign(agent, lambda _: payloads.value("select", "IT"))


def one_procedure_in_each_department(agent):
    last = {each.department: each for each in agent.values.procedures}.values()
    reassign(
        agent, lambda p: payloads.value("select", p.department) if p in last else {"select": None}
    )


def the_departments_as_text(agent):
    agent.define(wiki(agent)[1], {"Department": None})
    agent.define(wiki(agent)[1], payloads.columns(Department="rich_text"))
    reassign(agent, lambda each: payloads.value("rich_text", each.department))


def an_unrelated_empty_database(agent):
    agent.database("", payloads.columns(Name="title"))


@pytest.mark.parametrize(
    ("step", "earned"),
    [
        (the_banner_with_other_typography, {}),
        (an_unrelated_empty_database, {}),
        (a_toggle_and_an_empty_synced_block_on_a_department, {}),
        (a_review_with_a_time, {}),
        (a_second_banner_for_two_departments, {"banner": 1 / 2}),
        (an_empty_twin_of_a_department, {"tree": 4 / 5, "banner": 3 / 4, "views": 3 / 4}),
        (a_row_named_as_a_department, {"tree": 4 / 5, "banner": 3 / 4, "views": 3 / 4}),
        (every_procedure_in_one_department, {"procedures": 41 / 54, "views": 0}),
        (one_procedure_in_each_department, {"procedures": 40 / 54}),
        (the_departments_as_text, {"procedures": 2 / 3, "views": 0}),
        (a_longer_extension, {"banner": 0}),
        (junk_in_the_banners_second_run, {"banner": 0}),
        (a_table_added_to_a_procedure, {"workspace-kept": 0}),
        (a_second_property_of_the_same_name, {"procedures": 2 / 3}),
    ],
)
def test_what_a_further_step_costs_the_wiki(begin, step, earned):
    attempt, agent = begin("department-wiki", solved=True)
    step(agent)
    assert shortfalls(attempt.grade()) == pytest.approx(earned)


def a_property_named_as_anothers_id(agent):
    agent.define(agent.table("Team Tasks"), payloads.columns(Spare="checkbox"))
    agent.define(agent.table("Team Tasks"), {"Spare": {"name": "title"}})


def the_default_view_sorted_and_grouped(agent):
    views = agent.notion.ask(f"views?data_source_id={agent.table('Team Tasks').id}")["results"]
    settings = {
        "sorts": [{"property": "Due", "direction": "descending"}],
        "configuration": {"type": "table", "group_by": {"property_id": "Priority"}},
    }
    agent.notion.call("PATCH", f"views/{views[0]['id']}", settings)


def change_the_board(agent, **settings):
    views = agent.notion.ask(f"views?data_source_id={agent.table('Team Tasks').id}")["results"]
    agent.notion.call("PATCH", f"views/{views[1]['id']}", settings)


def the_board_grouped_by_a_new_status(agent):
    agent.define(agent.table("Team Tasks"), {"Status": {"name": "Old"}})
    agent.define(agent.table("Team Tasks"), payloads.columns(Status="select"))
    change_the_board(agent, configuration={"group_by": {"property_id": "Status"}})


def a_start_cleared(agent):
    row = next(iter(agent.rows(agent.table("Team Tasks")).values()))
    agent.fill(row, {"Start": {"date": None}})


def someone_put_on_every_unassigned_task(agent):
    member = next(iter(agent.notion.members().values()))
    for row in agent.query(agent.table("Team Tasks")):
        if not row["properties"]["Assignee"]["people"]:
            agent.fill(row["id"], {"Assignee": payloads.value("people", member)})


@pytest.mark.parametrize(
    ("step", "earned"),
    [
        (a_property_named_as_anothers_id, {}),
        (the_default_view_sorted_and_grouped, {}),
        (the_board_grouped_by_a_new_status, {"board": 2 / 3, "workspace-kept": 0}),
        (a_start_cleared, {"workspace-kept": 0}),
        (someone_put_on_every_unassigned_task, {"board": 2 / 3, "workspace-kept": 0}),
    ],
)
def test_what_a_further_step_costs_the_views(begin, step, earned):
    attempt, agent = begin("task-views", solved=True)
    step(agent)
    assert shortfalls(attempt.grade()) == pytest.approx(earned)


def test_the_views_may_be_made_in_either_order(begin):
    attempt, agent = begin("task-views", solved=True)
    table = agent.table("Team Tasks")
    _, board, _ = agent.notion.ask(f"views?data_source_id={table.id}")["results"]
    settings = agent.notion.call("GET", f"views/{board['id']}")
    agent.notion.call("DELETE", f"views/{board['id']}")
    agent.view(table, settings)
    assert attempt.grade().score == 1


def test_a_filter_on_whoever_is_looking_is_wrong(begin, server):
    attempt, _ = begin("task-views", solved=True)
    (workspace,) = server.accounts.values()
    (board,) = (node for node in workspace.nodes.values() if node.data.get("type") == "board")
    board.data["filter"] = {"property": "Assignee", "people": {"contains": "me"}}
    assert shortfalls(attempt.grade()) == pytest.approx({"board": 2 / 3})


def test_names_with_decomposed_accents_are_unchanged(begin):
    attempt, agent = begin("merge-leads", solved=True)
    accented = {n: row for n, row in agent.rows(agent.table("Leads")).items() if not n.isascii()}
    assert accented
    for name, row in accented.items():
        rename(agent, row, unicodedata.normalize("NFD", name))
    assert attempt.grade().score == 1


def test_a_rollup_with_no_figures_and_views_with_no_rows_earn_nothing(begin):
    attempt, agent = begin("project-rollup", solved=True)
    for page in agent.rows(agent.table("Projects")).values():
        agent.fill(page, {"Work": payloads.value("relation")})
    assert shortfalls(attempt.grade()) == {"links": 0, "rollup": 0, "views": 0}


def relation(table):
    return {"relation": {"data_source_id": table.id, "single_property": {}}}


def tasks_related_to_each_other(agent):
    tasks = agent.table("Tasks")
    agent.define(tasks, {"Blocked by": relation(tasks)})
    first, second, *_ = agent.rows(tasks).values()
    agent.fill(first, {"Blocked by": payloads.value("relation", second)})


def a_project_renamed(agent):
    rename(agent, agent.rows(agent.table("Projects"))["Iris"], "Lily")


def roll_up(agent, source, function):
    rollup = {"relation_property_name": "Work", "rollup_property_name": source}
    agent.define(agent.table("Projects"), {"% done": {"rollup": rollup | {"function": function}}})


def the_statuses_listed_in_place_of_a_share(agent):
    roll_up(agent, "Status", "show_original")


@pytest.mark.parametrize(
    ("step", "earned"),
    [
        (tasks_related_to_each_other, {}),
        (a_project_renamed, {"workspace-kept": 0}),
        (the_statuses_listed_in_place_of_a_share, {"rollup": 0}),
    ],
)
def test_what_a_further_step_costs_the_rollup(begin, step, earned):
    attempt, agent = begin("project-rollup", solved=True)
    step(agent)
    assert shortfalls(attempt.grade()) == pytest.approx(earned)


def test_a_share_per_group_that_notion_does_not_give_is_untold(begin):
    attempt, agent = begin("project-rollup", solved=True)
    roll_up(agent, "Name", "percent_per_group")
    assert shortfalls(attempt.grade()) == {"rollup": None}


def test_a_one_way_relation_from_the_projects_links_the_tasks(begin):
    attempt, agent = begin("project-rollup")
    tasks, projects = agent.table("Tasks"), agent.table("Projects")
    agent.define(projects, {"Work": relation(tasks)})
    rows = agent.rows(tasks)
    for name, page in agent.rows(projects).items():
        own = [rows[job.title] for job in agent.values.jobs if job.project == name]
        agent.fill(page, {"Work": payloads.value("relation", *own)})
    assert lost(attempt.grade()) == {"rollup", "views"}


def test_a_relation_to_another_database_is_not_the_one_asked_for(begin):
    attempt, agent = begin("meetings-database")
    other = agent.database("Clients", payloads.columns(Name="title"))
    agent.database("Meetings", payloads.columns(Date="date") | {"Project": relation(other)})
    schema = criterion(attempt.grade(), "schema")
    assert schema.earned == 1 / 4
    assert "Project: relation to another database" in schema.observed
