import gzip
import io
import plistlib
import sqlite3
import zipfile
from contextlib import closing
from datetime import datetime

import msgspec

from deskcheck import BadEvidence, UsageError
from deskcheck_file_checks.commands import toml_lines
from deskcheck_file_checks.diff import between
from deskcheck_file_checks.readers import read_stored
from deskcheck_file_checks.tasks.building import build_task
from deskcheck_file_checks.tasks.loading import read_task_file
from fuzzing import ROOT, Target

XML = b'<d xml:space="preserve"><p id="a">x <b>y</b></p><!--c--><p><name>n</name></p></d>'
JSON = b'[{"id": "a", "on": [1.5]}, {"name": "p", "attributes": {"k": "v"}, "children": ["x"]}]'
VALUES = {"a": [1, 2.5, b"x", {"name": "n"}], "when": datetime.fromisoformat("2025-01-02")}
SQL = """
    PRAGMA page_size = 512; CREATE TABLE t (id INTEGER PRIMARY KEY, name, twice AS (id * 2));
    INSERT INTO t VALUES (1, 'a'), (2, x'00'); CREATE VIEW v AS SELECT * FROM t
"""
VERIFIER = b'CHECKS = [{"kind": "value_equals", "file": "a", "pointer": "/0", "value": [None]}]'


def stored(*seeds, words=()):
    """Show a file, and print its differences from the first seed, in both directions."""
    original = read_stored(seeds[0])

    def parse(data):
        content = read_stored(data)
        for check in between("f", original, content) + between("f", content, original):
            "\n".join(toml_lines(check)).encode()
        return msgspec.json.encode(content.shown())

    return Target(parse, lambda: seeds, words)


def database():
    with closing(sqlite3.connect(":memory:")) as connection:
        connection.executescript(SQL)
        return connection.serialize()


def archive():
    with zipfile.ZipFile(packed := io.BytesIO(), "w") as members:
        members.writestr(zipfile.ZipInfo("a.xml"), XML)
        members.writestr(zipfile.ZipInfo("d/b"), b"\0")
    return packed.getvalue()


def task_files():
    examples = ROOT / "examples/task-files"
    names = ("shopping/task.toml", "dark-theme.json")
    return [VERIFIER, *((examples / name).read_bytes() for name in names)]


TARGETS = {
    "text": stored(b"tea\npaid 2025-01-02 10:11:12\n", b"[G]\nk = 1\n#c\n", words=[b"[a=b"]),
    "json": stored(JSON, words=[b'"[a=b"', b'"@"', b'">"', b'"a][b"', b'"\\ud800"', b'"~/"']),
    "xml": stored(XML, words=[b"<![CDATA[", b"<!DOCTYPE d [", b"&#0;", b"plist"]),
    "plist": stored(*(plistlib.dumps(VALUES, fmt=form) for form in plistlib.PlistFormat)),
    "sqlite": stored(database(), words=[b"\xff", b"VIRTUAL"]),
    "archive": stored(archive(), gzip.compress(archive(), mtime=0)),
    "task-file": Target(
        lambda data: build_task(read_task_file(data, None), None),
        task_files,
        [b"nan", b"2025-01-02", b'"\\ud800"', b"{1}", b"1j", b'b""', b"...", b"5e-324", b'" "'],
        (BadEvidence, UsageError),
    ),
}
