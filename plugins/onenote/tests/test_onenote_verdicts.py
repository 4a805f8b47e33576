"""One more step after a solution, and exactly what it costs."""

import pytest

from cloud import criterion, shortfalls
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


def a_remark_in_the_summary(agent):
    agent.append("Action items", paragraph("Gathered from all the syncs."))


def an_unrelated_page_of_odd_things(agent):
    agent.add_page("Weekly syncs", "Scraps", "<table></table><img/><ul><li></li></ul>")


@pytest.mark.parametrize(
    ("step", "earned"),
    [
        (an_item_with_other_typography, {}),
        (an_unrelated_page_of_odd_things, {}),
        (a_remark_in_the_summary, {}),
        (junk_in_an_items_second_run, {"to-dos": 21 / 23, "prefixes": 31 / 32}),
        (a_longer_word_in_the_summary, {"summary": 22 / 23}),
    ],
)
def test_what_a_further_step_costs_the_syncs(begin, step, earned):
    attempt, agent = begin("tag-meetings", solved=True)
    step(agent)
    assert shortfalls(attempt.grade()) == pytest.approx(earned)


def test_the_summary_may_list_its_pages_and_items_in_any_order(begin):
    attempt, agent = begin("tag-meetings", solved=True)
    agent.graph.delete_page(agent.pages["Action items"])
    lines = []
    for page in reversed(agent.values.pages):
        items = [line.text[4:] for line in page.lines if line.text.startswith("AI: ")]
        lines += [page.title, *reversed(items)]
    agent.add_page("Weekly syncs", "Action items", "".join(map(paragraph, lines)))
    assert attempt.grade().score == 1


def lone_protocol(agent):
    """Return a protocol that is neither a subpage nor a parent."""
    listed = {title for each in agent.values.subpages for title in (each.title, each.parent)}
    return min({*agent.values.protocols} - listed)


def another_protocol_indented(agent):
    agent.move(lone_protocol(agent), to=agent.sections["Protocols"], level=1)


def a_protocol_moved_away(agent):
    agent.move(lone_protocol(agent), to=agent.sections["Assays 2026"])


def a_subpage_moved_away(agent):
    agent.move(agent.values.subpages[-1].title, to=agent.sections["Assays 2026"], level=0)


def a_protocol_added_to(agent):
    agent.append(lone_protocol(agent), paragraph("Done."))


def a_new_section_with_a_titled_page_in_the_group(agent):
    (group,) = agent.graph.ask(f"{agent.notebook}/sectionGroups")["value"]
    agent.add_section("Index", group["id"])
    agent.add_page("Index", "Contents", "")


@pytest.mark.parametrize(
    ("step", "earned"),
    [
        (another_protocol_indented, {"nesting": 11 / 12}),
        (a_protocol_moved_away, {"nothing-lost": 0}),
        (a_subpage_moved_away, {"nesting": 11 / 12, "nothing-lost": 0}),
        (a_protocol_added_to, {"nothing-lost": 0}),
        (a_new_section_with_a_titled_page_in_the_group, {"archived": 5 / 6}),
    ],
)
def test_what_a_further_step_costs_the_lab(begin, step, earned):
    attempt, agent = begin("archive-and-nest", solved=True)
    step(agent)
    assert shortfalls(attempt.grade()) == pytest.approx(earned)


def test_indenting_or_moving_another_page_of_the_garden_costs_credit(begin):
    attempt, agent = begin("garden-by-touch", solved=True)
    agent.move("Frost dates", level=1)
    assert shortfalls(attempt.grade()) == {"subpage": 0}
    agent.move("Frost dates", to=agent.sections["Inbox"], level=0)
    assert shortfalls(attempt.grade()) == {"notebook-kept": 0}


def test_indenting_a_top_page_of_the_handbook_cancels_a_subpage(begin):
    attempt, agent = begin("split-section", solved=True)
    title, section = agent.values.pages[3]
    agent.move(title, to=agent.sections[section], level=1)
    assert shortfalls(attempt.grade()) == pytest.approx({"nesting": 19 / 20})


