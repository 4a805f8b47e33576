"""Files that were made to fool or to stall a grader are refused, and nothing in them is run."""

import gzip
import os
import plistlib

import pytest

import deskcheck
from deskcheck import UsageError, limits
from deskcheck_file_checks.learning import diff
from deskcheck_file_checks.readers import read_stored

LOOP = []
LOOP.append(LOOP)
HOSTILE = {
    "packed text": (lambda: gzip.compress(b"a" * (1 << 20)) * 17, "over the limit of 16 MiB"),
    "many lines": (lambda: b"\n" * 2_000_001, "over the limit of 2,000,000 values"),
    "deep JSON": (lambda: b'{"a":' * 50_000, "over the limit of 64 levels"),
    "deep XML": (lambda: b"<a>" * 65 + b"</a>" * 65, "over the limit of 64 levels"),
    "looping plist": (
        lambda: plistlib.dumps(LOOP, fmt=plistlib.FMT_BINARY),
        "over the limit of 64 levels",
    ),
    "broken archive": (lambda: b"PK\3\4junk", "not readable as a zip archive"),
}
GONE = {"kind": "value_absent", "file": "f", "pointer": "/a"}
posix = pytest.mark.skipif(os.name == "nt", reason="needs links and pipes")


@pytest.mark.parametrize("kind", HOSTILE)
def test_a_hostile_file_fails_its_checks_and_is_neither_viewed_nor_compared(
    attempt, registry, tmp_path, kind
):
    make, reason = HOSTILE[kind]
    run = attempt(start={"f": {"text": '{"a": 1}'}}, checks=[GONE])
    (run.home / "f").write_bytes(make())
    verdict = run.grade()
    assert verdict.status == "failed"
    assert reason in verdict.criteria[0].observed
    with pytest.raises(UsageError, match=reason):
        deskcheck.view(run.home / "f", raw=True, registry=registry)
    (tmp_path / "old").touch()
    with pytest.raises(UsageError, match=reason):
        diff(tmp_path / "old", run.home / "f", registry=registry)


def test_an_archives_members_share_one_limit_and_the_smallest_are_read(zipped, monkeypatch):
    monkeypatch.setattr(limits, "DOCUMENT_SIZE", limits.Limit(12, "bytes"))
    data = zipped({"late": "<a><b/></a>", "early": "<a/>", "picture": b"\0" * 100})
    late, early, _ = read_stored(data).shown()["entries"]
    assert early["view"]["root"]["name"] == "a"
    assert late["view_error"] == "the archive's text is over the limit of 12 bytes"


def test_a_table_of_too_many_cells_is_not_begun(database, monkeypatch):
    monkeypatch.setattr(limits, "VALUES", limits.Limit(20, "values"))
    data = database("CREATE TABLE a (x);" + "INSERT INTO a VALUES (1);" * 30 + "CREATE TABLE b (x)")
    assert [each["rows"] for each in read_stored(data).shown()["tables"].values()] == [None, []]


def test_nothing_that_a_database_defines_is_computed(database):
    data = database("""
        CREATE TABLE t (x, kept AS (x + 1) STORED); INSERT INTO t VALUES (1);
        ALTER TABLE t ADD COLUMN huge AS (zeroblob(x * 999999999));
        CREATE VIEW loop AS
        WITH RECURSIVE n(x) AS (SELECT 1 UNION ALL SELECT x FROM n) SELECT x FROM n;
        PRAGMA writable_schema = ON;
        INSERT INTO sqlite_master
        VALUES ('table', 'found', 'found', 0, 'CREATE VIRTUAL TABLE found USING fts4(content=loop)')
    """)
    tables = read_stored(data).shown()["tables"]
    assert {name: table["rows"] for name, table in tables.items()} == {"found": None, "t": [[1, 2]]}


@posix
def test_diff_names_what_it_will_not_compare_in_a_folder_and_goes_on(tmp_path, registry):
    old, new = tmp_path / "old", tmp_path / "new"
    for folder in (old, new):
        folder.mkdir()
        (folder / "same link").symlink_to("..")
    (old / "pipe").touch()
    os.mkfifo(new / "pipe")
    (new / "link").symlink_to(__file__)
    (new / "deep").write_text("<a>" * 65 + "</a>" * 65)
    (new / "a\\..\\b").touch()
    (new / "plain").touch()
    found = diff(old, new, registry=registry)
    assert [check.file for check in found.checks] == ["plain"]
    assert found.refused == {
        "a\\..\\b": r"a check cannot have 'a\\..\\b' as its file",
        "deep": "the XML document is over the limit of 64 levels",
        "link": "it is a link, a pipe or a device",
        "pipe": "it is a link, a pipe or a device",
    }


def test_diff_refuses_more_changes_than_anyone_would_read(tmp_path, registry):
    for name in "01":
        (tmp_path / name).write_text("[G]\n" + "".join(f"k{n}={name}\n" for n in range(2001)))
    with pytest.raises(UsageError, match="over the limit of 2,000 changes"):
        diff(tmp_path / "0", tmp_path / "1", registry=registry)


@pytest.mark.parametrize(
    ("source", "message"),
    [
        ("CHECKS = [open({ran!r}, 'w')]", "the file is never run"),
        ('CHECKS = [f"{{open({ran!r}, chr(119))}}"]', "the file is never run"),
        ("open({ran!r}, 'w')\nCHECKS = [1]", "expected `object`"),
        ("CHECKS = " + "-" * 100_000 + "1", "over the limit of 64 levels"),
        ("CHECKS = " + "[" * 100 + "]" * 100, "over the limit of 64 levels"),
        ("CHECKS = []" + " " * (1 << 20), "over the limit of 1 MiB"),
    ],
    ids=["a call", "an f-string", "a statement", "long", "deep", "big"],
)
def test_a_task_file_is_never_run(tmp_path, registry, source, message):
    (tmp_path / "verify.py").write_text(source.format(ran=str(tmp_path / "ran")))
    with pytest.raises(UsageError, match=message):
        deskcheck.show(str(tmp_path / "verify.py"), registry=registry)
    assert not (tmp_path / "ran").exists()
