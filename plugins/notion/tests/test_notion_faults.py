"""The client under limits and faults, and where its token may go."""

import json
import logging

import pytest

import deskcheck
from cloud import begun, everything_in, manifest_of, run, scene_of, solve, stand_in_process
from deskcheck import GraderError, Unavailable, UsageError
from deskcheck.testing import Attempt
from deskcheck_kit.web.pacing import Clock
from deskcheck_kit.web.server import DELAY_HEADER, Reply
from deskcheck_notion import payloads
from deskcheck_notion.access import NOTION, connect, parent_id
from deskcheck_notion.building import Builder
from deskcheck_notion.fixtures import Plan
from deskcheck_notion.proofs.agent import Agent
from deskcheck_notion.proofs.task_views import proofs
from deskcheck_notion.stand_in import NotionStandIn
from deskcheck_notion.stand_in.store import Store
from marks import MARK, marked

TASK = "notion/task-views"
BROKEN = Reply(500, {"object": "error", "code": "internal_server_error", "message": "Oops."})
LIMITED = {"object": "error", "code": "rate_limited", "message": "Slow down."}
GATEWAY = b"<html><body>Bad gateway</body></html>"


@pytest.fixture
def server():
    with NotionStandIn.in_use(socket=True) as stand_in:
        yield stand_in


@pytest.fixture
def solved(server, tmp_path):
    attempt = Attempt(TASK, tmp_path)
    solve(attempt, proofs, Plan)
    return attempt


def under_parent():
    with connect() as notion:
        return [block["id"] for block in notion.ask(f"blocks/{parent_id({})}/children")["results"]]


@pytest.mark.parametrize(
    "fault", [BROKEN, Reply(502, GATEWAY), Reply(200, GATEWAY), Reply(200, b"")]
)
def test_a_fault_midway_through_collecting_is_ridden_out(server, solved, fault):
    server.interrupt(fault, after=4, times=3)
    assert solved.grade().score == 1


@pytest.mark.parametrize(
    ("fault", "says"),
    [(BROKEN, "HTTP 500"), (Reply(200, GATEWAY), "Bad gateway"), (Reply(429, LIMITED), "HTTP 429")],
)
def test_exhausted_retries_are_an_error_and_the_episode_can_be_collected_again(
    server, solved, fault, says
):
    server.interrupt(fault, after=4, times=6)
    verdict = solved.grade()
    assert (verdict.status, verdict.score, verdict.error.retry) == ("error", None, True)
    assert says in verdict.error.cause
    assert "try again" in verdict.error.cause
    assert deskcheck.collect_and_grade(solved.episode).score == 1


def test_a_reply_of_an_unknown_shape_is_an_error(server, solved):
    server.interrupt(Reply(200, {"object": "list"}), after=2)
    assert "unknown shape" in solved.grade().error.cause


def test_a_write_that_may_have_happened_is_not_repeated_and_setup_leaves_nothing(server, tmp_path):
    server.interrupt(BROKEN, after=10)
    with pytest.raises(Unavailable, match=r"POST /v1/pages .*attempts: 1"):
        Attempt(TASK, tmp_path)
    assert under_parent() == []


def test_an_expired_token_says_what_to_do(server, solved):
    server.accounts.clear()
    verdict = solved.grade()
    assert (verdict.status, verdict.error.retry) == ("error", False)
    assert "set $DESKCHECK_NOTION_TOKEN" in verdict.error.cause


def test_another_accounts_token_does_not_see_the_episode(server, solved):
    with NOTION.using(server.open_account(), server.clock):
        assert "is not shared with the integration" in solved.grade().error.cause


def test_an_unshared_parent_says_what_to_do(server, tmp_path):
    with pytest.raises(Unavailable, match="add the integration under Connections"):
        Attempt(TASK, tmp_path, parameters={"parent": "0" * 32})


@pytest.mark.parametrize("lag", [3, 8, 20])
def test_edits_that_sync_late_are_waited_for(server, tmp_path, lag):
    attempt = Attempt(TASK, tmp_path)
    with connect() as notion:
        agent = Agent(notion, scene_of(attempt, Plan))
        table = agent.table("Team Tasks")
        notion.headers[DELAY_HEADER] = str(lag)
        agent.view(table, {"name": "By status", "type": "board"})
    assert attempt.grade().score == 0.05


def test_a_workspace_that_keeps_changing_is_an_error(server, solved):
    with connect() as notion:
        root = scene_of(solved, Plan).recall("notion", dict)["root"]
        for lag in range(1, 90, 3):
            notion.headers[DELAY_HEADER] = str(lag)
            notion.call(
                "PATCH", f"blocks/{root}/children", {"children": [payloads.block("quote", "x")]}
            )
    assert "stop the agent" in solved.grade().error.cause


def test_episodes_under_one_parent_stay_apart_and_reset_removes_only_its_own(
    server, solved, tmp_path
):
    with connect() as notion:
        own = Builder(notion, parent_id({})).page("My own notes")
    idle = Attempt(TASK, tmp_path / "second")
    assert (idle.grade().score, solved.grade().score) == (0, 1)
    _, _, second = under_parent()
    for _ in range(2):
        deskcheck.reset(solved.episode)
    assert under_parent() == [own, second]


@pytest.mark.parametrize("task", [each.id for each in deskcheck.tasks(families=["notion"])])
def test_a_solution_passes_over_a_socket_as_its_proof_does_in_memory(server, tmp_path, task):
    assert begun(task, tmp_path, solved=True)[0].grade().score == 1


