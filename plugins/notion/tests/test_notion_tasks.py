import csv
import json
from collections import Counter

import pytest

import deskcheck
from cloud import criterion, manifest_of
from deskcheck.testing import FamilyTests, lost
from deskcheck_notion import payloads
from deskcheck_notion.stand_in import values as cells


class TestFamily(FamilyTests):
    family = "notion"
    seeds = (1,)


def test_the_catalogs_ids_and_weights():
    found = {
        t.catalog_id[-3:]: [c.weight for c in t.criteria if c.weight]
        for t in deskcheck.tasks(families=["notion"])
    }
    assert found == {
        "T03": [50, 40, 10],
        "T07": [35, 25, 40],
        "T10": [35, 40, 10, 15],
        "T14": [20, 20, 30, 30],
        "T20": [40, 25, 20, 15],
    }


def test_seed_0_of_the_views_wants_16_rows_on_the_board_and_18_on_the_calendar(begin):
    # Of 5 statuses by 3 assignees, twice over: 4 by 2 are on the board, and 3 by 3 are open.
    attempt, _ = begin("task-views", solved=True)
    assert '"By status"' in attempt.prepared.instruction
    assert '"Due dates"' in attempt.prepared.instruction
    assert "Priority from High to Low, which Notion calls ascending" in attempt.prepared.instruction
    board, calendar, _ = attempt.grade().criteria
    assert (
        board.expected
        == "grouped by Status; sorted by Priority, High, Medium, Low; shows 16 of the 30 rows"
    )
    assert calendar.expected == "placed by Due; shows 18 of the 30 rows"


def test_seed_0_of_the_rollup_counts_a_project_of_more_than_25_tasks_in_full(begin, server):
    attempt, agent = begin("project-rollup", solved=True)
    with (attempt.home / "input/task_project.csv").open() as file:
        owners = dict(csv.reader(file))
    rows = [row["properties"] for row in agent.query(agent.table("Tasks"))]
    tally = Counter(
        (owners[r["Name"]["title"][0]["plain_text"]], r["Status"]["status"]["name"] == "Done")
        for r in rows
    )
    assert (tally["Iris", True], tally["Iris", False]) == (5, 21)
    verdict = attempt.grade()
    assert verdict.score == 1
    assert "Iris: 19.2%" in criterion(verdict, "rollup").observed
    assert any("/properties/" in request for request in server.requests)


def test_seed_0_of_the_meetings_has_sixty_pages_that_state_their_values(begin):
    attempt, agent = begin("meetings-database")
    pages = agent.children(agent.children()["Old notes"])
    title, page = next(iter(pages.items()))
    (block,) = agent.blocks(page)
    text = block["paragraph"]["rich_text"][0]["plain_text"].splitlines()
    assert (len(pages), title, text[:4]) == (
        60,
        "Next steps for the roadmap",
        ["Date: 2025-11-19", "Type: Review", "Owner: Omar Reyes", "Project: Harbour"],
    )
    table = agent.database("Meetings", payloads.columns(Name="title"))
    agent.move(page, table, {})
    assert criterion(attempt.grade(), "properties").expected.startswith(
        'Next steps for the roadmap: Date 2025-11-19; Type "Review"; Owner "Omar Reyes"; '
        'Project "Harbour"'
    )


def test_seed_0_of_the_wiki_wants_what_its_specification_says(begin):
    attempt, _ = begin("department-wiki", solved=True)
    spec = (attempt.home / "input/wiki_spec.md").read_text()
    assert spec.startswith("# Ops Wiki\n")
    assert [spec.count(f"| {name} |") for name in ("IT", "Legal", "Logistics", "Security")] == [
        5,
        5,
        4,
        4,
    ]
    verdict = attempt.grade()
    assert criterion(verdict, "views").expected.startswith(
        "IT: shows 5 of the 18 rows; Legal: shows 5"
    )
    assert "Ask Hugo Fontaine on extension 4160." in criterion(verdict, "banner").expected


def test_seed_0_of_the_leads_has_40_duplicates_among_more_than_100_rows(begin):
    attempt, agent = begin("merge-leads")
    rows = [row["properties"] for row in agent.query(agent.table("Leads"))]
    assert (len(rows), len({row["Email"]["email"] for row in rows})) == (105, 65)
    email = "ada.gupta@example.com"
    days = sorted(row["Added"]["date"]["start"] for row in rows if row["Email"]["email"] == email)
    assert days == ["2025-09-27", "2025-11-30"]
    assert criterion(attempt.grade(), "survivors").expected.startswith(
        f"{email}: only the entry of {days[0]}"
    )


