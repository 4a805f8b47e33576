"""Each kind of check holds and fails where it should."""

from hashlib import sha256
from pathlib import Path

import msgspec
import pytest

from deskcheck import BadEvidence
from deskcheck_file_checks.checks.groups import KINDS, AnyCheck
from deskcheck_file_checks.readers import read_stored
from deskcheck_file_checks.subject import Subject

P = "/root/children/[name=p][@id=a]"
A, B = "[@id=a]", "[@id=b]"
HOLDS, FAILS = ({"kind": "file_present", "file": name} for name in ("text", "none"))
UNREADABLE = {"kind": "lines_absent", "file": "binary", "lines": ["x"]}
DCONF = (Path(__file__).parent / "data/user.dconf").read_bytes()
CASES = [
    ("text", "file_present", {}, True),
    ("none", "file_present", {}, False),
    ("none", "file_absent", {}, True),
    ("binary", "file_absent", {}, False),
    ("text", "lines_present", {"lines": ["tea", "oat milk"]}, True),
    ("text", "lines_present", {"lines": ["tea", "milk"]}, False),
    ("text", "lines_absent", {"lines": ["milk"]}, True),
    ("text", "lines_absent", {"lines": ["milk", "tea"]}, False),
    ("none", "lines_absent", {"lines": ["tea"]}, True),
    ("binary", "lines_absent", {"lines": ["tea"]}, False),
    ("text", "line_count", {"exact": "tea", "equals": 2}, True),
    ("text", "line_count", {"contains": "a", "at_least": 3}, True),
    ("text", "line_count", {"contains": "a", "at_most": 2}, False),
    ("text", "line_count", {"contains": "a", "at_most": 3}, True),
    ("none", "line_count", {"exact": "tea", "equals": 0}, True),
    ("json", "value_equals", {"pointer": "/n", "value": 1.0}, True),
    ("json", "value_equals", {"pointer": "/n", "value": True}, False),
    ("json", "value_equals", {"pointer": "/flags", "value": [1]}, False),
    ("json", "value_equals", {"pointer": "/o", "value": {"b": ["x"], "a": 1}}, True),
    ("json", "value_equals", {"pointer": "/o", "value": {"a": 1}}, False),
    ("json", "value_equals", {"pointer": "/o", "value": {"a": True, "b": ["x"]}}, False),
    ("json", "value_equals", {"pointer": "/o", "value": 1}, False),
    ("json", "value_equals", {"pointer": "/o/b", "value": "x"}, False),
    ("json", "value_equals", {"pointer": "/null", "value": None}, True),
    ("json", "value_equals", {"pointer": "/gone", "value": None}, False),
    ("json", "value_equals", {"pointer": "/s", "value": 1.1}, False),
    ("json", "value_equals", {"pointer": "/s", "value": 1, "tolerance": 0.1}, True),
    ("json", "value_equals", {"pointer": "/s", "value": 1, "tolerance": 0.09}, False),
    ("json", "value_equals", {"pointer": "/flags/0", "value": 1, "tolerance": 1}, False),
    ("json", "value_absent", {"pointer": "/gone/deeper"}, True),
    ("json", "value_absent", {"pointer": "/null"}, False),
    ("none", "value_absent", {"pointer": "/n"}, True),
    ("text", "value_absent", {"pointer": "/n"}, False),
    ("binary", "value_absent", {"pointer": "/n"}, False),
    ("xml", "value_absent", {"pointer": "/root/children/[@id=z]"}, True),
    ("xml", "value_absent", {"pointer": "/root/children/[@id=z]/name"}, False),
    ("xml", "value_absent", {"pointer": "/root/children/[name=p]"}, False),
    ("zip", "value_absent", {"pointer": "/entries/[name=gone]"}, True),
    ("zip", "value_absent", {"pointer": "/entries/[name=binary]/view/root"}, False),
    ("zip", "value_absent", {"pointer": "/entries/[name=broken.xml]/view/root"}, False),
    ("zip", "value_equals", {"pointer": "/entries/[name=binary]/view", "value": None}, False),
    ("xml", "text_equals", {"pointer": P, "value": "At  3:30"}, True),
    ("xml", "text_equals", {"pointer": P, "value": "At 3:30"}, False),
    ("xml", "text_equals", {"pointer": P, "value": "At 3:30", "normalize_whitespace": True}, True),
    ("xml", "text_equals", {"pointer": P, "value": "xy", "text_attribute": "ch"}, True),
    ("xml", "text_equals", {"pointer": P, "value": " At 3:30", "normalize_whitespace": True}, True),
    ("json", "text_equals", {"pointer": "/o/b/0", "value": "x", "text_attribute": "ch"}, False),
    ("json", "text_contains", {"pointer": "/o/b", "value": "x"}, False),
    ("json", "text_equals", {"pointer": "/n", "value": "1"}, False),
    ("xml", "text_contains", {"pointer": P, "value": "3:3"}, True),
    ("xml", "text_contains", {"pointer": P, "value": "at"}, False),
    ("xml", "member_count", {"pointer": "/root/children", "equals": 2}, True),
    (
        "xml",
        "member_count",
        {"pointer": "/root/children", "matching": "[@id=a]", "equals": 1},
        True,
    ),
    ("json", "member_count", {"pointer": "/s", "at_least": 1}, False),
    ("none", "member_count", {"pointer": "/flags", "equals": 0}, False),
    ("db", "row_present", {"table": "t", "where": {"name": "last", "done": None}}, True),
    ("db", "row_present", {"table": "t", "where": {"name": "last", "done": 1}}, False),
    ("db", "row_absent", {"table": "t", "where": {"name": "other"}}, True),
    ("db", "row_absent", {"table": "t", "where": {"name": "last"}}, False),
    ("db", "row_absent", {"table": "t", "where": {"nmae": "last"}}, False),
    ("db", "row_absent", {"table": "u", "where": {"name": "last"}}, False),
    ("none", "row_absent", {"table": "t", "where": {"name": "last"}}, True),
    ("text", "row_absent", {"table": "t", "where": {"name": "last"}}, False),
    ("db", "row_count", {"table": "t", "equals": 601}, True),
    ("db", "row_count", {"table": "t", "where": {"done": 1}, "at_most": 599}, False),
    ("folder", "folder_present", {}, True),
    ("text", "folder_present", {}, False),
    ("binary", "bytes_equal", {"sha256": sha256(b"\0tea").hexdigest()}, True),
    ("text", "bytes_equal", {"sha256": sha256(b"\0tea").hexdigest()}, False),
    ("none", "bytes_equal", {"sha256": sha256(b"").hexdigest()}, False),
    ("text", "lines_equal", {"lines": ["tea ", "", "oat milk", "tea"]}, True),
    ("text", "lines_equal", {"lines": ["tea", "oat milk"]}, False),
    ("text", "lines_equal", {"lines": ["oat milk", "tea", "tea"]}, False),
    ("none", "lines_equal", {"lines": []}, False),
    ("json", "member_count", {"pointer": "/o/b", "value": "x", "equals": 1}, True),
    ("json", "member_count", {"pointer": "/flags", "value": 1, "equals": 1}, False),
    ("xml", "members_in_order", {"pointer": "/root/children", "matching": [A, B]}, True),
    ("xml", "members_in_order", {"pointer": "/root/children", "matching": [B, A]}, False),
    ("xml", "members_in_order", {"pointer": "/root/children", "matching": [A, "[name=p]"]}, False),
    ("dconf", "value_equals", {"pointer": "/org/example/editor/tab-width", "value": 4}, True),
    ("dconf", "value_absent", {"pointer": "/org/example/other"}, True),
    (None, "any_of", {"checks": [UNREADABLE, HOLDS]}, True),
    (None, "any_of", {"checks": [UNREADABLE, FAILS]}, False),
    (None, "all_of", {"checks": [HOLDS, {"kind": "any_of", "checks": [HOLDS]}]}, True),
    (None, "all_of", {"checks": [HOLDS, FAILS]}, False),
]


