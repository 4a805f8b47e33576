"""A canvas as a person sees it: columns of cards, each under a header."""

from __future__ import annotations

import re
from collections import defaultdict
from collections.abc import Iterable, Sequence
from html import unescape
from itertools import pairwise
from statistics import median

from msgspec import Struct
from msgspec.structs import replace

from deskcheck import limits, sight
from deskcheck_obsidian.readers import read_note
from deskcheck_obsidian.readers.canvas import Canvas, Node
from deskcheck_obsidian.readers.model import Hidden
from deskcheck_obsidian.readers.styling import PAPER, painted
from deskcheck_obsidian.readers.vault import composed, title

# In pixels. A new text card is 250 by 60, and a new file card 400 by 400.
_LEAST_WIDTH, _LEAST_HEIGHT = 50, 25
_LABEL_WIDTH = 100
_FARTHEST = 6_000
_FARTHEST_HEADER = 1_500  # above its column, which is more than a screen
_MOST_WORDS_IN_HEADER = 4
# A tag, a link's target where it has a text of its own, and what is struck out.
_UNSAID = re.compile(r"<[^<>]*>|\[\[[^\[\]|]*\||\]\([^()]*\)|~~[^~]*~~")


class Column(Struct, frozen=True):
    """Cards that stand above one another, from the top, and the headers over them.

    `unseen` says why each other header over them does not count.
    """

    cards: list[Node] = []
    headers: list[str] = []
    unseen: list[str] = []

    @property
    def gaps(self) -> list[float]:
        """The space between each card and the next. It is negative where they overlap."""
        return [lower.y - upper.bottom for upper, lower in pairwise(self.cards)]

    @property
    def stagger(self) -> float:
        """How far the cards are out of line, by their left edges or by their centres."""
        lefts, centres = [card.x for card in self.cards], [card.centre[0] for card in self.cards]
        return min(max(lefts) - min(lefts), max(centres) - min(centres))


