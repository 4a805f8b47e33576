import json
import re

import pytest

import deskcheck
from cloud import criterion, everything_in, manifest_of
from deskcheck.testing import FamilyTests, lost
from deskcheck_notion import payloads
from deskcheck_notion.access import NOTION
from deskcheck_onenote.access import ONENOTE, connect
from deskcheck_onenote.drafts import paragraph
from deskcheck_onenote.proofs.agent import Agent


class TestFamily(FamilyTests):
    family = "onenote"
    seeds = (1,)


def test_the_catalogs_ids_and_weights():
    found = {
        t.catalog_id[-3:]: [c.weight for c in t.criteria if c.weight]
        for t in deskcheck.tasks(families=["onenote"])
    }
    assert found == {
        "T04": [40, 50, 10],
        "T08": [40, 20, 15, 25],
        "T13": [15, 55, 20, 10],
        "T16": [20, 25, 35, 20],
        "T18": [50, 20, 30],
    }


def test_seed_0_of_the_lab_has_six_old_sections_and_twelve_subpages(begin):
    attempt, agent = begin("archive-and-nest", solved=True)
    assert '"Archive 2025"' in attempt.prepared.instruction
    assert sorted(agent.sections) == ["2025 Stocks", "Assays 2026", "Protocols"]
    rows = agent.csv("~/input/subpages.csv")
    assert (len(rows), rows[2]) == (12, ["Checking buffer", "Checking controls", "2"])
    archived, nesting, _ = attempt.grade().criteria
    assert archived.observed.startswith("6 of 6 right")
    assert 'Checking buffer: level 2 under "Checking controls"' in nesting.expected


def test_seed_0_of_the_syncs_has_23_actions_and_9_decisions_on_8_pages(begin):
    attempt, agent = begin("tag-meetings")
    html = "".join(agent.graph.ask(f"pages/{page}/content") for page in agent.pages.values())
    assert (len(agent.pages), html.count(">AI: "), html.count(">DECISION: ")) == (8, 23, 9)
    tallies = [each.observed.partition(";")[0] for each in attempt.grade().criteria[:3]]
    assert tallies == ["0 of 23 right", "0 of 9 right", "0 of 32 right"]


def test_seed_0_of_the_handbook_keeps_the_templates_nesting(begin):
    attempt, agent = begin("split-section", solved=True)
    assert sorted(agent.sections) == ["Accounts", "Hardware", "Procedures", "Vendors"]
    assert ["Porto inventory", "Vendors"] in agent.csv("~/input/page_topics.csv")
    _, moved, nesting, _ = attempt.grade().criteria
    assert moved.observed.startswith("40 of 40 right")
    assert nesting.observed.startswith(
        '20 of 20 right; Porto inventory: level 1 under "Cork contacts"'
    )
    assert 'Lyon renewals: level 2 under "Porto handover"' in nesting.expected


def test_seed_0_of_the_garden_carries_its_list_in_the_instruction(begin):
    attempt, _ = begin("garden-by-touch")
    assert attempt.prepared.files == ()
    moves = re.findall(r'- "(.+)" to "(.+)"', attempt.prepared.instruction)
    assert (len(moves), moves[0]) == (7, ("Sowing tomatoes", "Front bed"))
    _, subpage, to_dos = attempt.grade().criteria
    assert subpage.expected == 'Seed list: level 1 under "Spring plan"'
    assert re.findall("Buy[^:]*", to_dos.expected) == [
        "Buy seed trays",
        "Buy netting",
        "Buy grit",
        "Buy twine",
        "Buy compost",
    ]


def test_seed_0_of_the_remodel_is_compared_across_the_services(migrated):
    attempt, _, pages = migrated
    verdict = attempt.grade()
    assert (verdict.score, len(pages), next(iter(pages))) == (1, 25, "Window snags")
    assert criterion(verdict, "to-dos").expected.startswith(
        'Window snags: "[ ] pay the deposit", "[x] book the fitter", "[ ] clear the room"'
    )
    assert (
        "Supplier, Price / Müller Bros, 403 / Norfield, 669"
        in criterion(verdict, "images-and-tables").expected
    )


def test_the_episode_holds_the_images_and_no_token_or_signature(migrated, uploads):
    attempt, _, _ = migrated
    attempt.grade()
    stored = everything_in(attempt.episode)
    assert len(uploads) == 10
    for upload in uploads:
        assert upload["content"] in stored
        assert upload["signature"].encode() not in stored
    assert NOTION.setting("TOKEN").encode() not in stored
    assert ONENOTE.setting("TOKEN").encode() not in stored


