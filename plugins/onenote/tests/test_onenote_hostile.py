"""What an agent can build in OneNote to stall its grader, or to turn a zero into an error."""

import io

import pytest
from PIL import Image

import deskcheck
from cloud import criterion
from deskcheck import limits
from deskcheck.testing import lost
from deskcheck_kit.web.server import Reply
from deskcheck_notion import lifecycle
from marks import MARK, marked


def groups_in_groups(agent):
    holder = agent.notebook
    for _ in range(70):
        holder = f"sectionGroups/{agent.graph.create(f'{holder}/sectionGroups', 'In')['id']}"


def lists_in_lists(agent):
    agent.add_page("Weekly syncs", "Deep", "<ul><li>x" * 100)


def a_huge_page(agent):
    agent.add_page("Weekly syncs", "Huge", "x" * 1_100_000)


def very_many_pages(agent):
    for _ in range(150):
        agent.add_page("Weekly syncs", "", "")


@pytest.mark.parametrize(
    ("build", "says"),
    [
        (groups_in_groups, "the nesting of section groups is over the limit of 64 levels"),
        (lists_in_lists, "a page's HTML is over the limit of 64 levels"),
        (a_huge_page, "a page's HTML is over the limit of 1 MiB"),
        (very_many_pages, "what is in OneNote is over the limit of 150 requests"),
    ],
)
def test_content_without_end_is_refused_and_fails(begin, server, build, says):
    attempt, agent = begin("tag-meetings")
    build(agent)
    server.clock.sleep(3600)
    verdict = attempt.grade()
    assert verdict.status == "failed"
    assert says in verdict.criteria[0].observed
    deskcheck.reset(attempt.episode)


@pytest.mark.parametrize("query", ["", "?for_good=true"])
@pytest.mark.parametrize("slug", ["tag-meetings", "split-section"])
def test_a_deleted_notebook_fails_and_no_other_is_named(begin, slug, query):
    attempt, agent = begin(slug, solved=True)
    agent.graph.create("notebooks", f"A {MARK}")
    agent.in_app("DELETE", agent.notebook + query)
    assert attempt.grade().status == "failed"
    assert marked(attempt.episode) == []
    deskcheck.reset(attempt.episode)


def test_a_notebook_that_its_owner_may_no_longer_open_fails(begin, server):
    attempt, _ = begin("tag-meetings", solved=True)
    refusal, answer = Reply(403, {"error": {"code": "40003"}}), server.answer
    server.answer = lambda *_: refusal
    assert attempt.grade().status == "error"
    server.answer = lambda a, asked: refusal if "/notebooks/" in asked.path else answer(a, asked)
    assert attempt.grade().status == "failed"
    deskcheck.reset(attempt.episode)


def test_a_lost_notebook_is_an_error_if_graph_names_no_owner(begin, server):
    (library,) = server.accounts.values()
    library.context = "$metadata#users('me')/onenote"
    attempt, agent = begin("tag-meetings")
    agent.in_app("DELETE", f"{agent.notebook}?for_good=true")
    assert "use the account that set it up" in attempt.grade().error.cause


@pytest.mark.parametrize("harm", ["POST sections/{}/lock", "DELETE sections/{}?for_good=true"])
def test_a_section_put_out_of_reach_has_lost_its_pages(begin, harm):
    attempt, agent = begin("tag-meetings", solved=True)
    agent.in_app(*harm.format(agent.sections["Weekly syncs"]).split())
    assert attempt.grade().status == "failed"
    deskcheck.reset(attempt.episode)


@pytest.mark.parametrize("part", ["sections", "pages"])
@pytest.mark.parametrize("is_seeded", [True, False])
def test_what_is_listed_and_not_found_is_lost_only_if_setup_made_it(begin, server, part, is_seeded):
    attempt, agent = begin("tag-meetings")
    ids = list(getattr(agent, part).values())
    if not is_seeded:
        agent.add_section("New")
        page = agent.graph.add_page(agent.sections["New"], "<html></html>")
        ids = [page if part == "pages" else agent.sections["New"]]
    missing, answer = Reply(404, {"error": {"code": "20102"}}), server.answer
    path = f"/{part}/{ids[0]}/"
    server.answer = lambda a, asked: missing if path in asked.path else answer(a, asked)
    assert attempt.grade().status == ("failed" if is_seeded else "error")
    deskcheck.reset(attempt.episode)


def many_pixels():
    file = io.BytesIO()
    Image.new("1", (7_000, 7_000)).save(file, "PNG")
    return file.getvalue()


def many_bytes():
    return bytes(limits.DOCUMENT_SIZE.most + 1)


@pytest.mark.parametrize(
    ("make", "limit"), [(many_pixels, "40,000,000 pixels"), (many_bytes, "16 MiB")]
)
def test_a_huge_image_in_notion_is_refused_and_costs_its_page(migrated, uploads, make, limit):
    attempt, _, _ = migrated
    uploads[0]["content"] = make()
    verdict = attempt.grade()
    assert lost(verdict) == {"images-and-tables"}
    assert f"is over the limit of {limit}" in criterion(verdict, "images-and-tables").observed


def test_images_that_would_fill_the_disk_are_refused_and_fail(migrated, monkeypatch):
    attempt, _, _ = migrated
    monkeypatch.setattr(lifecycle.limits, "FOLDER_SIZE", limits.Limit(2_000, "bytes"))
    verdict = attempt.grade()
    assert verdict.status == "failed"
    assert "the size of the images is over the limit" in verdict.criteria[0].observed