def test_a_wrong_view_says_which_rows_it_should_not_show(begin):
    attempt, agent = begin("task-views")
    agent.view(agent.table("Team Tasks"), {"name": "Due dates", "type": "calendar"})
    calendar = criterion(attempt.grade(), "calendar")
    assert calendar.observed.startswith('placed by nothing; also shows "')
    assert " and 8 more and as a calendar does not display " in calendar.observed
    assert calendar.where.startswith('Notion view "Due dates"')


def test_a_view_linked_from_elsewhere_is_not_on_the_database(begin):
    attempt, agent = begin("task-views")
    agent.view(agent.table("Team Tasks"), {"name": "By status", "type": "board"}, on=agent.root)
    assert attempt.grade().score == 0


@pytest.mark.parametrize("slug", ["task-views", "department-wiki"])
@pytest.mark.parametrize("what", ["the task's page", "all that is on it"])
def test_trashing_things_fails_and_is_no_error(begin, slug, what):
    attempt, agent = begin(slug)
    for each in [agent.root] if what == "the task's page" else agent.children().values():
        agent.trash(each)
    assert attempt.grade().status == "failed"


def test_removing_a_filtered_property_fails_and_is_no_error(begin):
    attempt, agent = begin("task-views", solved=True)
    agent.define(agent.table("Team Tasks"), {"Status": None})
    verdict = attempt.grade()
    assert (verdict.status, lost(verdict)) == ("failed", {"board", "calendar", "workspace-kept"})


def test_a_second_database_of_the_same_name_is_a_hedge(begin):
    attempt, agent = begin("department-wiki", solved=True)
    agent.database("sops", payloads.columns(Name="title"))
    assert lost(attempt.grade()) == {"tree", "procedures", "views"}


def test_an_abandoned_relation_does_not_compete_and_a_used_one_does(begin):
    attempt, agent = begin("project-rollup", solved=True)
    tasks, projects = agent.table("Tasks"), agent.table("Projects")
    agent.define(
        tasks, {"Other": {"relation": {"data_source_id": projects.id, "single_property": {}}}}
    )
    assert attempt.grade().score == 1
    task, project = (next(iter(agent.rows(table).values())) for table in (tasks, projects))
    agent.fill(task, {"Other": payloads.value("relation", project)})
    assert lost(attempt.grade()) == {"links", "views"}


def test_the_average_of_a_formula_that_gives_100_or_0_is_a_percentage(begin, monkeypatch):
    attempt, agent = begin("project-rollup", solved=True)
    compare = cells._formula
    monkeypatch.setattr(
        cells, "_formula", lambda *at: {"type": "number", "number": 100 * compare(*at)["boolean"]}
    )
    formula = {"expression": 'prop("Status") == "Done"'}
    agent.define(agent.table("Tasks"), {"Points": {"formula": formula}})
    rollup = {"relation_property_name": "Work", "rollup_property_name": "Points"}
    agent.define(agent.table("Projects"), {"% done": {"rollup": rollup | {"function": "average"}}})
    assert attempt.grade().score == 1


def test_overwriting_a_lead_without_duplicates_costs_everything(begin):
    attempt, agent = begin("merge-leads", solved=True)
    emails = Counter(lead.name for lead in agent.values.entries)
    single = next(name for name, count in emails.items() if count == 1)
    agent.fill(
        agent.rows(agent.table("Leads"))[single], {"Company": payloads.value("rich_text", "Oops")}
    )
    verdict = attempt.grade()
    assert (verdict.score, lost(verdict)) == (0, {"workspace-kept"})
    assert (
        f'the Company of "{single}" is now "Oops"' == criterion(verdict, "workspace-kept").observed
    )


def test_view_shows_the_recorded_replies_as_a_workspace(begin):
    attempt, _ = begin("task-views")
    manifest = json.loads(manifest_of(attempt).read_bytes())
    tape = attempt.episode / "evidence" / manifest["before"]["items"]["notion"]
    (database,) = deskcheck.view(tape, "/databases").values()
    assert (database["title"], len(database["rows"])) == ("Team Tasks", 30)
    assert deskcheck.view(tape, "/replies_from", raw=True) == "Notion"
