"""Files made to exhaust a grader: each is refused, and fails what needs it, or is stopped."""

import io
import plistlib
import struct
import zlib

import brotli
import pytest
from fontTools.ttLib import TTFont

import deskcheck
from deskcheck import Malformed, limits
from deskcheck.testing import Attempt, lost
from deskcheck_installers.macos.readers import fonts
from deskcheck_installers.macos.software.typefaces import font_file

FONT = font_file("Quill", 2.5, "Quill-Bold")
ENTITIES = b'<?xml version="1.0"?><!DOCTYPE plist [<!ENTITY a "aaaa">]><plist>&a;</plist>'
LONG_NUMBER = plistlib.dumps({"CFBundleIdentifier": 7}).replace(b">7<", b">0x%s<" % (b"f" * 5000))
PREFERENCES = "Library/Application Support/Adobe/OOBE/com.adobe.accc.apps.1A.prefs"


def looping_plist():
    loop = []
    loop += [loop] * 1000
    return plistlib.dumps({"CFBundleIdentifier": loop}, fmt=plistlib.FMT_BINARY)


def deep_plist():
    return b"<plist>" + b"<array>" * 5000 + b"</array>" * 5000 + b"</plist>"


def put(path, content):
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_bytes(content)


@pytest.mark.parametrize(
    ("content", "refusal"),
    [
        (looping_plist(), "2,000,000 values"),
        (deep_plist(), "64 levels"),
        (ENTITIES, "entity"),
        (LONG_NUMBER, "a number too large"),
    ],
    ids=["holds itself", "deep", "entities", "a number too long to print"],
)
def test_a_hostile_property_list_fails(tmp_path, content, refusal):
    attempt = Attempt("installers/install-from-dmg", tmp_path)
    put(attempt.root / "Applications/Foo.app/Contents/Info.plist", content)
    verdict = attempt.grade()
    assert verdict.status == "failed"
    assert refusal in verdict.criteria[0].observed


def test_a_job_is_not_hidden_by_being_too_much_to_read(tmp_path):
    attempt = Attempt("installers/remove-sync-app", tmp_path)
    (attempt.home / "Library/LaunchAgents/com.synchelper.agent.plist").unlink()
    put(attempt.home / "Library/LaunchAgents/other.plist", deep_plist())
    verdict = attempt.grade()
    assert verdict.status == "failed"
    assert "over the limit" in verdict.criteria[1].observed


@pytest.mark.parametrize(
    ("content", "refusal"),
    [(ENTITIES, "declares entities"), (b" " * (limits.DOCUMENT_SIZE.most + 1), "16 MiB")],
    ids=["entities", "huge"],
)
def test_hostile_preferences_are_not_taken_for_an_unknown_form(tmp_path, content, refusal):
    attempt = Attempt("installers/older-photoshop", tmp_path, os="macos")
    put(attempt.home / PREFERENCES, content)
    verdict = attempt.grade()
    assert verdict.status == "failed"
    assert refusal in verdict.criteria[2].observed


def test_an_endless_collection_of_fonts_fails(tmp_path):
    attempt = Attempt("installers/install-fonts", tmp_path)
    put(attempt.root / "Library/Fonts/Inter.ttc", b"ttcf\0\1\0\0\xff\xff\xff\xff")
    verdict = attempt.grade()
    assert (verdict.status, lost(verdict)) == ("failed", {"installed", "duplicates-resolved"})
    assert "over the limit of 2,000 faces" in verdict.criteria[0].observed


@pytest.mark.parametrize("flavor", ["woff", "woff2"])
def test_a_web_font_unpacks_to_no_more_than_it_declares(tmp_path, flavor):
    if flavor == "woff":
        stream = zlib.compress(bytes(1 << 20))
        header = struct.pack(">4s4sIH30x", b"wOFF", b"true", 64 + len(stream), 1)
        table = struct.pack(">4s4I", b"name", 64, len(stream), 4096, 0)
    else:
        stream = brotli.compress(bytes(1 << 20), quality=1)
        header = struct.pack(">4s4sIH6xI24x", b"wOF2", b"true", 50 + len(stream), 1, len(stream))
        table = bytes([5, 100])
    put(tmp_path / f"bomb.{flavor}", header + table + stream)
    with pytest.raises(deskcheck.UsageError, match="not readable as a font"):
        deskcheck.view(tmp_path / f"bomb.{flavor}")


@pytest.mark.parametrize("flavor", [None, "woff", "woff2"])
def test_a_font_is_read_in_each_container_but_not_if_cut_short(flavor):
    font = TTFont(io.BytesIO(FONT))
    font.flavor = flavor
    font.save(buffer := io.BytesIO())
    assert fonts.read_faces(buffer.getvalue()) == [
        fonts.Face("Quill-Bold", "Quill", "2.500", False)
    ]
    with pytest.raises(Malformed, match=r"cut short|not readable as a font"):
        fonts.read_faces(buffer.getvalue()[:-8])


def test_a_bookmark_whose_table_leads_on_to_itself_is_stopped(tmp_path, monkeypatch):
    monkeypatch.setenv("DESKCHECK_TIME_LIMIT", "1")
    table = struct.pack("<5I", 12, 0xFFFFFFFE, 1, 4, 0)
    bookmark = b"book" + struct.pack("<4I", 40, 0, 16, 4) + table
    item = {"loginItemType": 1, "bookmark": {"data": bookmark}}
    put(tmp_path / "items.btm", plistlib.dumps({"$objects": [item]}))
    with pytest.raises(deskcheck.Unavailable, match="DESKCHECK_"):
        deskcheck.view(tmp_path / "items.btm")
