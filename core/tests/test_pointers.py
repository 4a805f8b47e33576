"""Pointers name exactly one value, and tell what is absent from what is ambiguous."""

import pytest
from hypothesis import given
from hypothesis import strategies as st

from deskcheck.pointers import Dangling, NoValue, escape, follow


def element(name, *children, **attributes):
    return {"name": name, "attributes": attributes, "children": list(children)}


ANN = element("card", element("who", " Ann\n ", element("b", "Lee"), key="a"), id="1")
BOB = element("card", element("who", element("b", "Bob")), id="2")
BOOK = {"kind": "book", "pages": 12, "read": True, "data": {"title": "A/B", "a@b": "c"}}
DATA = {"cards": ["text", ANN, BOB], "shelf": [BOOK, {"kind": "map"}], "[k=v]": 1, "": 2}


@pytest.mark.parametrize(
    ("pointer", "value"),
    [
        ("", DATA),
        ("/", 2),
        ("/[k=v]", 1),
        ("/cards/0", "text"),
        ("/cards/[name=card][@id=2]", BOB),
        ("/cards/[>who=Ann Lee]", ANN),
        ("/cards/[>who~1b=Bob]", BOB),
        ("/cards/[>who@key=a]", ANN),
        ("/shelf/[pages=12][read=true]", BOOK),
        ("/shelf/[>data~1title=A~1B]/kind", "book"),
        ("/shelf/[>data~1a@b=c]", BOOK),
    ],
)
def test_a_pointer_names_a_value(pointer, value):
    assert follow(DATA, pointer) == value


@pytest.mark.parametrize("pointer", ["/x", "/x/y", "/cards/3", "/cards/0/x", "/cards/[@id=3]"])
def test_what_is_not_there_is_no_value(pointer):
    with pytest.raises(NoValue):
        follow(DATA, pointer)


@pytest.mark.parametrize(
    "step", ["[name=card]", "[@id=3]/name", "01", "-", "[id]", "[>a~1b~1c~1d=x]"]
)
def test_what_is_ambiguous_is_not_taken_for_absent(step):
    with pytest.raises(Dangling) as caught:
        follow(DATA, f"/cards/{step}")
    assert not isinstance(caught.value, NoValue)


@pytest.mark.parametrize("pointer", ["cards", "/a~2", "/a~"])
def test_what_is_no_pointer_is_refused(pointer):
    with pytest.raises(ValueError, match="pointer"):
        follow(DATA, pointer)


@given(st.text("~01/[]=a"))
def test_any_key_can_be_escaped(key):
    assert follow({key: 7}, f"/{escape(key)}") == 7
