"""Whatever an agent sends is read, or refused in words. This needs no desktop."""

import json
from contextlib import suppress
from ctypes.util import find_library

import pytest
from hypothesis import given
from hypothesis import strategies as st

from deskcheck_desktop.keeper import Trouble

if find_library("xcb") is None:
    pytest.skip("needs libxcb", allow_module_level=True)

from deskcheck_desktop.keeper import actions, keys

NAMES = st.sampled_from(["key", "type", "zoom", "drag", "scroll", "keypress", "left_click"])
VALUES = st.recursive(
    st.none() | st.booleans() | st.integers() | st.floats() | st.text() | NAMES,
    lambda inner: st.lists(inner, max_size=4) | st.dictionaries(st.sampled_from("xy"), inner),
    max_leaves=8,
)
FIELDS = st.sampled_from(["text", "keys", "coordinate", "region", "path", "repeat", "x", "y"])


@given(
    st.sampled_from(["action", "type"]), NAMES | VALUES, st.dictionaries(FIELDS, VALUES, max_size=3)
)
def test_any_fields_give_an_action_or_a_reason(dialect, name, fields):
    (text,) = actions.split(json.dumps({dialect: name, **fields}).encode())
    with suppress(Trouble):
        assert isinstance(actions.parse(text), actions.Action)


@given(st.text("+ aS_-ctrl€", min_size=1))
def test_any_keys_give_symbols_or_a_reason(text):
    with suppress(Trouble):
        assert all(chord and all(chord) for chord in keys.of_chords(text))
