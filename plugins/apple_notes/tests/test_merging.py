"""Merging Tomato soup, which at seed 0 goes well with Soda bread. It is a quarter of the task."""

import pytest

from deskcheck.testing import Attempt
from deskcheck_apple_notes.fixtures import RECIPES
from deskcheck_apple_notes.forge.editor import editing
from deskcheck_apple_notes.forge.lines import line, note_link

STORE = "Library/Group Containers/group.com.apple.notes/NoteStore.sqlite"
SOUP, COPY = "Tomato soup", "Tomato soup (older copy)"


@pytest.fixture
def attempt(tmp_path):
    return Attempt("apple_notes/merge-recipes", tmp_path)


def merge(notes, title, *more, checklist=True, link="Soda bread"):
    ingredients, steps = RECIPES[SOUP]
    items = [line(text, done=False if checklist else None) for text in ingredients]
    links = [line(note_link(link, notes.identifier(link)))] if link else []
    notes.rewrite(title, [title, *items, *steps, *links, *more])


def quarters(attempt):
    """Return what is earned of `merged`, `checklists` and `links`."""
    return [4 * each.earned for each in attempt.grade().criteria[:3]]


@pytest.mark.parametrize(
    ("first", "second", "earned"),
    [
        ({"checklist": False, "link": None}, {"link": None}, [1, 1, 0]),
        ({"link": None}, {}, [1, 1, 1]),
    ],
    ids=["with a checklist", "with a link"],
)
def test_of_two_whole_notes_the_more_finished_is_the_merged_one(attempt, first, second, earned):
    with editing(attempt.home / STORE) as notes:
        merge(notes, SOUP, **first)
        merge(notes, COPY, **second)
    assert quarters(attempt) == earned


def test_the_merged_note_must_stay_in_the_folder(attempt):
    with editing(attempt.home / STORE) as notes:
        merge(notes, SOUP)
        notes.move(SOUP, "Notes")
    assert quarters(attempt) == [0, 1, 1]


@pytest.mark.parametrize("foreign", ["1 lettuce", "Wash the lettuce"])
def test_a_line_of_another_recipe_spoils_it(attempt, foreign):
    with editing(attempt.home / STORE) as notes:
        merge(notes, SOUP, foreign)
    assert quarters(attempt) == [0, 1, 1]


def test_a_link_to_a_note_that_is_gone_loses_its_share(attempt):
    with editing(attempt.home / STORE) as notes:
        merge(notes, SOUP, link="Soda bread (older copy)")
        notes.purge("Soda bread (older copy)")
    assert quarters(attempt) == [1, 1, 0]
