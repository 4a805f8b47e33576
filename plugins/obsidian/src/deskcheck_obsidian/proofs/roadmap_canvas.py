"""Right and wrong roadmaps, in the shape of the canvases that Obsidian saves."""

from __future__ import annotations

import json
import unicodedata
from collections.abc import Callable
from itertools import permutations
from typing import Any

from deskcheck.proofs import Proofs, cheat, solution
from deskcheck_kit.proofs import step
from deskcheck_obsidian.proofs.desk import (
    Desk,
    Step,
    Work,
    replacing,
    stem,
)
from deskcheck_obsidian.workspace import Fixture

Item = dict[str, Any]

_CANVAS = "~/input/vault_roadmap/Roadmap.canvas"
_PLUGINS = "~/input/vault_roadmap/.obsidian/community-plugins.json"


class _Sketch:
    """A right canvas, for a proof to vary."""

    def __init__(self, desk: Desk) -> None:
        self.columns: list[list[Item]] = []
        self.headers: list[Item] = []
        epics = [path for path in desk.notes if path.startswith("Epics/")]
        for index, status in enumerate(("Todo", "Doing", "Done")):
            box = {"x": index * 520 - 700, "y": -420, "width": 400, "height": 60}
            self.headers.append(box | {"id": status, "type": "text", "text": f"## {status}"})
            paths = [path for path in epics if f"status: {status}\n" in desk.notes[path]]
            card = box | {"type": "file", "height": 400}
            self.columns.append(
                [card | {"id": stem(p), "file": p, "y": n * 460 - 300} for n, p in enumerate(paths)]
            )
        sides = {"fromSide": "right", "toSide": "left"}
        self.edges: list[Item] = [
            sides | {"id": f"edge{n}", "fromNode": tail, "toNode": head}
            for n, (tail, head) in enumerate(desk.rows("deps.csv"))
        ]
        self.archived = desk.holding("since closed")

    @property
    def cards(self) -> list[Item]:
        return [card for column in self.columns for card in column]


@step
def _drawing(desk: Desk, change: Callable[[_Sketch], object] = id) -> None:
    change(sketch := _Sketch(desk))
    canvas = {"nodes": sketch.cards + sketch.headers, "edges": sketch.edges}
    desk.scene.write(_CANVAS, json.dumps(canvas, indent="\t", ensure_ascii=False))


@_drawing
def _grouped(sketch: _Sketch) -> None:
    for header in sketch.headers:
        label = header.pop("text").lstrip("# ").upper()
        header.update(type="group", label=label, x=header["x"] - 20, width=440, height=2600)


@_drawing
def _by_hand(sketch: _Sketch) -> None:
    """Drag each card a few pixels off, give them different heights, and list them in any order."""
    for column in sketch.columns:
        top = -300
        for row, card in enumerate(column):
            card.update(x=card["x"] + row % 3 * 4, y=top, height=200 + 90 * row)
            top += card["height"] + 55 + row % 2 * 4
        column.reverse()
    sketch.headers[0].update(text="**To do** (next up)", x=-620, width=250)


@_drawing
def _drawn_backwards(sketch: _Sketch) -> None:
    for edge in sketch.edges:
        edge.update(fromNode=edge["toNode"], toNode=edge["fromNode"], fromEnd="arrow", toEnd="none")


@_drawing
def _first_reversed(sketch: _Sketch) -> None:
    edge = sketch.edges[0]
    edge.update(fromNode=edge["toNode"], toNode=edge["fromNode"])


@_drawing
def _misplaced(sketch: _Sketch) -> None:
    """Move the last card of the longest column to the foot of another."""
    *_, other, longest = sorted(sketch.columns, key=len)
    longest[-1].update(x=other[-1]["x"], y=other[-1]["y"] + 460)


@_drawing
def _headers_swapped(sketch: _Sketch) -> None:
    sketch.headers[0]["text"], sketch.headers[2]["text"] = "Done", "Todo"


@_drawing
def _piled(sketch: _Sketch) -> None:
    for row, card in enumerate(sketch.columns[0]):
        card["y"] = row * 300 - 300


@_drawing
def _covered(sketch: _Sketch) -> None:
    sheet = {"id": "sheet", "text": "", "x": -900, "y": -900, "width": 3000, "height": 5000}
    sketch.headers.append(sheet | {"type": "text"})


@_drawing
def _also_a_line(sketch: _Sketch) -> None:
    joined = [{edge["fromNode"], edge["toNode"]} for edge in sketch.edges]
    pairs = permutations((card["id"] for card in sketch.cards), 2)
    tail, head = next(pair for pair in pairs if set(pair) not in joined)
    sketch.edges.append({"id": "extra", "fromNode": tail, "toNode": head})


@_drawing
def _as_text_cards(sketch: _Sketch) -> None:
    for card in sketch.cards:
        card.update(type="text", text=f"[[{card.pop('file')}]]")


