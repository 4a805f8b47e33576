"""One more step after a solution, and exactly what it costs."""

import pytest

from cloud import shortfalls
from deskcheck_notion import payloads
from deskcheck_onenote.drafts import paragraph

SYNC = "Sync 2026-02-23"
ITEM = "Draft the contract"


def retype(agent, title, old, markup):
    agent.rewrite(title, lambda text: markup if text == old else None)


def an_item_with_other_typography(agent):
    retype(agent, SYNC, ITEM, paragraph("\ufeffdraft\xa0the\r\ncontract", "to-do"))


def junk_in_an_items_second_run(agent):
    retype(agent, SYNC, ITEM, f'<p data-tag="to-do">{ITEM}<span> later</span></p>')


def a_longer_word_in_the_summary(agent):
    retype(agent, "Action items", f"- {ITEM}", paragraph(f"- {ITEM}s"))


def an_unrelated_page_of_odd_things(agent):
    agent.add_page("Weekly syncs", "Scraps", "<table></table><img/><ul><li></li></ul>")


@pytest.mark.parametrize(
    ("step", "earned"),
    [
        (an_item_with_other_typography, {}),
        (an_unrelated_page_of_odd_things, {}),
        (junk_in_an_items_second_run, {"to-dos": 21 / 23, "prefixes": 31 / 32}),
        (a_longer_word_in_the_summary, {"summary": 22 / 23}),
    ],
)
def test_what_a_further_step_costs_the_syncs(begin, step, earned):
    attempt, agent = begin("tag-meetings", solved=True)
    step(agent)
    assert shortfalls(attempt.grade()) == pytest.approx(earned)


def test_an_empty_section_in_place_of_a_deleted_one_was_not_archived(begin):
    attempt, agent = begin("archive-and-nest")
    group = agent.graph.create(f"{agent.notebook}/sectionGroups", "Archive 2025")["id"]
    for name in agent.values.sections[:6]:
        agent.in_app("DELETE", f"sections/{agent.sections[name]}")
        agent.add_section(name, under=f"sectionGroups/{group}")
    assert attempt.grade().score == 0


def blocks_of(agent, page, kind):
    found = agent.notion.ask(f"blocks/{page}/children")["results"]
    return [block["id"] for block in found if block["type"] == kind]


def test_a_to_do_given_in_both_states_in_place_of_another_earns_neither(migrated):
    attempt, agent, pages = migrated
    *_, last = blocks_of(agent, pages["Window snags"], "to_do")
    twin = payloads.block("to_do", "Pay the deposit", checked=True)
    agent.notion.call("PATCH", f"blocks/{last}", twin)
    assert shortfalls(attempt.grade()) == pytest.approx({"text": 24 / 25, "to-dos": 28 / 30})
