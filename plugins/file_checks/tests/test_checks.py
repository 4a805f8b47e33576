"""Each kind of check holds and fails where it should."""

import msgspec
import pytest

from deskcheck import BadEvidence
from deskcheck_file_checks.checks import KINDS, AnyCheck
from deskcheck_file_checks.readers import read_stored
from deskcheck_file_checks.subject import Subject

P = "/root/children/[name=p][@id=a]"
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
]


@pytest.fixture(scope="module")
def files(zipped, database):
    return {
        "text": b"tea\noat milk\ntea\n",
        "binary": b"\0tea",
        "json": b'{"n": 1, "s": "1.1000", "flags": [true], "null": null, "o": {"a":1,"b":["x"]}}',
        "xml": b'<d> <p id="a" ch="x">At  <c ch="y">3</c>:30</p> <p id="b"/> </d>',
        "zip": zipped({"binary": b"\0", "broken.xml": "<a>"}),
        "db": database(
            "CREATE TABLE t (name, done);"
            + "INSERT INTO t VALUES ('old', 1);" * 600
            + "INSERT INTO t VALUES ('last', NULL)"
        ),
    }


@pytest.mark.parametrize(("file", "kind", "fields", "holds"), CASES)
def test_a_check(files, file, kind, fields, holds):
    check = msgspec.convert({"kind": kind, "file": file, **fields}, AnyCheck)
    subject = Subject("file" if file in files else None, lambda: read_stored(files[file]))
    try:
        earned = check.judge(subject).earned
    except BadEvidence:
        earned = False
    assert earned is holds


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
    subject = Subject("file" if file in files else None, lambda: read_stored(files[file]))
    assert check.judge(subject).observed == observed


def test_every_kind_is_seen_to_hold_and_to_fail():
    assert {(kind, holds) for _, kind, _, holds in CASES} == {
        (kind, holds) for kind in KINDS for holds in (True, False)
    }
