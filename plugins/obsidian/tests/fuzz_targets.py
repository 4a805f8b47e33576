import msgspec

from deskcheck import BadEvidence, Unavailable
from deskcheck_obsidian.checks import edits, properties
from deskcheck_obsidian.checks.board import Board
from deskcheck_obsidian.dataview.evaluate import select
from deskcheck_obsidian.dataview.query import parse_query
from deskcheck_obsidian.readers import read_note
from deskcheck_obsidian.readers.canvas import read_canvas
from deskcheck_obsidian.readers.tables import read_columns, read_lines
from deskcheck_obsidian.readers.vault import Vault
from fuzzing import Target, as_text, evidence

_PROPERTIES = b"""tags: ["#a/b", C d]
aliases: &x
  - X
created: 21 July 2024
updated: 2024-07-21T12:00
up: {by: *x, to: "[[B#Top|c]]", stars: [0x10, 1.5e3, true, ~]}
"""
_BODY = b"""# Top

Plain [[B#^id|c]] and ![[../d/B.md#Top#Sub]]. ^id

## Sub #tag/x

> - [a](<B%20c.md#Top> "t") `[[no]]` $x$ <b>#y</b>

<i style="color:rgb(9 9 9 / 50%); font-size:.9em; left:-1px; transform:scale(2)">z</i>

| a | b |
| - | - |
| [[B\\|c]] | ![i](cat.png) |

%%
[[A]]
%%
```dataview
LIST
```
"""
_QUERIES = (
    b'TABLE WITHOUT ID file.link AS "N", created FROM #a and -("d") WHERE type != "x" LIMIT 9',
    b'LIST WHERE contains(lower(file.tags), "#a") or updated < date(2024-08) SORT up.by DESC, tags',
    b"LIST SORT default(this.up, row.stars), length(file.frontmatter), !endswith(aliases, tags)",
)
_WHOLE = b"---\n%b---\n%b" % (_PROPERTIES, _BODY)
_OTHER = read_note(_WHOLE)
_SORTED = parse_query("LIST FROM #a or -#a SORT created, updated, up, file")


def _vault(note):
    return Vault({"A.md", "d/B.md", "e/B.md"}, lambda path: note if path == "A.md" else _OTHER)


def _judged(data):
    note = read_note(data)
    vault = _vault(note)
    places = [vault.follow(link, "A.md") for each in note.linking_passages for link in each.links]
    assert note.hidden or len(places) == len(note.links)
    said = [edits.edit_beyond_links(_OTHER, note), edits.any_edit(_OTHER, note)]
    msgspec.json.encode([note, places, said, properties.breach_in_new_note("A.md", note)])
    select(_SORTED, vault, "A.md")


def _canvas(data):
    canvas = read_canvas(data)
    board = Board(canvas, [node.file for node in canvas.nodes if node.file], ["Todo"])
    return [(each.gaps, each.stagger) for each in board.columns.values()], board.lines()


def _list(data):
    return read_lines(data), read_columns(("a", "b"), data)


def _query(text):
    return select(parse_query(text), _vault(_OTHER), "A.md")


TARGETS = {
    "body": Target(_judged, lambda: [_BODY], [b"[[", b"]]", b"](", b"$$", b"%%", b"\n\n", b"<!--"]),
    "frontmatter": Target(
        lambda data: _judged(b"---\n%b\n---\n" % data),
        lambda: [_PROPERTIES],
        [b"*x", b"&x ", b"? ", b".nan", b"!!set ", b"...\n", b'"\\ud800"', b"0000-00-00", b"file"],
    ),
    "canvas": Target(_canvas, evidence("obsidian/roadmap-canvas", "*.canvas"), [b'"group"']),
    "list": Target(_list, lambda: [b'a,b\n1,"2,3"\n'], [b";", b"\t", b'"', b"\r"]),
    "dataview": Target(
        as_text(_query),
        lambda: _QUERIES,
        [
            b"this",
            b"file",
            b"up",
            b"null",
            b"date(",
            b"econtains",
            b"icontains",
            b" SORT ",
            b"LIMIT",
        ],
        refusals=(BadEvidence, Unavailable),
    ),
}
