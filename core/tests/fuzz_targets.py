import gzip
import plistlib
import shutil
from contextlib import suppress
from pathlib import Path
from tempfile import TemporaryDirectory

import deskcheck
from deskcheck import pointers, reading
from deskcheck.text import plain, quoted
from fuzzing import ROOT, Target, as_text, evidence

STORED = ROOT / "tests/format_1/writer"
DATA = {"notes": [{"name": "p", "attributes": {"id": "a"}, "children": ["text"], "size": 1.5}]}


def unpacked(data):
    archive = reading.Archive(data)
    return [archive.read(name) for name in archive]


def followed(pointer):
    with suppress(pointers.Dangling):
        pointers.follow(DATA, pointer)


def graded(manifest):
    with TemporaryDirectory() as folder:
        shutil.copytree(STORED / "evidence", Path(folder, "evidence"))
        Path(folder, "manifest.json").write_bytes(manifest)
        return deskcheck.grade(folder)


TARGETS = {
    "archive": Target(unpacked, evidence("writer/move-delivery", "*.odt")),
    "gzip": Target(reading.gunzip, lambda: [gzip.compress(b"text" * 9, mtime=0)]),
    "json": Target(reading.parse_json, lambda: [b'{"a": [1.5, "\\u00e9", null, {}]}']),
    "xml": Target(reading.parse_xml, lambda: [b'<?xml version="1.0"?><!DOCTYPE a><a b="1">c</a>']),
    "plist": Target(
        reading.parse_plist,
        lambda: [plistlib.dumps(DATA, fmt=each) for each in plistlib.PlistFormat],
    ),
    "text": Target(
        lambda data: quoted(plain(reading.decode_text(data))),
        lambda: ["It’s\r\ncafé".encode(each) for each in ("utf-8-sig", "utf-16", "cp1252")],
        refusals=(),
    ),
    "pointer": Target(
        as_text(followed),
        lambda: [b"/notes/[name=p][@id=a]/children/0", b"/notes/[>a~1b@c=d]"],
        refusals=(ValueError,),
    ),
    "manifest": Target(graded, lambda: [(STORED / "manifest.json").read_bytes()], refusals=()),
}
