"""The Graph client under limits and faults, and where its token may go."""

import json
import logging
from dataclasses import replace

import pytest

import deskcheck
from cloud import begun, everything_in, manifest_of, run, scene_of, solve, stand_in_process
from deskcheck import GraderError, Unavailable
from deskcheck.testing import Attempt
from deskcheck_kit.web.pacing import Clock, Ledger
from deskcheck_kit.web.server import Reply
from deskcheck_notion.stand_in import NotionStandIn
from deskcheck_onenote import template
from deskcheck_onenote.access import ONENOTE, connect
from deskcheck_onenote.fixtures import Garden
from deskcheck_onenote.proofs.agent import Agent
from deskcheck_onenote.proofs.garden_by_touch import proofs
from deskcheck_onenote.readers.paging import listed, pages_of
from deskcheck_onenote.stand_in import GraphStandIn
from deskcheck_onenote.stand_in.library import Item
from marks import MARK, marked

TASK = "onenote/garden-by-touch"
NESTED = "onenote/split-section"


def failure(status, code, **headers):
    return Reply(status, {"error": {"code": code, "message": "It failed."}}, headers)


@pytest.fixture
def server():
    with GraphStandIn.in_use(socket=True) as stand_in:
        yield stand_in


@pytest.fixture
def solved(server, tmp_path):
    attempt = Attempt(TASK, tmp_path)
    solve(attempt, proofs, Garden)
    return attempt


@pytest.fixture
def library(server):
    (library,) = server.accounts.values()
    return library


def named(library, name):
    return next(item for item in library.items.values() if item.name == name)


@pytest.mark.parametrize("task", [each.id for each in deskcheck.tasks(families=["onenote"])])
def test_a_solution_passes_over_a_socket_as_its_proof_does_in_memory(server, tmp_path, task):
    with NotionStandIn.in_use(server.clock, socket=True):
        assert begun(task, tmp_path, solved=True)[0].grade().score == 1


def test_more_than_100_pages_and_more_than_20_sections_are_all_listed(library):
    notebook = library.add("notebooks", "Big", None)
    sections = [library.add("sections", f"S{n:02}", notebook) for n in range(45)]
    titles = [library.add("pages", f"P{n}", sections[0]).name for n in range(230)]
    with connect() as graph:
        assert len(listed(graph.ask, f"notebooks/{notebook.id}/sections")) == 45
        assert [page["title"] for page in pages_of(graph.ask, sections[0].id)] == titles


@pytest.mark.parametrize(
    ("reply", "seconds"),
    [
        (failure(429, "20166"), 4 + 8 + 16 + 32),
        (failure(400, "10007"), 4 + 8 + 16 + 32),
        (failure(429, "20166", **{"Retry-After": "2"}), 4 * 2),
    ],
)
def test_a_throttled_write_is_tried_again(server, reply, seconds):
    server.interrupt(reply, times=4)
    began = server.clock.now()
    with connect() as graph:
        assert graph.create("notebooks", "New")["displayName"] == "New"
    assert server.clock.now() - began == pytest.approx(seconds)


@pytest.mark.parametrize("fault", [failure(500, "19999"), Reply(504, b"<html>Timeout</html>")])
def test_a_fault_midway_is_ridden_out_or_else_is_an_error(server, solved, fault):
    server.interrupt(fault, after=9, times=5)
    assert solved.grade().score == 1
    server.interrupt(fault, after=9, times=6)
    verdict = solved.grade()
    assert (verdict.status, verdict.error.retry) == ("error", True)


def test_a_page_listed_before_its_content_has_synced_is_read_again(server, solved):
    server.requests.clear()
    server.interrupt(failure(404, "20102"), after=4)
    assert solved.grade().score == 1
    readings = server.requests.count(server.requests[0])
    assert readings == 3


