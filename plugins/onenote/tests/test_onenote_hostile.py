"""What an agent can build in OneNote to stall its grader, or to turn a zero into an error."""

import io

import pytest
from PIL import Image

from cloud import criterion
from deskcheck import limits
from deskcheck.testing import lost
from deskcheck_notion import lifecycle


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
        (very_many_pages, "reading the notebook is over the limit of 150 requests"),
    ],
)
def test_content_without_end_is_refused_and_fails(begin, build, says):
    attempt, agent = begin("tag-meetings")
    build(agent)
    verdict = attempt.grade()
    assert verdict.status == "failed"
    assert says in verdict.criteria[0].observed


@pytest.mark.parametrize("slug", ["tag-meetings", "split-section"])
def test_a_notebook_that_graph_says_was_deleted_fails(begin, server, slug):
    attempt, agent = begin(slug, solved=True)
    (library,) = server.accounts.values()
    library.remove(library.items[agent.notebook.removeprefix("notebooks/")])
    assert attempt.grade().status == "failed"


def many_pixels():
    file = io.BytesIO()
    Image.new("1", (7_000, 7_000)).save(file, "PNG")
    return file.getvalue()


def many_bytes():
    return bytes(limits.DOCUMENT_SIZE.most + 1)


@pytest.mark.parametrize(
    ("make", "limit"), [(many_pixels, "40,000,000 pixels"), (many_bytes, "16 MiB")]
)
def test_a_huge_image_in_notion_is_refused_and_costs_its_page(migrated, notion_server, make, limit):
    attempt, _, _ = migrated
    (workspace,) = notion_server.accounts.values()
    next(iter(workspace.uploads.values())).content = make()
    verdict = attempt.grade()
    assert lost(verdict) == {"images-and-tables"}
    assert f"is over the limit of {limit}" in criterion(verdict, "images-and-tables").observed


def test_images_that_would_fill_the_disk_are_refused_and_fail(migrated, monkeypatch):
    attempt, _, _ = migrated
    monkeypatch.setattr(lifecycle.limits, "FOLDER_SIZE", limits.Limit(2_000, "bytes"))
    verdict = attempt.grade()
    assert verdict.status == "failed"
    assert "the size of the images is over the limit" in verdict.criteria[0].observed