def test_regrading_needs_no_server_and_no_token(tmp_path):
    with NotionStandIn.in_use(socket=True):
        attempt = Attempt(TASK, tmp_path)
        solve(attempt, proofs, Plan)
        deskcheck.collect(attempt.episode)
    assert deskcheck.grade(attempt.episode).score == 1


def test_the_token_reaches_no_episode_log_or_error_even_if_it_is_echoed(
    server, solved, tmp_path, caplog
):
    caplog.set_level(logging.DEBUG)
    token = NOTION.setting("TOKEN")
    with connect() as notion:
        Agent(notion, scene_of(solved, Plan)).page(f"Pasted: {token}")
    said = [solved.grade(), notion]
    for status in (400, 401, 500):
        server.interrupt(Reply(status, {"code": "x", "message": f"Bad header: {token}"}), times=6)
        said.append(solved.grade())
        assert "Bad header: [token]" in said[-1].error.cause
    assert b"Pasted: [token]" in everything_in(solved.episode)
    assert token.encode() not in everything_in(tmp_path)
    assert token not in repr(said) + caplog.text


def test_an_episode_cannot_choose_where_the_token_goes(server, solved):
    other = NotionStandIn(Clock())
    with other.serving():
        manifest = json.loads(manifest_of(solved).read_bytes())
        manifest["memo"]["notion"]["root"] = manifest["parameters"]["parent"] = f"{other.origin}/v1"
        manifest_of(solved).write_text(json.dumps(manifest))
        assert "which is no page" in solved.grade().error.cause
        with connect() as notion, pytest.raises(Unavailable, match="another host"):
            notion.ask(f"{other.origin}/v1/users")
        server.interrupt(Reply(307, {}, {"Location": f"{other.origin}/v1/users"}))
        with connect() as notion, pytest.raises(Unavailable, match="HTTP 307"):
            notion.ask("users")
        with connect() as notion, pytest.raises(Unavailable, match="unknown host"):
            notion.download(f"{other.origin}/files/x")
    assert other.requests == []


def test_an_episode_cannot_have_reset_trash_a_page_that_setup_did_not_make(server, solved):
    with connect() as notion:
        own = Builder(notion, parent_id({})).page("My own notes")
    journal = solved.episode / "undo.json"
    journal.write_text(journal.read_text().replace(under_parent()[0], own))
    with pytest.raises(GraderError, match="not named as setup names a page"):
        deskcheck.reset(solved.episode)
    assert own in under_parent()


@pytest.mark.parametrize(
    ("settings", "says"),
    [
        ({}, "TOKEN is not set"),
        ({"TOKEN": "two\nlines"}, "characters that no token has"),
        ({"TOKEN": "t", "URL": "https://example.invalid"}, "may only name a stand-in"),
        ({"TOKEN": "t", "URL": "http://127.0.0.1:1@example.invalid"}, "may only name a stand-in"),
    ],
)
def test_bad_settings_are_refused_before_anything_is_sent(settings, says):
    named = {NOTION.variable(name): value for name, value in settings.items()}
    with NOTION.using(named, Clock()), pytest.raises(Unavailable, match=says):
        connect()


@pytest.mark.parametrize(
    "given",
    [
        "393ABC1EEDCD80F3813BE205934558C6",
        " 393abc1e-edcd-80f3-813b-e205934558c6 ",
        "https://www.notion.so/team/Cafe-393abc1eedcd80f3813be205934558c6?pvs=4",
        "https://app.notion.com/p/393abc1eedcd80f3813be205934558c6/#0123",
    ],
)
def test_the_parent_may_be_an_id_or_an_address(given):
    assert parent_id({"parent": given}) == "393abc1e-edcd-80f3-813b-e205934558c6"


def test_a_parent_that_is_neither_is_refused():
    with pytest.raises(UsageError, match="'My page' is not a page's id or address"):
        parent_id({"parent": "My page"})


def test_doctor_and_setup_notice_a_lack_of_members(server, tmp_path, monkeypatch):
    def missing():
        (diagnosis,) = deskcheck.doctor([TASK], machine=str(tmp_path)).tasks
        return [lack.what for lack in diagnosis.missing]

    (tmp_path / "home").mkdir()
    monkeypatch.setenv("DESKCHECK_NOTION_TOKEN", NOTION.setting("TOKEN"))
    assert missing() == []
    (workspace,) = server.accounts.values()
    workspace.people = dict(zip(workspace.people, ("Sam", "Sam", "Kim"), strict=True))
    assert missing() == ["2 workspace members with different names"]
    with pytest.raises(Unavailable, match="Invite another member"):
        Attempt(TASK, tmp_path / "attempt")


def test_the_command_line_works_against_the_stand_in_command(tmp_path, monkeypatch):
    with stand_in_process("notion") as variables:
        for name, value in variables.items():
            monkeypatch.setenv(name, value)
        attempt = Attempt(TASK, tmp_path)
        solve(attempt, proofs, Plan)
        graded = run("grade", attempt.episode, "--machine", attempt.root, "--json")
    assert (graded.returncode, json.loads(graded.stdout)["score"]) == (0, 1)


def test_an_episode_has_only_the_ids_of_people(begin, monkeypatch):
    describe, described = Store.user, []

    def with_address(store, user_id):
        described.append(user_id)
        return describe(store, user_id) | {"name": MARK + user_id, "person": {"email": MARK}}

    monkeypatch.setattr(Store, "user", with_address)
    attempt, _ = begin("task-views", solved=True)
    assert attempt.grade().status == "passed"
    assert described
    assert marked(attempt.episode) == []