def test_a_first_edit_that_syncs_after_two_idle_readings_is_seen(server, tmp_path):
    attempt = Attempt(TASK, tmp_path)
    with connect() as graph:
        agent = Agent(graph, scene_of(attempt, Garden))
        agent.lag = 110
        agent.move("Seed list", after=agent.pages["Spring plan"], level=1)
    assert attempt.grade().score == 0.2


def test_a_notebook_that_cannot_be_found_and_an_expired_token_say_what_to_do(server, solved):
    with ONENOTE.using(server.open_account(), server.clock):
        assert "use the account that set it up" in solved.grade().error.cause
    server.accounts.clear()
    assert "deskcheck onenote sign-in" in solved.grade().error.cause


def test_setup_refuses_to_start_what_the_hour_has_no_room_for(server, library, tmp_path):
    first = Attempt(NESTED, tmp_path / "first")
    first.grade()
    deskcheck.reset(first.episode)
    made = len(server.requests)
    assert made < 400
    with pytest.raises(
        Unavailable, match=r"limit on requests is used up: try again in \d+ minutes"
    ):
        Attempt(NESTED, tmp_path / "second")
    assert len(server.requests) == made
    server.clock.sleep(3600)
    assert Attempt(NESTED, tmp_path / "second").grade().score == 0


def test_separate_processes_share_one_count_of_requests(server, tmp_path, monkeypatch):
    monkeypatch.setattr(server, "slow_down", lambda _: pytest.fail("too fast"))

    def process(requests):
        with connect() as graph:
            graph.pace = replace(graph.pace, ledger=Ledger(ONENOTE.rates, tmp_path / "requests"))
            for _ in range(requests):
                graph.ask("notebooks")

    process(250)
    with pytest.raises(Unavailable, match="try again in 57 minutes"):
        process(250)
    assert len(server.requests) == 400


def test_the_token_reaches_no_episode_log_or_error(server, solved, tmp_path, caplog):
    caplog.set_level(logging.DEBUG)
    token = ONENOTE.setting("TOKEN")
    with connect() as graph:
        Agent(graph, scene_of(solved, Garden)).add_page("Inbox", "Pasted", f"<p>{token}</p>")
    said = [solved.grade()]
    server.interrupt(Reply(401, {"error": {"code": "40001", "message": f"Not {token}"}}))
    said.append(solved.grade())
    assert b">[token]<" in everything_in(solved.episode)
    assert token.encode() not in everything_in(tmp_path)
    assert token not in repr(said) + caplog.text


def test_neither_a_next_link_nor_an_episode_can_send_the_token_elsewhere(server, solved):
    other = GraphStandIn(Clock())
    with other.serving():
        link = {"value": [], "@odata.nextLink": f"{other.origin}/v1.0/me/onenote/notebooks"}
        server.interrupt(Reply(200, link), after=1)
        assert "pointed to another host" in solved.grade().error.cause

        manifest = json.loads(manifest_of(solved).read_bytes())
        manifest["memo"]["onenote"] = {"notebook": other.origin, "site": f"../../{other.origin}"}
        manifest_of(solved).write_text(json.dumps(manifest))
        assert "cannot be found" in solved.grade().error.cause
    assert other.requests == []


def test_reset_leaves_a_notebook_that_setup_did_not_make(library, solved):
    journal = solved.episode / "undo.json"
    ours = json.loads(manifest_of(solved).read_bytes())["memo"]["onenote"]["notebook"]
    journal.write_text(journal.read_text().replace(ours, named(library, template.NOTEBOOK).id))
    with pytest.raises(GraderError, match="not named as setup names a notebook"):
        deskcheck.reset(solved.episode)
    assert len(named(library, template.SECTION).children) == 40


def test_a_site_is_used_for_every_request_and_remembered(server, tmp_path):
    account, site = server.open_account(), "contoso.sharepoint.com,1111,2222"
    with ONENOTE.using(account | {"DESKCHECK_ONENOTE_SITE": site}, server.clock):
        attempt = Attempt(NESTED, tmp_path)
    with ONENOTE.using(account, server.clock):
        assert attempt.grade().score == 0
        deskcheck.reset(attempt.episode)
    assert all(f" /v1.0/sites/{site}/onenote/" in request for request in server.requests)


