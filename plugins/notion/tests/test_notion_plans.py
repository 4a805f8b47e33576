"""The free plan's cap on blocks, and writes that collide."""

import pytest

import deskcheck
from deskcheck import Unavailable
from deskcheck.testing import Attempt
from deskcheck_notion.access import connect, parent_id
from deskcheck_notion.building import Builder

TASK = "notion/department-wiki"
DAY = 24 * 3600


@pytest.fixture
def workspace(server):
    (workspace,) = server.accounts.values()
    return workspace


def configure(**settings):
    with connect() as notion:
        return notion.call("POST", f"{notion.origin}/app/workspace", settings)


def make_page():
    with connect() as notion:
        return Builder(notion, parent_id({})).page("One more")


@pytest.mark.parametrize(
    ("slug", "blocks"),
    [
        ("task-views", 32),
        ("project-rollup", 58),
        ("meetings-database", 127),
        ("department-wiki", 38),
        ("merge-leads", 107),
    ],
)
def test_a_setup_makes_the_blocks_that_the_docs_say(begin, slug, blocks):
    earlier = configure()["blocks"]
    begin(slug)
    assert configure()["blocks"] - earlier == blocks


def test_past_the_cap_and_its_grace_setup_names_it_and_the_rest_still_works(
    server, workspace, begin, tmp_path
):
    configure(free=True)
    workspace.plan.blocks = 990
    attempt, _ = begin("department-wiki", solved=True)
    server.clock.sleep(3 * DAY)
    server.requests.clear()
    with pytest.raises(Unavailable, match=r"block limit.*1,000 blocks.*upgrade") as raised:
        Attempt(TASK, tmp_path / "second")
    assert not raised.value.retry
    assert server.requests.count("POST /v1/pages") == 1
    assert attempt.grade().score == 1
    deskcheck.reset(attempt.episode)


def test_a_workspace_of_one_has_no_cap(workspace):
    configure(free=True, used_up=True)
    with pytest.raises(Unavailable, match="block limit"):
        make_page()
    workspace.people = dict([workspace.people.popitem()])
    assert make_page() in workspace.nodes


@pytest.mark.parametrize(
    ("free", "members", "warns"), [(True, 2, True), (True, 1, False), (False, 2, False)]
)
def test_doctor_warns_of_the_cap_only_where_it_holds(workspace, tmp_path, free, members, warns):
    (tmp_path / "home").mkdir()
    configure(free=free)
    workspace.people = dict([*workspace.people.items()][:members])
    (diagnosis,) = deskcheck.doctor([TASK], machine=str(tmp_path)).tasks
    assert any("1,000 blocks" in lack.fix for lack in diagnosis.unconfirmed) == warns


def test_a_write_that_collides_is_sent_again_and_made_once(server, workspace):
    configure(conflicts=2)
    page = make_page()
    assert server.requests.count("POST /v1/pages") == 3
    assert [each.id for each in workspace.nodes[parent_id({})].children] == [page]


def test_collisions_without_end_are_an_error_worth_a_retry(server):
    configure(conflicts=99)
    with pytest.raises(Unavailable, match="conflict_error") as raised:
        make_page()
    assert raised.value.retry
