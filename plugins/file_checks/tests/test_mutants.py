"""Each format is mutated into files that still read, and that differ."""

import gzip
import io
import plistlib
from pathlib import Path

import pytest
from PIL import Image

from deskcheck import Dice
from deskcheck_file_checks.mutants import mutate
from deskcheck_file_checks.readers import read_stored

XML = b'<d><p id="a" style="fill:#ff0000;x:1">text</p></d>'
ALL_THREE = ({" as "}, {" removed"}, {" twice", " added"})


@pytest.fixture
def mutants(registry):
    return lambda name, data, before=None: dict(mutate(name, before, data, Dice("", 0), registry))


@pytest.mark.parametrize(
    "kind", ["text", "keyfile", "json", "xml", "plist", "sqlite", "zip", "gzip"]
)
def test_a_value_is_changed_a_part_removed_and_junk_added(mutants, database, zipped, kind):
    data = {
        "text": b"a\nb\n",
        "keyfile": b"[g]\na=1\nb=true\n",
        "json": b'{"a": [1, "x"]}',
        "xml": XML,
        "plist": plistlib.dumps({"a": [True]}, fmt=plistlib.FMT_BINARY),
        "sqlite": database(
            "CREATE TABLE t (id INTEGER PRIMARY KEY, a); INSERT INTO t VALUES (1, 2)"
        ),
        "zip": zipped({"a.xml": XML}),
        "gzip": gzip.compress(XML),
    }[kind]
    found = mutants("~/f", data)
    for words in ALL_THREE:
        assert any(word in what for what in found for word in words), words
    assert all(read_stored(each).shown() != read_stored(data).shown() for each in found.values())


def test_a_gnome_setting_is_changed(mutants):
    found = mutants(
        "~/.config/dconf/user", (Path(__file__).parent / "data/user.dconf").read_bytes()
    )
    changed = read_stored(found["/org/example/editor/wrap other than true"])
    assert changed.view["org"]["example"]["editor"]["wrap"] is False


def test_a_picture_is_blotted(mutants):
    Image.new("RGB", (8, 8)).save(file := io.BytesIO(), "PNG")
    (blotted,) = mutants("~/a.png", file.getvalue()).values()
    assert Image.open(io.BytesIO(blotted)).getpixel((0, 0)) == (255, 0, 255)


def test_what_the_work_wrote_goes_first(mutants):
    before = "".join(f"line {n}\n" for n in range(50)).encode()
    first = list(mutants("~/f", before + b"new\n", before))[:3]
    assert all('"new"' in what for what in first)


def test_what_does_not_show_is_not_mutated(mutants):
    drawing = (
        b'<svg xmlns="http://www.w3.org/2000/svg"><rect stroke-width="2" fill="#ffffff"/></svg>'
    )
    found = mutants("~/a.svg", drawing)
    assert 'fill of <rect> as "#7f7f7f"' in found
    assert [what for what in found if "stroke-width" in what] == []