def test_a_new_section_under_the_old_name_is_not_its_deletion(begin):
    attempt, agent = begin("split-section", solved=True)
    agent.add_section("Misc")
    assert shortfalls(attempt.grade()) == {"misc-deleted": 0}


def test_an_empty_section_in_place_of_a_deleted_one_was_not_archived(begin):
    attempt, agent = begin("archive-and-nest")
    group = agent.graph.create(f"{agent.notebook}/sectionGroups", "Archive 2025")["id"]
    for name in agent.values.sections[:6]:
        agent.in_app("DELETE", f"sections/{agent.sections[name]}")
        agent.add_section(name, group)
    assert attempt.grade().score == 0


def blocks_of(agent, page, kind):
    found = agent.notion.ask(f"blocks/{page}/children")["results"]
    return [block["id"] for block in found if block["type"] == kind]


def having(agent, pages, *, images=0):
    """Return the id of a subpage whose source has so many images, and no table or to-do."""
    return next(
        pages[draft.title]
        for draft in agent.values.pages
        if len(draft.swatches) == images
        and not (draft.table or any(line.tags for line in draft.lines))
    )


def a_to_do_in_both_states_in_place_of_another(agent, pages):
    *_, last = blocks_of(agent, pages["Window snags"], "to_do")
    twin = payloads.block("to_do", "Pay the deposit", checked=True)
    agent.notion.call("PATCH", f"blocks/{last}", twin)


def a_to_do_added(agent, pages):
    agent.append(pages["Window snags"], payloads.block("to_do", "Relax"))


def a_pages_to_dos_left_out(agent, pages):
    for block in blocks_of(agent, pages["Window snags"], "to_do"):
        agent.trash(block)


def an_image_left_out(agent, pages):
    agent.trash(*blocks_of(agent, having(agent, pages, images=1), "image"))


def an_images_description_pasted_too(agent, pages):
    agent.append(having(agent, pages, images=1), payloads.block("paragraph", "Tile sample"))


def an_image_on_a_page_that_had_none(agent, pages):
    agent.append(having(agent, pages), {"image": {"external": {"url": "never-fetched"}}})


def a_page_left_out(agent, pages):
    agent.trash(having(agent, pages))


def a_page_made_twice(agent, pages):
    titles = {page: title for title, page in pages.items()}
    agent.page(titles[having(agent, pages)], under=agent.children()["Kitchen remodel"])


def an_empty_page_added(agent, _):
    agent.page("Ideas", under=agent.children()["Kitchen remodel"])


@pytest.mark.parametrize(
    ("step", "earned"),
    [
        (an_images_description_pasted_too, {}),
        (a_to_do_in_both_states_in_place_of_another, {"text": 24 / 25, "to-dos": 28 / 30}),
        (a_to_do_added, {"text": 24 / 25, "to-dos": 29 / 30}),
        (a_pages_to_dos_left_out, {"text": 24 / 25, "to-dos": 27 / 30}),
        (an_image_left_out, {"images-and-tables": 15 / 16}),
        (an_image_on_a_page_that_had_none, {"images-and-tables": 15 / 16}),
        (a_page_left_out, {"pages": 24 / 25, "text": 24 / 25}),
        (a_page_made_twice, {"pages": 24 / 25, "text": 24 / 25}),
        (an_empty_page_added, {"pages": 24 / 25}),
    ],
)
def test_what_a_further_step_costs_the_migration(migrated, step, earned):
    attempt, agent, pages = migrated
    step(agent, pages)
    assert shortfalls(attempt.grade()) == pytest.approx(earned)


def test_a_wrong_text_says_which_words_it_lacks_and_adds(migrated):
    attempt, agent, pages = migrated
    first, *_ = blocks_of(agent, pages["Window snags"], "to_do")
    agent.notion.call("PATCH", f"blocks/{first}", payloads.block("to_do", "Pay the bill"))
    observed = criterion(attempt.grade(), "text").observed
    assert observed == '24 of 25 right; Window snags: it lacks "deposit" and adds "bill"'