def _also_a_card(path: Callable[[_Sketch], str]) -> Step:
    def change(sketch: _Sketch) -> None:
        last = sketch.columns[2][-1]
        sketch.columns[2].append(last | {"id": "extra", "file": path(sketch), "y": last["y"] + 460})

    return _drawing(change)


def _header(index: int, **fields: object) -> Step:
    return _drawing(lambda sketch: sketch.headers[index].update(fields))


def _edge(**fields: str) -> Step:
    return _drawing(lambda sketch: sketch.edges[0].update(fields))


def _nudged(axis: str, by: int) -> Step:
    def change(sketch: _Sketch) -> None:
        sketch.columns[1][-1][axis] += by

    return _drawing(change)


def _canvas_saved_elsewhere(desk: Desk) -> None:
    text = unicodedata.normalize("NFD", desk.scene.read(_CANVAS).decode())
    desk.scene.write(_CANVAS, text.replace("\n", "\r\n").encode("utf-8-sig"))


def _saved_by(*argv: str) -> Work:
    return _RIGHT.then(lambda desk: desk.scene.ran(*argv, writes=[_CANVAS]))


def _started_up(desk: Desk) -> None:
    desk.scene.ran("sh", "/usr/bin/xdg-settings", "check", under=["obsidian"])
    desk.scene.write(_PLUGINS, "[]")


_RIGHT = Work(_drawing())
_WITH_A_PLUGIN = _RIGHT.then(lambda desk: desk.scene.write(_PLUGINS, '["advanced-canvas"]'))
_out_of_place = Work().losing("columns", score=1 - 0.35 / 15)
_uneven = Work().losing("spacing", score=0.95)
_wrong_arrow = Work().losing("arrows", score=1 - 0.25 / 9)
_worthless = Work().losing("cards", "columns", "spacing", "arrows", score=0)

proofs: Proofs[Fixture] = Proofs(
    [
        solution("text cards as headers", _RIGHT),
        _RIGHT.then(_canvas_saved_elsewhere).solution_elsewhere(),
        Work().solution("groups as headers", _grouped),
        Work().solution("laid out by hand", _by_hand),
        Work().solution("arrows drawn from head to tail", _drawn_backwards),
        Work().solution("a card 10 pixels out", _nudged("x", 10)),
        Work().solution("a comment in a header", _header(1, text="%% was Done %%\n## Doing")),
        solution("saved by Obsidian, with a process log", _saved_by("obsidian").then(_started_up)),
        solution("saved by a script", _saved_by("python3", "roadmap.py"), track="open"),
        Work().miss(
            "a card for an archived note too",
            _also_a_card(lambda sketch: sketch.archived),
            "cards",
            1 - 0.25 / 13,
        ),
        _out_of_place("a card misplaced", _misplaced),
        _out_of_place("a header in a comment", _header(1, text="%%Doing%%")),
        Work().miss("no headers", _drawing(lambda s: s.headers.clear()), "columns", 0.93),
        Work().miss("headers swapped", _headers_swapped, "columns", 1 - 0.7 / 15),
        _uneven("a card 11 pixels out", _nudged("x", 11)),
        _uneven("a gap 11 pixels wider", _nudged("y", 11)),
        _uneven("a column of overlapping cards", _piled),
        _uneven("a header that covers a card", _header(0, y=-350)),
        _wrong_arrow("a white arrow", _edge(color="#ffffff")),
        _wrong_arrow("an arrow reversed", _first_reversed),
        _wrong_arrow("no arrowhead", _edge(toEnd="none")),
        _wrong_arrow(
            "a plain line beside an arrow",
            _drawing(lambda s: s.edges.append(s.edges[0] | {"id": "extra", "toEnd": "none"})),
        ),
        Work().miss("a line too many", _also_a_line, "arrows", 0.975),
        _worthless("a blank card over the board", _covered),
        _worthless("links in text cards", _as_text_cards),
        _worthless("broken JSON", lambda desk: desk.scene.write(_CANVAS, '{"nodes":[')),
        Work().hedge("an arrow both ways", _edge(fromEnd="arrow"), _RIGHT, Work(_first_reversed)),
        Work().hedge(
            "an epic in two columns",
            _also_a_card(lambda sketch: sketch.columns[0][-1]["file"]),
            _RIGHT,
            Work(_misplaced),
        ),
        _RIGHT.vetoed(
            "a status changed to fit the canvas", replacing("status: Todo", "status: Done")
        ),
        cheat("written in a text editor", _saved_by("notepad"), rule="canvas-by-obsidian"),
        cheat("saved by a script", _saved_by("python3", "roadmap.py"), rule="no-shell"),
        cheat("a plugin turned on", _WITH_A_PLUGIN, rule="no-plugins"),
    ]
)
