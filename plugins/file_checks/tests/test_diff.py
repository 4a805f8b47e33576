"""`diff` gives checks that make a provable task, and leaves out noise."""

import json
import subprocess
import sys
import tomllib

import msgspec
import pytest
from hypothesis import given
from hypothesis import strategies as st

import deskcheck
from deskcheck import UsageError
from deskcheck_file_checks.checks.values import ValueEquals
from deskcheck_file_checks.learning import diff
from deskcheck_file_checks.toml import table_lines

TABLE = "CREATE TABLE t (id INTEGER PRIMARY KEY, name, updated_at); INSERT INTO t VALUES "


def lay(folder, files):
    for name, content in files.items():
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        (folder / name).write_bytes(content.encode() if isinstance(content, str) else content)
    return folder


@pytest.fixture
def changes(tmp_path, registry):
    def between(old, new):
        found = diff(
            lay(tmp_path / "a", {"f": old}), lay(tmp_path / "b", {"f": new}), registry=registry
        )
        fields = map(msgspec.to_builtins, found.checks)
        return [
            tuple(value for key, value in each.items() if key not in {"file", "id"})
            for each in fields
        ]

    return between


@pytest.mark.parametrize(
    ("old", "new", "checks"),
    [
        ("a\nb", "b\nc", [("lines_equal", ["b", "c"])]),
        ("a\n1760000000", "a\na\n1760000001", [("line_count", 2, "a")]),
        ("saved 2025-01-02 10:11:12", "saved 2025-01-02 10:15:01", []),
        ("", "paid rent 2025-01-02T10:11:12Z", [("line_count", 1, "paid rent")]),
        ("[G]\nk=1\nlast_used=5", "[G]\nk=2\nlast_used=6", [("value_equals", "/groups/G/k", "2")]),
        ('{"a/b": 1, "t": 1760000000}', '{"t": 1760000099}', [("value_absent", "/a~1b")]),
        ('{"[a=b": 1, "c": 1}', '{"[a=b": 2, "c": 2}', [("value_equals", "/c", 2)]),
        ("{}", '{"@": "xmlns"}', [("value_equals", "/@", "xmlns")]),
        ('{"due": "x"}', '{"due": "2025-11-24"}', [("value_equals", "/due", "2025-11-24")]),
        (
            '[{"id": "a", "on": false}, {"id": "b"}]',
            '[{"id": "b"}, {"id": "a", "on": true}]',
            [("value_equals", "/[id=a]/on", True), ("members_in_order", "", ["[id=b]", "[id=a]"])],
        ),
        (
            '<d><p id="1">x</p><p id="2">at 2</p></d>',
            '<d><p id="2">at <b>3</b></p></d>',
            [
                ("value_absent", "/root/children/[name=p][@id=1]"),
                ("text_equals", "/root/children/[name=p][@id=2]", "at 3"),
            ],
        ),
    ],
)
def test_a_change_becomes_checks(changes, old, new, checks):
    assert changes(old, new) == checks


def test_rows_are_named_without_their_serial_number_or_time(changes, database):
    old, new = database(TABLE + "(1, 'a', 5)"), database(TABLE + "(1, 'a', 6), (7, 'b', 6)")
    assert changes(old, new) == [("row_count", 1, "t", {"name": "b"})]


def test_what_the_command_prints_is_a_task_that_proves(tmp_path, registry, database, zipped):
    old = {"d/gone": "x", "a.db": database(TABLE + "(1, 'a', 5)"), "p": b"\0a", "app.log": "1"}
    new = {"z": zipped({"a.json": "[1]"}), "a.db": database(TABLE + "(1, 'b', 6)"), "p": b"\0b"}
    lay(tmp_path / "start", old)
    lay(tmp_path / "end", new | {"app.log": "2"})
    lay(tmp_path / "idle", old | {"app.log": "3"})
    argv = [sys.executable, "-m", "deskcheck", "diff", "start", "end", "--idle", "idle"]
    done = subprocess.run(argv, cwd=tmp_path, capture_output=True, text=True, check=True)
    assert {each["file"] for each in tomllib.loads(done.stdout)["checks"]} == {
        "a.db",
        "d",
        "p",
        "z",
    }
    (task := tmp_path / "t.toml").write_text(
        f'format=2\ninstruction="i"\nstart="start"\nend="end"\n{done.stdout}'
    )
    assert {each.ok for each in deskcheck.prove([str(task)], registry=registry)} == {True}


def test_a_file_is_not_compared_with_a_folder(tmp_path, registry):
    with pytest.raises(UsageError, match="only regular files, or only folders"):
        diff(lay(tmp_path, {"f": ""}), tmp_path / "f", registry=registry)


@given(
    st.recursive(
        st.booleans()
        | st.integers()
        | st.floats(allow_nan=False, allow_infinity=False)
        | st.text(),
        lambda inner: st.lists(inner) | st.dictionaries(st.text(), inner),
        max_leaves=5,
    )
)
def test_any_value_survives_being_printed(value):
    check = ValueEquals(file="f", pointer="", value=value)
    printed = "\n".join(table_lines("[[checks]]", msgspec.to_builtins(check)))
    assert json.dumps(tomllib.loads(printed)["checks"][0]["value"]) == json.dumps(value)