@pytest.mark.parametrize(
    ("image", "says"), [("link", "is only a link"), ("junk", "it is not a picture")]
)
def test_an_image_that_is_a_link_or_junk_is_wrong_and_no_error(
    migrated, notion_server, image, says
):
    attempt, agent, pages = migrated
    blocks = agent.notion.ask(f"blocks/{pages['Lighting snags']}/children")["results"]
    agent.trash(next(block["id"] for block in blocks if block["type"] == "image"))
    link = {"external": {"url": f"{notion_server.origin}/never-fetched"}}
    junk = {"file_upload": {"id": agent.notion.upload("a.png", b"\x89PNG junk", "image/png")}}
    agent.append(pages["Lighting snags"], {"image": link if image == "link" else junk})
    verdict = attempt.grade()
    assert lost(verdict) == {"images-and-tables"}
    assert says in criterion(verdict, "images-and-tables").observed
    assert "GET /never-fetched" not in notion_server.requests


def test_padding_a_page_loses_its_text_and_a_blank_to_do_is_ignored(migrated):
    attempt, agent, pages = migrated
    agent.append(pages["Window snags"], payloads.block("to_do"), payloads.block("paragraph"))
    assert attempt.grade().score == 1
    agent.append(pages["Window snags"], payloads.block("paragraph", "Or 14 days and 740 euros."))
    assert lost(attempt.grade()) == {"text"}


def test_a_page_or_a_remark_that_was_not_in_onenote_is_an_addition(migrated):
    attempt, agent, pages = migrated
    agent.page("Ideas", under=pages["Window snags"])
    agent.append(agent.children()["Kitchen remodel"], payloads.block("paragraph", "Copied today."))
    verdict = attempt.grade()
    assert lost(verdict) == {"pages", "text"}
    assert 'Window snags: it adds "a child_page"' in criterion(verdict, "text").observed


def test_reset_empties_both_services(migrated):
    attempt, agent, _ = migrated
    with connect() as graph:
        deskcheck.reset(attempt.episode)
        assert Agent(graph, agent.scene).pages == {}
    assert agent.notion.live_page(agent.root) is None


def test_a_renamed_copy_is_still_a_copy(begin):
    attempt, agent = begin("garden-by-touch", solved=True)
    original = agent.pages["Sowing tomatoes"]
    agent.copy("Sowing tomatoes", "Inbox")
    agent.graph.edit_page(original, [{"target": "title", "action": "replace", "content": "Old"}])
    verdict = attempt.grade()
    assert (verdict.score, lost(verdict)) == (0, {"moves", "notebook-kept"})
    assert "Sowing tomatoes: 2 copies, in " in criterion(verdict, "moves").observed


def test_an_empty_page_of_the_right_title_is_not_the_page(begin):
    attempt, agent = begin("split-section", solved=True)
    agent.graph.delete_page(agent.pages["Tartu checklist"])
    agent.add_page("Hardware", "Tartu checklist", "")
    assert lost(attempt.grade()) == {"moved", "misc-deleted", "notebook-kept"}


def test_a_deleted_section_in_the_recycle_bin_is_deleted(begin):
    attempt, agent = begin("split-section", solved=True)
    group = agent.graph.create(f"{agent.notebook}/sectionGroups", "OneNote_RecycleBin")
    agent.add_section("Misc", group["id"])
    assert attempt.grade().score == 1


def test_a_line_left_beside_its_tagged_twin_earns_nothing(begin):
    attempt, agent = begin("tag-meetings", solved=True)
    agent.append("Sync 2026-02-23", paragraph("AI: Draft the contract"))
    assert lost(attempt.grade()) == {"to-dos", "prefixes"}


@pytest.mark.parametrize(
    "slug",
    [
        "archive-and-nest",
        "tag-meetings",
        "split-section",
        "garden-by-touch",
    ],
)
def test_deleting_every_section_fails_and_is_no_error(begin, slug):
    attempt, agent = begin(slug)
    for section in agent.sections.values():
        agent.in_app("DELETE", f"sections/{section}")
    assert attempt.grade().status == "failed"


def test_view_shows_the_recorded_replies_as_a_notebook(begin):
    attempt, _ = begin("split-section")
    manifest = json.loads(manifest_of(attempt).read_bytes())
    tape = attempt.episode / "evidence" / manifest["before"]["items"]["onenote"]
    page = deskcheck.view(tape, "/sections/0/pages/1")
    assert (page["title"], page["level"], page["parent"]) == ("Porto inventory", 1, "Cork contacts")
