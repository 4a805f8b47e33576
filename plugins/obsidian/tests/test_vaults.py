import json
from functools import partial

import pytest

import deskcheck
from deskcheck import Malformed, UsageError
from deskcheck_obsidian.readers.canvas import read_canvas
from deskcheck_obsidian.readers.tables import read_columns
from deskcheck_obsidian.readers.vault import Names

FILES = Names(
    [
        *("Root.md", "a/Root.md", "a/Twin.md", "bb/Twin.md", "bb/deep/Twin.md", "a/Café.md"),
        *("a/v1.2.md", "pics/cat.png", "bb/deep/Only.md"),
    ]
)


@pytest.mark.parametrize(
    ("link", "source", "path"),
    [
        ("", "a/Twin.md", "a/Twin.md"),
        ("ONLY", "Root.md", "bb/deep/Only.md"),
        ("Only.md", "Root.md", "bb/deep/Only.md"),
        ("cafe\u0301", "Root.md", "a/Café.md"),
        ("Cafe", "Root.md", None),
        ("v1.2", "Root.md", "a/v1.2.md"),
        ("cat.png", "Root.md", "pics/cat.png"),
        ("cat", "Root.md", None),
        ("Root", "a/Twin.md", "Root.md"),
        ("./Root", "a/Twin.md", "a/Root.md"),
        ("Twin", "bb/Other.md", "bb/Twin.md"),
        ("Twin", "bb/deep/Only.md", "bb/deep/Twin.md"),
        ("Twin", "pics/Other.md", "a/Twin.md"),
        ("deep/Twin", "a/Root.md", "bb/deep/Twin.md"),
        ("../../a/Twin", "bb/deep/Only.md", "a/Twin.md"),
        ("/a/Twin", "bb/Twin.md", "a/Twin.md"),
        ("/deep/Twin", "Root.md", None),
        ("a/Only", "Root.md", None),
    ],
)
def test_links_resolve_as_in_the_app(link, source, path):
    assert FILES.resolve(link, source) == path


def node(id, **fields):
    return {"id": id, "type": "text", "x": -5, "y": 0.5, "width": 10, "height": 10} | fields


def canvas(nodes, edges=()):
    return json.dumps({"nodes": nodes, "edges": edges, "metadata": {}}).encode()


@pytest.mark.parametrize(
    ("ends", "arrows"),
    [
        ({}, [("a", "b")]),
        ({"fromEnd": None, "toEnd": None}, [("a", "b")]),
        ({"toEnd": "none"}, []),
        ({"fromEnd": "arrow", "toEnd": "none"}, [("b", "a")]),
        ({"fromEnd": "arrow"}, [("a", "b"), ("b", "a")]),
    ],
)
def test_an_edge_points_as_its_ends_do(ends, arrows):
    edges = [{"id": to, "fromNode": "a", "toNode": to, **ends} for to in ("b", "nowhere")]
    [edge] = read_canvas(canvas([node("a"), node("b")], edges)).edges
    assert edge.arrows == arrows


@pytest.mark.parametrize(
    "data",
    [
        b"{",
        b"[]",
        canvas([node("a"), node("a")]),
        canvas([node("a", width=0)]),
        canvas([{"id": 1}]),
    ],
)
def test_what_is_no_canvas_is_refused(data):
    with pytest.raises(Malformed):
        read_canvas(data)


def test_a_list_is_read_in_any_order_of_columns_and_with_any_separator():
    read = partial(read_columns, ("a", "b"))
    assert read(b'\xef\xbb\xbfB; a\r\n\r\n"1;2";3\r\n') == [("3", "1;2")]
    with pytest.raises(Malformed, match="must name the columns a, b"):
        read(b"x,y\n1,2\n")
    with pytest.raises(Malformed, match="does not fit the header"):
        read(b"a,b\n1,2,3\n")


@pytest.fixture
def vault(tmp_path):
    files = {
        "A.md": b"---\naliases: [Alias]\n---\n#Tag [[B#Top]] [[B#Gone]] [[Alias]] [[Binned]]",
        "sub/B.md": b"# Top\n```dataview\nLIST FROM #tag\n```\n```dataviewjs\n1\n```",
        "Junk.md": b"\xff\xfe",
        "Board.canvas": canvas([node("a", type="file", file="B.md"), node("b", text="[[A]]")]),
        "Junk.canvas": b"{",
        "cat.png": b"",
        ".trash/Binned.md": b"",
    }
    for path, data in files.items():
        (tmp_path / "vault" / path).parent.mkdir(parents=True, exist_ok=True)
        (tmp_path / "vault" / path).write_bytes(data)
    return tmp_path / "vault"


def test_view_shows_a_vault(vault):
    shown = deskcheck.view(vault)
    assert shown["broken"] == {
        "A.md": ["[[B#Gone]]", "[[Alias]]", "[[Binned]]"],
        "Board.canvas": ["B.md"],
    }
    assert (shown["tags"], shown["attachments"]) == ({"tag": 1}, ["cat.png"])
    evaluated, unsupported = shown["notes"]["sub/B.md"]["queries"]
    assert evaluated["rows"] == ["A.md"]
    assert "outside the evaluated subset" in unsupported["fault"]
    assert "UTF-8" in shown["notes"]["Junk.md"]["fault"]
    assert "JSON" in shown["canvases"]["Junk.canvas"]["fault"]


def test_view_shows_a_note_and_a_canvas(vault):
    assert deskcheck.view(vault / "A.md", "/aliases") == ["Alias"]
    assert deskcheck.view(vault / "Board.canvas", "/nodes/0/file") == "B.md"
    with pytest.raises(UsageError, match="as canvas"):
        deskcheck.view(vault / "Junk.canvas")


def test_view_follows_no_symbolic_link(vault, tmp_path):
    (tmp_path / "outside").mkdir()
    (tmp_path / "outside/Private.md").write_text("#private")
    (vault / "folder").symlink_to(tmp_path / "outside")
    (vault / "File.md").symlink_to(tmp_path / "outside/Private.md")
    assert list(deskcheck.view(vault, "/notes")) == ["A.md", "Junk.md", "sub/B.md"]
