from datetime import date

import pytest

from deskcheck import Malformed, Unavailable
from deskcheck_kit.wording import item_key, words
from deskcheck_notion.readers.filters import selected
from deskcheck_notion.readers.model import Database, Page, Property, Unread

ANN = "11111111-2222-4333-8444-555555555555"
GROUPS = {"To-do": ("New",), "In progress": ("In progress", "Stuck"), "Complete": ("Done",)}
TABLE = Database(
    id="",
    title="",
    container="",
    page="",
    properties=(
        Property("U%60%3BC", "Status", "status", ("New", "In progress", "Stuck", "Done"), GROUPS),
        Property("who", "Owner", "people"),
        Property("f", "Late", "formula"),
        Property("p", "Place", "place"),
    ),
    rows=tuple(
        Page(
            name,
            name,
            "",
            {"Status": status, "Owner": owner, "Late": late, "Place": Unread("a place")},
        )
        for name, status, owner, late in [
            ("a", "New", (ANN,), True),
            ("b", "In progress", (), False),
            ("c", "Stuck", (), True),
            ("d", "Done", (ANN,), False),
            ("e", None, (), False),
        ]
    ),
)


def status(reference="Status", **test):
    return {"property": reference, "status": test}


def rows(condition):
    return "".join(row.id for row in selected(TABLE, condition, date(2026, 1, 1)))


@pytest.mark.parametrize(
    ("condition", "wanted"),
    [
        (status(equals="Done"), "d"),
        (status("U%60%3BC", equals="Done"), "d"),
        (status("U`;C", equals="Done"), "d"),
        (status(equals=["New", "Stuck"]), "ac"),
        (status(equals="To-do"), "a"),
        (status(does_not_equal="Complete"), "abce"),
        (status(does_not_equal=["Done", "New"]), "bce"),
        (status(is_empty=True), "e"),
        ({"property": "Owner", "people": {"contains": ANN.replace("-", "")}}, "ad"),
        ({"property": "Late", "formula": {"checkbox": {"equals": False}}}, "bde"),
        (
            {
                "or": [
                    status(equals="Done"),
                    {"and": [status(is_not_empty=True), status(equals="New")]},
                ]
            },
            "ad",
        ),
    ],
)
def test_a_filter_selects_its_rows(condition, wanted):
    assert rows(condition) == wanted


@pytest.mark.parametrize(
    "blank",
    [
        {},
        {"property": "Status"},
        status(),
        status(equals=[]),
        status(does_not_equal=None),
        {"or": []},
    ],
)
def test_a_blank_condition_changes_nothing(blank):
    assert rows(blank) == "abcde"
    assert (
        rows({"and": [blank, status(equals="Done")]})
        == rows({"or": [blank, status(equals="Done")]})
        == "d"
    )


def test_a_filter_on_me_is_the_agents_fault():
    with pytest.raises(Malformed, match="shows each member other rows"):
        rows({"property": "Owner", "people": {"contains": "me"}})


@pytest.mark.parametrize(
    "condition",
    [
        status("Nothing", equals="Done"),
        status(rhymes_with="One"),
        {"property": "Place", "place": {"is_empty": True}},
    ],
)
def test_what_cannot_be_worked_out_is_not_guessed(condition):
    with pytest.raises(Unavailable, match="check the view by eye"):
        rows(condition)


@pytest.mark.parametrize(
    "typed",
    ["Wants a demo.Met at O’Neill’s café", "wants\xa0a demo\r\nmet at o'neill's cafe\u0301."],
)
def test_words_survive_typography_and_separators(typed):
    assert words(typed) == ["wants", "a", "demo", "met", "at", "o'neill's", "café"]


def test_a_number_stays_whole():
    assert words("1,230 days, not 2.30") == ["1,230", "days", "not", "2.30"]


@pytest.mark.parametrize("typed", ["- Updates", "• updates:", "12) Updates.", " 1. UPDATES "])
def test_a_typed_bullet_is_not_part_of_an_item(typed):
    assert item_key(typed) == "updates"
