"""What an agent can build in Notion to stall its grader, or to turn a zero into an error."""

from uuid import uuid4

import pytest

import deskcheck
from deskcheck import OverLimit
from deskcheck_kit.web.server import Reply
from deskcheck_notion import payloads
from deskcheck_notion.access import parent_id
from deskcheck_notion.readers.filters import selected
from deskcheck_notion.readers.model import Database, Page
from deskcheck_notion.stand_in.store import Node

LONGEST_BLOCK = payloads.block("paragraph", *["x" * 2_000] * 100)


def synced(agent, holder, *children):
    block = {"synced_block": {"synced_from": None, "children": children}}
    return agent.append(holder, block)[0]


def mirror(original):
    return {"synced_block": {"synced_from": {"block_id": original}}}


def pages_in_pages(agent):
    page = None
    for _ in range(70):
        page = agent.page("Deeper", under=page)


def a_block_that_mirrors_itself(agent):
    original = synced(agent, agent.root)
    agent.append(original, mirror(original))


def mirrors_that_double(agent):
    original = synced(agent, agent.root, payloads.block("paragraph", "x"))
    for _ in range(30):
        original = synced(agent, agent.root, mirror(original), mirror(original))


def one_long_block_mirrored(agent):
    agent.append(agent.root, *[mirror(synced(agent, agent.root, LONGEST_BLOCK))] * 50)


def a_huge_page(agent):
    agent.page("Huge", [LONGEST_BLOCK] * 45)


@pytest.mark.parametrize(
    ("build", "says"),
    [
        (pages_in_pages, "the nesting of pages and blocks is over the limit of 64 levels"),
        (a_block_that_mirrors_itself, "the nesting of pages and blocks is over the limit"),
        (mirrors_that_double, "what is in Notion is over the limit of 1,000 requests"),
        (one_long_block_mirrored, "what is in Notion is over the limit of 16 MiB"),
        (a_huge_page, "a reply is over the limit of 16 MiB"),
    ],
)
def test_content_without_end_is_refused_and_fails(begin, build, says):
    attempt, agent = begin("department-wiki")
    build(agent)
    verdict = attempt.grade()
    assert verdict.status == "failed"
    assert says in verdict.criteria[0].observed
    deskcheck.reset(attempt.episode)


def test_a_reply_too_deep_to_parse_is_refused_and_fails(begin, server):
    attempt, _ = begin("department-wiki")
    server.interrupt(Reply(200, b'{"a":' * 100_000))
    verdict = attempt.grade()
    assert verdict.status == "failed"
    assert "over the limit of 64 levels" in verdict.criteria[0].observed


def test_a_filter_nested_without_end_is_refused():
    condition = {}
    for _ in range(2_000):
        condition = {"and": [condition]}
    with pytest.raises(OverLimit, match="what is in Notion is over the limit of 64 levels"):
        selected(Database("", "", "", "", (), (Page("", "", ""),)), condition, None)


def test_rows_that_are_related_in_a_ring_are_not_followed(begin):
    attempt, agent = begin("task-views", solved=True)
    table = agent.table("Team Tasks")
    agent.define(table, {"Next": {"relation": {"data_source_id": table.id, "dual_property": {}}}})
    first, second, *_ = agent.rows(table).values()
    for row in (first, second):
        agent.fill(row, {"Next": payloads.value("relation", first, second)})
    assert attempt.grade().score == 1


@pytest.mark.parametrize("path", ["DELETE pages/{}", "POST pages/{}/restrict"])
def test_the_parent_put_out_of_reach_fails_while_the_integration_is_the_same(begin, server, path):
    attempt, agent = begin("task-views", solved=True)
    agent.in_app(*path.format(parent_id({})).split())
    assert attempt.grade().status == "failed"
    (workspace,) = server.accounts.values()
    workspace.bot = str(uuid4())
    assert "is not shared with the integration" in attempt.grade().error.cause


def test_the_parent_in_the_trash_fails_though_the_tasks_page_does_not_say_so(begin, monkeypatch):
    attempt, agent = begin("task-views", solved=True)
    agent.trash(parent_id({}))
    monkeypatch.setattr(Node, "is_trashed", property(lambda node: node.in_trash))
    assert attempt.grade().status == "failed"


def moved_away(agent, node):
    parent = {"parent": {"page_id": parent_id({})}}
    if node.kind == "page":
        agent.notion.call("POST", f"pages/{node.id}/move", parent)
    else:
        agent.notion.call("PATCH", f"databases/{node.id}", parent)


HARMS = {
    "trashed": lambda agent, node: agent.trash(node.id),
    "deleted": lambda agent, node: agent.in_app("DELETE", f"pages/{node.id}"),
    "restricted": lambda agent, node: agent.in_app("POST", f"pages/{node.id}/restrict"),
    "moved": moved_away,
}


@pytest.mark.parametrize("harm", HARMS)
@pytest.mark.parametrize(
    ("slug", "held_by", "kind"),
    [
        ("task-views", "page", "database"),
        ("task-views", "data_source", "page"),
        ("project-rollup", "page", "database"),
        ("meetings-database", "page", "database"),
        ("meetings-database", "data_source", "page"),
        ("department-wiki", "page", "page"),
    ],
)
def test_what_is_put_out_of_reach_is_lost(begin, server, slug, held_by, kind, harm):
    attempt, agent = begin(slug, solved=True)
    (store,) = server.accounts.values()
    inside = (n for n in store.nodes.values() if store.nodes[agent.root] in [*n.lineage()][1:])
    *_, node = (n for n in inside if (n.parent.kind, n.kind, n.template) == (held_by, kind, False))
    HARMS[harm](agent, node)
    assert attempt.grade().status in {"failed", "partial"}
    deskcheck.reset(attempt.episode)


@pytest.mark.parametrize("harm", ["trashed", "deleted", "restricted"])
def test_the_tasks_page_put_out_of_reach_fails(begin, server, harm):
    attempt, agent = begin("task-views", solved=True)
    (store,) = server.accounts.values()
    HARMS[harm](agent, store.nodes[agent.root])
    assert attempt.grade().status == "failed"
    deskcheck.reset(attempt.episode)