def test_doctor_passes_the_template_only_once_it_is_made_and_indented(library, tmp_path):
    def missing():
        (diagnosis,) = deskcheck.doctor(
            [NESTED], machine=deskcheck.MachineSpec(str(tmp_path), "windows")
        ).tasks
        return [lack.what for lack in diagnosis.missing]

    (tmp_path / "home").mkdir()
    named(library, template.NOTEBOOK).remove()
    assert missing() == [template.NEED.what]
    with pytest.raises(Unavailable, match="deskcheck onenote template"):
        Attempt(NESTED, tmp_path / "attempt")
    for _ in range(2):
        with connect() as graph:
            template.create(graph)
    assert missing() == [template.NEED.what]
    for page in named(library, template.SECTION).children:
        page.level = page.name.count("sub")
    assert missing() == []


def test_the_command_line_works_against_the_stand_in_command(tmp_path, monkeypatch):
    with stand_in_process("onenote") as variables:
        for name, value in variables.items():
            monkeypatch.setenv(name, value)
        attempt = Attempt(TASK, tmp_path)
        solve(attempt, proofs, Garden)
        graded = run("grade", attempt.episode, "--machine", attempt.root, "--json")
    assert (graded.returncode, json.loads(graded.stdout)["score"]) == (0, 1)


def test_an_episode_names_no_author(begin, monkeypatch):
    describe, author = Item.describe, {"createdBy": {"user": {"displayName": MARK}}}
    monkeypatch.setattr(Item, "describe", lambda *args, **kw: describe(*args, **kw) | author)
    attempt, _ = begin("tag-meetings", solved=True)
    assert attempt.grade().status == "passed"
    assert marked(attempt.episode) == []


def copy_template(library):
    with connect() as graph:
        notebook = library.add("notebooks", "Target", None)
        graph.copy_section(named(library, template.SECTION).id, notebook.id, "Copy")


def test_a_copy_is_followed_at_its_operation_location_until_it_is_complete(server, library):
    server.interrupt(Reply(200, {"status": "Running"}), after=1, times=2)
    copy_template(library)
    (operation,) = library.operations
    assert server.requests[1:] == [f"GET /v1.0/me/onenote/operations/{operation}"] * 3


@pytest.mark.parametrize(
    ("reply", "after", "says"),
    [
        (Reply(200, {"status": "Failed", "error": {"code": "20280"}}), 1, "failed to copy.*20280"),
        (Reply(200, {"status": "Running"}), 1, "did not finish copying"),
        (Reply(202), 0, "did not say where"),
        (Reply(202, headers={"Operation-Location": "http://127.0.0.1:0/"}), 0, "another host"),
    ],
)
def test_a_copy_that_goes_wrong_says_how(server, library, reply, after, says):
    server.interrupt(reply, after=after, times=20)
    with pytest.raises(Unavailable, match=says):
        copy_template(library)


@pytest.mark.parametrize("code", ["10003", "10014"])
def test_a_write_that_graph_was_too_busy_for_is_sent_again(server, code):
    server.interrupt(failure(503, code))
    with connect() as graph:
        assert graph.create("notebooks", "Once")["displayName"] == "Once"


@pytest.mark.parametrize(
    ("status", "code", "says"),
    [
        (403, "10008", "delete the notebooks that earlier episodes left"),
        (507, "30101", "OneDrive is full"),
        (404, "30108", "no OneDrive yet"),
    ],
)
def test_a_fault_of_the_account_is_named_and_is_no_lost_notebook(
    server, solved, status, code, says
):
    server.interrupt(failure(status, code))
    verdict = solved.grade()
    assert (verdict.status, verdict.error.retry) == ("error", False)
    assert says in verdict.error.cause