@pytest.fixture(scope="module")
def files(zipped, database):
    return {
        "text": b"tea\noat milk\ntea\n",
        "binary": b"\0tea",
        "dconf": DCONF,
        "json": b'{"n": 1, "s": "1.1000", "flags": [true], "null": null, "o": {"a":1,"b":["x"]}}',
        "xml": b'<d> <p id="a" ch="x">At  <c ch="y">3</c>:30</p> <p id="b"/> </d>',
        "zip": zipped({"binary": b"\0", "broken.xml": "<a>"}),
        "db": database(
            "CREATE TABLE t (name, done);"
            + "INSERT INTO t VALUES ('old', 1);" * 600
            + "INSERT INTO t VALUES ('last', NULL)"
        ),
    }


def state(files):
    def file(path, _view):
        name = path.removeprefix("~/")
        kind = "file" if name in files else {"folder": "folder"}.get(name)
        return Subject(path, kind, lambda: read_stored(files[name]), lambda: files[name])

    return file


@pytest.mark.parametrize(("file", "kind", "fields", "holds"), CASES)
def test_a_check(files, file, kind, fields, holds):
    check = msgspec.convert({"kind": kind, **({"file": file} if file else {}), **fields}, AnyCheck)
    try:
        earned = check.judge(state(files)).earned
    except BadEvidence:
        earned = False
    assert earned == holds


@pytest.mark.parametrize(
    ("file", "kind", "observed"),
    [
        ("text", "lines_present", 'it lacks ["milk"]'),
        ("none", "lines_present", "there is no such file"),
        ("text", "lines_absent", 'it has ["tea"]'),
        ("none", "lines_absent", "none is there"),
    ],
)
def test_a_check_on_lines_names_those_at_fault(files, file, kind, observed):
    check = msgspec.convert({"kind": kind, "file": file, "lines": ["tea", "milk"]}, AnyCheck)
    assert check.judge(state(files)).observed == observed


def test_every_kind_is_seen_to_hold_and_to_fail():
    assert {(kind, holds) for _, kind, _, holds in CASES} == {
        (kind, holds) for kind in KINDS for holds in (True, False)
    }


def test_each_type_of_gnome_setting_is_read_as_its_source_gives_it():
    assert read_stored(DCONF).view["org"]["example"]["editor"] == {
        "wrap": True,
        "tab-width": 4,
        "offset": -5,
        "scale": 1.5,
        "font": "Café 12",
        "plugins": ["spell", "sort", ""],
        "none": [],
        "size": [800, 600],
        "mixed": ["a", 7, "bc", -2],
        "table": {"a": 1, "b": ["x"]},
        "maybe": "yes",
        "nothing": None,
        "view": {"": "a key named as a folder is", "numbers": False},
    }
