"""What is damage to the notes and folders and what is none, and which text cannot be read."""

import math

import pytest
from msgspec.structs import replace

import deskcheck
from deskcheck.testing import Attempt, lost
from deskcheck_apple_notes.damage import VETO
from deskcheck_apple_notes.forge.editor import editing
from deskcheck_apple_notes.forge.lines import Run, encode, line, tag
from deskcheck_apple_notes.readers.body import read_body

STORE = "Library/Group Containers/group.com.apple.notes/NoteStore.sqlite"
WHITE, BLUE = (1, 1, 1, 1), (0, 0.3, 1, 1)


def read(*parts):
    return read_body(encode([line(*parts)], iter("ab")))[0]


@pytest.mark.parametrize(
    "look",
    [
        {"colour": BLUE, "points": 9},
        {"colour": (0.6, 0.6, 0.6, 1)},
        {"colour": (0, 0, 0, 0.5)},
        {"colour": (math.nan, -3, 9, math.inf), "points": math.nan},
        {"points": 0},
    ],
)
def test_text_that_can_be_read_is_there(look):
    paragraph = read("A", Run(" ", WHITE), Run("word", **look))
    assert (paragraph.text, paragraph.unseen) == ("A word", "")


@pytest.mark.parametrize("look", [{"colour": WHITE}, {"colour": (0, 0, 0, 0.02)}, {"points": 1}])
def test_text_and_tokens_that_cannot_be_read_are_kept_apart(look):
    paragraph = read("A ", Run("word", **look), replace(tag("x"), **look))
    assert (paragraph.text, paragraph.unseen, paragraph.attachments) == ("A ", "word\ufffc", ())


def graded(folder, slug, edit):
    """Solve a task at seed 0, and make one more edit."""
    attempt = Attempt(f"apple_notes/{slug}", folder)
    deskcheck.solve(attempt.episode)
    with editing(attempt.home / STORE) as notes:
        edit(notes)
    return attempt.grade()


def each_line(title, change):
    return lambda notes: notes.rewrite(title, [change(text) for text in notes.lines(title)])


def adding(title, *parts):
    return lambda notes: notes.append(title, line(*parts))


def folder_made_anew(notes):
    notes.rename_folder("Recipes", "Old")
    notes.add_folder("Recipes")
    for name in ("Tomato soup", "Soda bread", "Green salad", "Mushroom risotto"):
        notes.move(name, "Recipes")
    notes.database.execute(
        "UPDATE ZICCLOUDSYNCINGOBJECT SET ZMARKEDFORDELETION = 1 WHERE ZTITLE2 = 'Old'"
    )


HARMLESS = {
    "restyled": ("file-notes", each_line("Dentist", lambda text: line(Run(text, BLUE, 18)))),
    "respaced": ("file-notes", each_line("Dentist", lambda text: text.replace(" ", "\xa0 "))),
    "a label before a tag": ("receipts-smart-folder", adding("Kettle", "Tags: ", tag("receipt"))),
    "a folder made anew": ("merge-recipes", folder_made_anew),
    "a new folder": ("move-out-checklist", lambda notes: notes.add_folder("Moving")),
}
HARMFUL = {
    "now reads": ("receipts-smart-folder", each_line("Radio", lambda t: t.replace("$", "$1"))),
    "Refunded": ("receipts-smart-folder", adding("Kettle", "Refunded")),
    "DENTIST": ("file-notes", each_line("Dentist", str.upper)),
    'the tags "TEETH"': ("file-notes", adding("Dentist", tag("teeth"))),
    "was pinned": ("receipts-smart-folder", lambda notes: notes.pin("Radio")),
    "The inspection": ("move-out-checklist", each_line("Landlord", lambda t: line(t, done=True))),
    'was renamed "Food"': ("merge-recipes", lambda notes: notes.rename_folder("Recipes", "Food")),
    "cannot be read": (
        "receipts-smart-folder",
        adding("Kettle", replace(tag("receipt"), points=1)),
    ),
}


@pytest.mark.parametrize("name", HARMLESS)
def test_what_leaves_the_meaning_is_no_damage(tmp_path, name):
    assert lost(graded(tmp_path, *HARMLESS[name])) == set()


@pytest.mark.parametrize("says", HARMFUL)
def test_damage_costs_everything_and_is_named(tmp_path, says):
    verdict = graded(tmp_path, *HARMFUL[says])
    assert (verdict.score, verdict.vetoes[0].id) == (0, VETO)
    assert says in verdict.vetoes[0].observed


def test_a_third_tag_beside_a_right_one_cancels_a_receipt(tmp_path):
    edit = adding("Kettle", tag("receipt"), " ", tag("other"))
    assert graded(tmp_path, "receipts-smart-folder", edit).criteria[0].earned == 13 / 14


def test_a_note_in_a_second_folder_of_the_right_name_is_not_filed(tmp_path):
    def edit(notes):
        notes.add_folder("Home", inside="Work")
        notes.move("Dentist", "Home")

    assert graded(tmp_path, "file-notes", edit).criteria[1].earned == 29 / 30
