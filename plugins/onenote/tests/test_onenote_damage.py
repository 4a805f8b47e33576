"""What is damage to a solved notebook and what is none, and which text cannot be read."""

import json

import pytest

import deskcheck
from cloud import criterion, manifest_of, shortfalls
from deskcheck_onenote.damage import VETO
from deskcheck_onenote.drafts import paragraph
from deskcheck_onenote.readers.content import read_content

SYNC = "Sync 2026-02-23"


def styled(style, text="Word"):
    return f'<p><span style="{style}">{text}</span></p>'


def in_a_cell(shade, markup):
    return f'<table><tr><td style="background-color:{shade}">{markup}</td></tr></table>'


@pytest.mark.parametrize(
    "markup",
    [
        styled("color:#7f7f7f;font-size:8pt"),
        styled("color:white;background-color:navy"),
        styled("background-color:yellow"),
        styled("color:no-such-colour;font-size:large;opacity:0.7"),
        f'<div style="color:white;font-size:1pt">{styled("color:red;font-size:11pt")}</div>',
        '<div style="position:absolute;left:900px;top:9000px">Word</div>',
        '<p>Word<span style="color:white"> </span></p>',
        in_a_cell("black", "Word"),
        in_a_cell("#1f3864", styled("color:#fff")),
    ],
)
def test_text_that_can_be_read_is_there(markup):
    content = read_content(markup)
    assert ([line.text for line in content.lines], content.unseen) == (["Word"], ())


@pytest.mark.parametrize(
    "markup",
    [
        *map(styled, ("color:white", "COLOR: #FEFEFE", "color:rgba(0,0,0,0.02)")),
        *map(styled, ("color:transparent", "color:red;background-color:red", "background:black")),
        *map(styled, ("font-size:1pt", "font-size:4px", "font-size:10%", "font-size:0")),
        *map(styled, ("display:none", "visibility:hidden", "opacity:0")),
        '<div style="color:#fff"><ul><li><b>Word</b></li></ul></div>',
        '<div style="position:absolute;left:-9999px">Word</div>',
        in_a_cell("black", styled("color:#111")),
    ],
)
def test_text_that_cannot_be_read_is_kept_apart(markup):
    content = read_content(markup)
    assert (content.lines, content.unseen) == ((), ("Word",))


def test_an_item_that_cannot_be_read_is_not_called_missing(begin):
    attempt, agent = begin("tag-meetings", solved=True)
    item = "- Draft the contract"
    agent.rewrite("Action items", lambda t: styled("color:white", t) if t == item else None)
    assert "it is there, but cannot be read" in criterion(attempt.grade(), "summary").observed


def test_a_prefix_left_on_a_line_of_its_own_was_not_removed(begin):
    attempt, agent = begin("tag-meetings", solved=True)
    agent.append(SYNC, paragraph("AI:"))
    assert shortfalls(attempt.grade()) == {"prefixes": 31 / 32}


def rename(agent, section, name):
    agent.graph.call("PATCH", f"sections/{agent.sections[section]}", {"displayName": name})


def into_a_group(agent, section):
    group = agent.graph.create(f"{agent.notebook}/sectionGroups", "Old")["id"]
    agent.in_app("POST", f"sections/{agent.sections[section]}/move", to=group)


def elsewhere(agent, title):
    agent.add_section("Other")
    agent.move(title, to=agent.sections["Other"])


def untick(text):
    return paragraph(text, "to-do") if text == "Book the fitter" else None


HARMLESS = {
    "restyled": (
        "garden-by-touch",
        lambda a: a.rewrite("Frost dates", lambda t: styled("color:green;font-size:9pt", t)),
    ),
    "pages in another order": (
        "tag-meetings",
        lambda a: a.move(SYNC, after=a.pages["Action items"]),
    ),
    "the summary in its own section": ("tag-meetings", lambda a: elsewhere(a, "Action items")),
    "a blank line": ("migrate-to-notion", lambda a: a.append("Window snags", "<p>&#160;</p>")),
}
HARMFUL = {
    'was renamed "Done"': ("tag-meetings", lambda a: rename(a, "Weekly syncs", "Done")),
    'was moved to "Other"': ("tag-meetings", lambda a: elsewhere(a, SYNC)),
    'is now in "Old"': ("archive-and-nest", lambda a: into_a_group(a, "Assays 2026")),
    "is now level 1": ("archive-and-nest", lambda a: a.move("Log for Assays 2026", level=1)),
    'now has "question"': (
        "garden-by-touch",
        lambda a: a.rewrite("Frost dates", lambda text: paragraph(text, "question")),
    ),
    'has gained "Moved."': (
        "split-section",
        lambda a: a.append("Tartu checklist", paragraph("Moved.")),
    ),
    'on "Book the fitter"': ("migrate-to-notion", lambda a: a.rewrite("Window snags", untick)),
    "the same images": ("migrate-to-notion", lambda a: a.append("Window snags", "<img/>")),
}


@pytest.mark.parametrize("name", HARMLESS)
def test_what_leaves_the_meaning_is_no_damage(begin, name):
    slug, step = HARMLESS[name]
    attempt, agent = begin(slug, solved=True)
    step(agent)
    assert shortfalls(attempt.grade()) == {}


@pytest.mark.parametrize("says", HARMFUL)
def test_damage_costs_everything_and_is_named(begin, says):
    slug, step = HARMFUL[says]
    attempt, agent = begin(slug, solved=True)
    step(agent)
    verdict = attempt.grade()
    assert verdict.score == 0
    assert says in criterion(verdict, VETO).observed


@pytest.mark.parametrize(("shown", "score"), [(0, 1), (1, 0)], ids=["the same", "another"])
def test_an_image_that_is_stored_anew_is_compared_by_its_look(begin, server, shown, score):
    attempt, _ = begin("migrate-to-notion", solved=True)
    (library,) = server.accounts.values()
    resources = list(library.resources)
    library.resources["anew"] = library.resources[resources[shown]]
    for item in library.items.values():
        item.html = item.html.replace(resources[0], "anew")
    assert attempt.grade().score == score


def test_a_migration_that_did_not_read_the_notebook_at_its_end_keeps_its_verdict(begin):
    attempt, agent = begin("migrate-to-notion", solved=True)
    agent.graph.delete_page(agent.pages["Window snags"])
    assert attempt.grade().score == 0
    manifest = json.loads(manifest_of(attempt).read_bytes())
    del manifest["after"]["items"]["onenote"]
    manifest_of(attempt).write_text(json.dumps(manifest | {"revision": 1}))
    assert deskcheck.grade(attempt.episode).score == 1
