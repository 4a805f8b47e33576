"""One more step after a solution, and exactly what it costs."""

import unicodedata

import pytest

from cloud import shortfalls
from deskcheck_notion import payloads

PARAGRAPH = payloads.block("paragraph", "More.")


def rename(agent, page, title):
    agent.fill(page, {"title": payloads.title(title)})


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


def an_unrelated_empty_database(agent):
    agent.database("", payloads.columns(Name="title"))


@pytest.mark.parametrize(
    ("step", "earned"),
    [
        (the_banner_with_other_typography, {}),
        (an_unrelated_empty_database, {}),
        (a_longer_extension, {"banner": 0}),
        (junk_in_the_banners_second_run, {"banner": 0}),
        (a_table_added_to_a_procedure, {"procedures": 53 / 54}),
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


def the_default_view_sorted_and_filtered(agent):
    views = agent.notion.ask(f"views?data_source_id={agent.table('Team Tasks').id}")["results"]
    settings = {
        "sorts": [{"property": "Due", "direction": "descending"}],
        "filter": {"property": "Priority", "select": {"equals": "Low"}},
    }
    agent.notion.call("PATCH", f"views/{views[0]['id']}", settings)


@pytest.mark.parametrize(
    ("step", "earned"),
    [(a_property_named_as_anothers_id, {}), (the_default_view_sorted_and_filtered, {})],
)
def test_what_a_further_step_costs_the_views(begin, step, earned):
    attempt, agent = begin("task-views", solved=True)
    step(agent)
    assert shortfalls(attempt.grade()) == pytest.approx(earned)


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
        agent.fill(page, {"Work": payloads.references("relation")})
    assert shortfalls(attempt.grade()) == {"links": 0, "rollup": 0, "views": 0}
