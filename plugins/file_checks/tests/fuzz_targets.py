import gzip
import io
import plistlib
import sqlite3
import zipfile
from contextlib import closing
from datetime import datetime
from pathlib import Path
from tempfile import TemporaryDirectory

import msgspec

from deskcheck import BadEvidence, UsageError
from deskcheck_file_checks.learning.lessons import Runs, learn_file
from deskcheck_file_checks.learning.states import State
from deskcheck_file_checks.readers import read_stored
from deskcheck_file_checks.readers.gnumeric import read_gnumeric
from deskcheck_file_checks.readers.svg import read_svg
from deskcheck_file_checks.tasks.building import build_task
from deskcheck_file_checks.tasks.loading import Template
from deskcheck_file_checks.toml import table_lines
from fuzzing import ROOT, Target

XML = b'<d xml:space="preserve"><p id="a">x <b>y</b></p><!--c--><p><name>n</name></p></d>'
SVG = b"""<svg><linearGradient id="a"><stop/></linearGradient><g fill="red" transform="scale(2)">
<path d="M0,0 1.5-2z" style="stroke:url(#a)"/>
<text>a<tspan font-size="9px">b</tspan></text></g></svg>"""
ORDER = ROOT / "examples/recorded/order/runs/idle/saved/home/order.gnumeric"
JSON = b'[{"id": "a", "on": [1.5]}, {"name": "p", "attributes": {"k": "v"}, "children": ["x"]}]'
VALUES = {"a": [1, 2.5, b"x", {"name": "n"}], "when": datetime.fromisoformat("2025-01-02")}
SQL = """
    PRAGMA page_size = 512; CREATE TABLE t (id INTEGER PRIMARY KEY, name, twice AS (id * 2));
    INSERT INTO t VALUES (1, 'a'), (2, x'00'); CREATE VIEW v AS SELECT * FROM t
"""
VERIFIER = b'CHECKS = [{"kind": "value_equals", "file": "a", "pointer": "/0", "value": [None]}]'


def stored(*seeds, words=()):
    """Show a file, and print its differences from the first seed, in both directions."""

    def parse(data):
        content = read_stored(data)
        with TemporaryDirectory() as folder:
            Path(folder, "a").write_bytes(seeds[0])
            Path(folder, "b").write_bytes(data)
            states = [State({"~/f": Path(folder, name)}, None) for name in "ab"]
            for start, end in (states, states[::-1]):
                for check in learn_file("~/f", Runs([start], [end], raw=True)).checks:
                    "\n".join(table_lines("[[checks]]", msgspec.to_builtins(check))).encode()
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
    "dconf": stored((Path(__file__).parent / "data/user.dconf").read_bytes(), words=[b"\0a{sv}"]),
    "svg": Target(read_svg, lambda: [SVG], [b"url(#a)", b"1e99", b"inherit", b"rgba(9,9,9,.5)"]),
    "gnumeric": Target(read_gnumeric, lambda: [gzip.decompress(ORDER.read_bytes())], [b"-9"]),
    "task-file": Target(
        lambda data: build_task(Template(data, None)),
        task_files,
        [b"nan", b"2025-01-02", b'"\\ud800"', b"{1}", b"1j", b'b""', b"...", b"5e-324", b'" "'],
        (BadEvidence, UsageError),
    ),
}
