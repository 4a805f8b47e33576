"""Files made to exhaust a grader: each is refused at once, and fails what needs it."""

import io
import plistlib
import struct
import zlib

import brotli
import pytest
from fontTools.ttLib import TTFont

from deskcheck import Malformed, OverLimit, limits
from deskcheck.testing import Attempt, lost
from deskcheck_installers.macos.readers import bom, bookmarks, fonts, login_items, sfnt
from deskcheck_installers.macos.software.packages import bill_of_materials
from deskcheck_installers.macos.software.tools import File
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


def test_names_that_all_share_one_long_string_are_cut_short():
    names = struct.pack(">3H", 0, 5000, 0) + struct.pack(">6H", 3, 1, 0x409, 6, 60_000, 0) * 5000
    directory = struct.pack(">4s3I4s3I", b"head", 0, 0, 8, b"name", 0, 44, len(names))
    (face,) = fonts.read_faces(b"true\0\2" + bytes(6) + directory + names)
    assert len(face.name) == 127


def test_a_web_font_unpacks_to_no_more_than_it_declares():
    stream = zlib.compress(bytes(1 << 20))

    def declaring(length):
        entry = struct.pack(">4s4I", b"glyf", 64, len(stream), length, 0)
        return struct.pack(">4s8xH30x", b"wOFF", 1) + entry + stream

    assert len(next(sfnt.faces_in(declaring(4096)))[b"glyf"]) == 4096
    with pytest.raises(OverLimit, match="the unpacked font is over the limit of 256 MiB"):
        fonts.read_faces(declaring(1 << 31))


def test_a_brotli_bomb_is_over_the_limit(monkeypatch):
    monkeypatch.setattr(limits, "UNPACKED_SIZE", limits.TEXT_SIZE)
    stream = brotli.compress(bytes(2 << 20), quality=1)
    with pytest.raises(OverLimit, match="the unpacked font"):
        fonts.read_faces(struct.pack(">4s16xI24x", b"wOF2", len(stream)) + stream)


@pytest.mark.parametrize("flavor", [None, "woff", "woff2"])
def test_a_font_is_read_in_each_container_but_not_if_cut_short(flavor):
    font = TTFont(io.BytesIO(FONT))
    font.flavor = flavor
    font.save(buffer := io.BytesIO())
    assert fonts.read_faces(buffer.getvalue()) == [
        fonts.Face("Quill-Bold", "Quill", "2.500", False)
    ]
    with pytest.raises(Malformed, match="cut short"):
        fonts.read_faces(buffer.getvalue()[:-8])


def bookmark(name, times):
    """Build one whose path repeats a name, and whose table of keys leads on to itself."""
    items = struct.pack("<2I", len(name), 0x101) + name
    path = struct.pack("<2I", 4 * times, 0x601) + struct.pack("<I", 4) * times
    at = 4 + len(items) + len(path)
    table = struct.pack("<8I", 24, 0xFFFFFFFE, 1, at, 1, 0x1004, 4 + len(items), 0)
    return b"book" + struct.pack("<4I", 48 + at, 0, 16, at) + items + path + table


def test_a_bookmark_may_loop_but_its_path_must_end():
    assert bookmarks.read_bookmark(bookmark(b"Apps", 2)) == "/Apps/Apps"
    with pytest.raises(OverLimit, match="the bookmark's path"):
        bookmarks.read_bookmark(bookmark(b"a" * 4000, 100_000))


def test_a_store_that_lists_one_item_without_end_is_over_the_limit():
    item = {"loginItemType": 1, "bookmark": {"data": bookmark(b"Apps", 1)}}
    store = plistlib.dumps({"$objects": [item] * 3000}, fmt=plistlib.FMT_BINARY)
    with pytest.raises(OverLimit, match="2,000 login items"):
        login_items.read_store(store)


def test_paths_that_grow_with_each_folder_are_over_the_limit(monkeypatch):
    monkeypatch.setattr(limits, "DOCUMENT_SIZE", limits.TEXT_SIZE)
    with pytest.raises(OverLimit, match="the list of paths"):
        bom.read_bom(bill_of_materials({"/".join(["a" * 4000] * 30): File(b"")}))