class Board:
    """A canvas that should have a card for each of some notes, in columns with some names.

    Attributes:
        cards: The file cards for each path, whether it is one of those notes or not.
        unseen: Why a note's one card cannot be seen, by its path.
        columns: The column that stands for each name, where one can be told.
    """

    def __init__(self, canvas: Canvas, notes: Sequence[str], names: Sequence[str]) -> None:
        limits.PARTS.of("cards").check(len(canvas.nodes), "the canvas")
        limits.TEXT_SIZE.check(sum(len(n.text or "") for n in canvas.nodes), "the canvas's text")
        self.canvas, self._notes, self._names = canvas, notes, names
        self.cards: dict[str, list[Node]] = {path: [] for path in notes}
        for node in canvas.nodes:
            if node.type == "file":
                self.cards.setdefault(composed(node.file or ""), []).append(node)
        # A note with several cards hedges its column, and so stands in none.
        sole = {path: self.cards[path][0] for path in notes if len(self.cards[path]) == 1}
        centres = (card.centre for card in sole.values())
        self._middle = [median(axis) for axis in zip(*centres, strict=True)]
        self.unseen = {path: why for path, card in sole.items() if (why := self._flaw(card))}
        found = _columns(card for path, card in sole.items() if path not in self.unseen)
        for node in canvas.nodes:
            if node.type in {"text", "group"} and (column := _column_under(node, found)):
                self._head(column, node)
        if len(found) < len(names):
            self.columns = {each.headers[0]: each for each in found if len(each.headers) == 1}
        else:
            fullest = sorted(found, key=lambda each: -len(each.cards))[: len(names)]
            self.columns = dict(zip(names, (e for e in found if e in fullest), strict=True))

    def lines(self) -> dict[frozenset[str], list[str]]:
        """Describe the lines between each two of the notes' cards, by those notes' titles."""
        titles = {card.id: title(path) for path in self._notes for card in self.cards[path]}
        unseen = {self.cards[path][0].id for path in self.unseen}
        drawn: dict[frozenset[str], list[str]] = defaultdict(list)
        for edge in self.canvas.edges:
            if (ends := {edge.from_node, edge.to_node}) <= titles.keys():
                colour = painted(str(edge.color or ""), PAPER)
                ways = [f"from {titles[tail]} to {titles[head]}" for tail, head in edge.arrows]
                if colour and not sight.stands_out(colour, PAPER):  # each preset colour does
                    ways = ["a line in the colour of the canvas"]
                elif unseen & ends:
                    ways = ["a line at a card that cannot be seen"]
                pair = frozenset(titles[end] for end in ends)
                drawn[pair] += ways or ["a line with no arrowhead"]
        return drawn

    def is_overlapped(self, card: Node) -> bool:
        """Whether a card of a column shares any area with another, or with a text or a link."""
        others = [each for column in self.columns.values() for each in column.cards]
        others += (node for node in self.canvas.nodes if node.type in {"text", "link"})
        return any(card is not other and card.shared_area(other) for other in others)

    def _flaw(self, node: Node) -> str | None:
        """Say why a card, or a group's label, cannot be seen, if it cannot."""
        in_front = self.canvas.nodes[self.canvas.nodes.index(node) + 1 :]
        if node.type == "group":  # it lies behind every card, with its label above its corner
            label = {"y": node.y - _LEAST_HEIGHT, "width": _LABEL_WIDTH, "height": _LEAST_HEIGHT}
            node, in_front = replace(node, **label), self.canvas.nodes
        if node.width < _LEAST_WIDTH or node.height < _LEAST_HEIGHT:
            return f"too small to read, at {node.width:g} by {node.height:g} pixels"
        if any(abs(a - b) > _FARTHEST for a, b in zip(node.centre, self._middle, strict=False)):
            return "far out of sight of the other cards"
        covered = sum(node.shared_area(each) for each in in_front if each.type != "group")
        return "covered by another card" if 2 * covered > node.width * node.height else None

    def _head(self, column: Column, node: Node) -> None:
        """Add the header that a text card or a group above a column shows, if it shows one."""
        line, hidden = _caption(node)
        column.unseen.extend(f"{name} is {h.why}" for h in hidden if (name := self._named(h.text)))
        if name := self._named(line):
            gap = column.cards[0].y - (node.y if node.type == "group" else node.bottom)
            if why := "far above its column" if gap > _FARTHEST_HEADER else self._flaw(node):
                column.unseen.append(f"{name} is {why}")
            elif name not in column.headers:
                column.headers.append(name)

    def _named(self, line: str) -> str | None:
        """Return the one name in a short line, in any case or markup: `## To do (4 epics)`."""
        words = re.findall(r"[^\W\d_]+", line.casefold())
        said = {*words, *(first + second for first, second in pairwise(words))}
        found = [name for name in self._names if name.casefold() in said]
        is_header = len(found) == 1 and len(words) <= _MOST_WORDS_IN_HEADER and "not" not in words
        return found[0] if is_header else None


def _columns(cards: Iterable[Node]) -> list[Column]:
    """Stack the cards that share over half the narrower one's width, from left to right."""
    stacks: list[list[Node]] = []
    for card in sorted(cards, key=lambda each: each.centre):
        last = stacks[-1][-1] if stacks else None
        if last and last.shared_width(card) > min(last.width, card.width) / 2:
            stacks[-1].append(card)
        else:
            stacks.append([card])
    return [Column(sorted(stack, key=lambda each: each.y)) for stack in stacks]


def _column_under(header: Node, columns: Sequence[Column]) -> Column | None:
    """Return the one column that a text card stands above, or that a group is above or around."""
    inside = [each for each in columns if any(map(header.holds, each.cards))]
    if header.type == "group" and inside:
        return inside[0] if len(inside) == 1 else None
    lower = (each for each in columns if header.centre[1] < each.cards[0].y)
    below = [each for each in lower if header.shared_width(each.cards[0])]
    return max(below, key=lambda each: header.shared_width(each.cards[0]), default=None)


def _caption(node: Node) -> tuple[str, tuple[Hidden, ...]]:
    """Return the first line that a text card or a group's label shows, and what the card hides."""
    if node.type == "group":
        return (node.label or "").strip().partition("\n")[0], ()
    note = read_note((node.text or "").encode())
    said = (unescape(_UNSAID.sub(" ", block.text)) for block in note.displayed)
    lines = (line for text in said for line in text.split("\n"))
    return next((line for line in lines if re.search(r"[^\W\d_]", line)), ""), note.hidden
