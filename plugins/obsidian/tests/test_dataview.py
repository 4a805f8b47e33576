from contextlib import suppress

import pytest
from hypothesis import given
from hypothesis import strategies as st

from deskcheck import BadEvidence, Malformed, OverLimit, Unavailable
from deskcheck_obsidian.dataview.evaluate import select
from deskcheck_obsidian.dataview.query import parse_query
from deskcheck_obsidian.readers import read_note
from deskcheck_obsidian.readers.vault import Vault, title

NOTES = {
    "Books/apple.md": "---\ntags: [read]\ncreated: 2024-03-01\nstars: 10\nDue Date: soon\n---",
    "Books/Éclair.md": "---\ntags: Read, food\ncreated: 2023-12-31\nstars: 9\n---",
    "Bookshop/Fig.md": "---\ntags: ['#reading']\ncreated: March 2020\nstars: 9\n---",
    "Index.md": "#read/later",
}
VAULT = Vault(NOTES.keys(), lambda path: read_note(NOTES[path].encode()))


def rows(query):
    return " ".join(title(row.path) for row in select(parse_query(query), VAULT, "Index.md"))


@pytest.mark.parametrize(
    ("query", "names"),
    [
        ("LIST FROM #READ", "apple Éclair Index"),
        ('list from "Books"', "apple Éclair"),
        ('LIST FROM "" // all\nLIMIT 1', "apple"),
        ('LIST FROM #read and -("Books")', "Index"),
        ('LIST FROM #reading or #read and "Books"', "apple Éclair"),
        ('LIST WHERE contains(tags, "read")', "apple Fig"),
        ('LIST WHERE econtains(file.tags, "#read")', "apple Index"),
        ('LIST WHERE icontains(file.etags, "#FOOD")', "Éclair"),
        ('LIST stars WHERE due-date = "soon"', "apple"),
        ("LIST WHERE stars > 9", "apple"),
        ("LIST WHERE stars <= 9", "Éclair Fig Index"),
        ("LIST WHERE !stars | length(file.name) = 3", "Fig Index"),
        ("LIST WHERE created = date(2023-12-31)", "Éclair"),
        ('LIST WHERE created = "2023-12-31"', ""),
        ("LIST WHERE file.link != this.file.link AND default(stars, 0) != 9", "apple"),
        ('LIST WHERE startswith(lower(file.folder), "booksh")', "Fig"),
        ("LIST SORT file.name DESC", "Index Fig Éclair apple"),
        ("TABLE created SORT created", "Index Éclair apple Fig"),
        ("TABLE stars SORT stars DESC, file.name DESC", "apple Fig Éclair Index"),
        ("LIST LIMIT 2 SORT stars", "Éclair apple"),
        ('TABLE WITHOUT ID dateformat(created, "y") AS "Year", stars as S LIMIT 1', "apple"),
    ],
)
def test_queries_give_their_rows(query, names):
    assert rows(query) == names


@pytest.mark.parametrize(
    ("properties", "condition"),
    [
        ("a1: 1.5", "a1 = 1.5"),
        ("a: true", "a != 1 and a = true"),
        ("a: [1]\nb: [2]", "a < b"),
        ("a: {x: 1}\nb: {x: 2}", "a < b and c.x = null"),
        ("a: 2024-03\nb: 2024-03-01", "a = b and b = date(2024-03-01T00:00)"),
        ("a: [1, [2]]", "contains(a, 2) and !contains(a, 3)"),
        (f"tags: {'a/' * 99}a", 'econtains(file.tags, "#a")'),
        ("tags: '#b'", 'econtains(file.etags, "#b") and length(file.etags) = 1'),
    ],
    ids=lambda value: value[:20],
)
def test_values_compare_as_in_dataview(properties, condition):
    vault = Vault({"A.md"}, lambda _: read_note(f"---\n{properties}\n---".encode()))
    assert len(select(parse_query(f"LIST WHERE {condition}"), vault, "A.md")) == 1


@pytest.mark.parametrize(
    "query",
    [
        *("", "SELECT x", "LIST FROM read", 'LIST WHERE a == "b"', "LIST WHERE a = 'b'"),
        *("LIST a, b", "LIST WHERE from"),
        *("LIST WHERE (a", "LIST WHERE a FROM #b", "TABLE a b", 'LIST WHERE a = "b'),
    ],
)
def test_what_dataview_would_refuse_is_malformed(query):
    with pytest.raises(Malformed, match="cannot parse"):
        rows(query)


@pytest.mark.parametrize(
    "query",
    [
        *("TASK", "LIST FROM [[Index]]", "LIST GROUP BY stars", "LIST FLATTEN tags"),
        *("LIST SORT file.mtime", "LIST WHERE stars + 1", "LIST WHERE created < date(today)"),
        *('LIST WHERE regexmatch("a", file.name)', "TABLE nonsense(created)"),
        *("LIST FROM outgoing([[Index]])", "LIST WHERE stars = -1", "LIST WHERE dur(1 day)"),
        *("LIST WHERE length()", "LIST SORT this"),
    ],
)
def test_what_is_outside_the_subset_cannot_be_told(query):
    with pytest.raises(Unavailable, match="outside the evaluated subset"):
        rows(query)


@pytest.mark.parametrize(
    "clause",
    [
        f"WHERE {'(' * 100}a{')' * 100}",
        f"WHERE {'a or ' * 100}a",
        f"FROM {'-' * 100}#a",
        f'WHERE "{"a" * 10_000}"',
    ],
    ids=["deep", "long", "source", "text"],
)
def test_a_huge_query_is_refused(clause):
    with pytest.raises(OverLimit):
        rows(f"LIST {clause}")


def test_a_query_nested_as_deeply_as_is_allowed_is_evaluated():
    assert rows(f"LIST WHERE {'lower(' * 63}created{')' * 63}") == "Fig"


VALUES = st.recursive(
    st.sampled_from(
        ["tags", "stars", "created", "file", "file.link", "this.stars", "null", '"a"', "1"]
    ),
    lambda inner: st.one_of(
        st.builds("{}({})".format, st.sampled_from(["date", "lower", "length", "!"]), inner),
        st.builds("{}({}, {})".format, st.sampled_from(["contains", "endswith"]), inner, inner),
        st.builds("({} {} {})".format, inner, st.sampled_from(["<", "=", "or"]), inner),
    ),
    max_leaves=5,
)


@given(VALUES)
def test_any_value_can_be_sorted_by(value):
    with suppress(BadEvidence, Unavailable):
        assert sorted(rows(f"LIST SORT {value}").split()) == ["Fig", "Index", "apple", "Éclair"]
