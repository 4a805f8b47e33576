"""Each format has its shape, and no bytes crash the reader."""

import gzip
import plistlib
from datetime import datetime

import pytest

import deskcheck
from deskcheck import UsageError
from deskcheck_file_checks.readers import read_stored


def text(*lines):
    return {"lines": list(lines), "line_count": len(lines), "truncated": False}


@pytest.mark.parametrize(
    ("data", "format", "view"),
    [
        (b"", "text", text()),
        (b"a\r\n\r\nb\r\n", "text", text("a", "", "b")),
        ("é\n".encode("utf-16"), "text", text("é")),
        (b"[todo]\nmilk", "text", text("[todo]", "milk")),
        (b"a=b", "text", text("a=b")),
        (b'{"a": ', "text", text('{"a": ')),
        (b"<!DOCTYPE a [<!ENTITY b 'c'>]><a/>", "text", text("<!DOCTYPE a [<!ENTITY b 'c'>]><a/>")),
        (b'\xef\xbb\xbf{"a": [1, null]}', "json", {"a": [1, None]}),
        (gzip.compress(b"[true]", mtime=0), "json", [True]),
        (
            b"#\n[A b]\nK = 1\nK=v=w\nN[de]=",
            "keyfile",
            {"groups": {"A b": {"K": "v=w", "N[de]": ""}}},
        ),
    ],
)
def test_a_format_is_told_by_content(data, format, view):
    stored = read_stored(data)
    assert (stored.format, stored.shown()) == (format, view)


B = {"name": "b", "attributes": {}, "children": []}


@pytest.mark.parametrize(
    ("markup", "children"),
    [
        ("<a>\n <b/>\n <b/>\n</a>", [B, B]),
        ("<a>x<b/> <b/></a>", ["x", B, " ", B]),
        ('<a xml:space="preserve"> <b/></a>', [" ", B]),
        ("<a>x &amp;\ny<!-- c -->z<![CDATA[<]]></a>", ["x &\ny", "z", "<"]),
    ],
)
def test_xml_keeps_text_and_drops_indentation(markup, children):
    assert read_stored(markup.encode()).view["root"]["children"] == children


def test_xml_keeps_the_documents_own_prefixes():
    root = read_stored(b'<t:p xmlns:t="u" t:s="1"/>').view["root"]
    assert root == {"name": "t:p", "attributes": {"xmlns:t": "u", "t:s": "1"}, "children": []}


@pytest.mark.parametrize("form", [plistlib.FMT_XML, plistlib.FMT_BINARY])
def test_a_property_list_is_the_same_in_either_form(form):
    value = {"on": True, "blob": b"hi", "when": datetime.fromisoformat("2025-01-02T03:04:05")}
    shown = read_stored(plistlib.dumps(value, fmt=form)).shown()
    assert shown == {"on": True, "blob": "aGk=", "when": "2025-01-02T03:04:05Z"}


def test_an_archive_shows_its_members_and_says_which_it_did_not_read(zipped):
    data = zipped({"in.zip": zipped({"x": "y"}), "d/": "", "d/a.json": "[1]"})
    inner, plain = read_stored(data).shown()["entries"]
    assert (inner["view"], inner["format"], bool(inner["view_error"])) == (None, "binary", True)
    assert (plain["name"], plain["size"], plain["view"]) == ("d/a.json", 3, [1])


def test_a_database_shows_its_tables(database):
    data = database("""
        CREATE TABLE "a ""b" (x, y, PRIMARY KEY (y, x)); INSERT INTO "a ""b" VALUES (x'6869', 1.5)
    """)
    table = {"columns": ["x", "y"], "primary_key": ["y", "x"], "rows": [["aGk=", 1.5]]}
    assert read_stored(data).shown() == {"tables": {'a "b': table | {"truncated": False}}}


def test_view_says_when_a_file_has_no_view(tmp_path, registry):
    (tmp_path / "a.png").write_bytes(b"\x89PNG\0")
    with pytest.raises(UsageError, match="binary"):
        deskcheck.view(tmp_path / "a.png", raw=True, registry=registry)
