"""A canvas, in the format JSON Canvas 1.0 (https://jsoncanvas.org)."""

from __future__ import annotations

from typing import Annotated, Literal

import msgspec
from msgspec import Meta, Struct

from deskcheck import Malformed
from deskcheck.reading import parse_json

Id = str | int
End = Literal["none", "arrow"]
Position = Annotated[float, Meta(ge=-1e12, le=1e12)]
Length = Annotated[float, Meta(gt=0, le=1e12)]


class Node(Struct, frozen=True, kw_only=True, omit_defaults=True):
    """A card or a group. `x` and `y` are its top left corner, and `y` grows downwards.

    Attributes:
        type: `file`, `text`, `link` or `group`.
        file: A file card's path in the vault.
        subpath: The heading or block that a file card is narrowed to.
        text: A text card's Markdown.
        url: A link card's address.
        label: A group's name. Its members are whatever lies inside it.
    """

    id: Id
    type: str
    x: Position
    y: Position
    width: Length
    height: Length
    file: str | None = None
    subpath: str | None = None
    text: str | None = None
    url: str | None = None
    label: str | None = None

    @property
    def right(self) -> float:
        """Its right edge."""
        return self.x + self.width

    @property
    def bottom(self) -> float:
        """Its bottom edge."""
        return self.y + self.height

    @property
    def centre(self) -> tuple[float, float]:
        """Its middle, as x and y."""
        return self.x + self.width / 2, self.y + self.height / 2

    def shared_width(self, other: Node) -> float:
        """Return how much of its width lies above, below or over another node."""
        return max(min(self.right, other.right) - max(self.x, other.x), 0)

    def shared_area(self, other: Node) -> float:
        """Return the area in which it overlaps another node. Touching is not overlapping."""
        height = max(min(self.bottom, other.bottom) - max(self.y, other.y), 0)
        return self.shared_width(other) * height

    def holds(self, other: Node) -> bool:
        """Whether the middle of another node lies inside it."""
        x, y = other.centre
        return self.x <= x <= self.right and self.y <= y <= self.bottom


class Edge(Struct, frozen=True, kw_only=True, rename="camel"):
    """A line between two nodes. Only its ends say which way it points."""

    id: Id
    from_node: Id
    to_node: Id
    from_end: End | None = "none"
    to_end: End | None = "arrow"
    label: str | None = None
    color: str | int | None = None

    @property
    def arrows(self) -> list[tuple[Id, Id]]:
        """The tail and the head of each arrow that it shows: none, one or two."""
        forward = [] if self.to_end == "none" else [(self.from_node, self.to_node)]
        backward = [(self.to_node, self.from_node)] if self.from_end == "arrow" else []
        return forward + backward


class Canvas(Struct, frozen=True):
    """Its nodes, from back to front, and its edges."""

    nodes: tuple[Node, ...] = ()
    edges: tuple[Edge, ...] = ()


def read_canvas(data: bytes) -> Canvas:
    """Read a canvas. An edge to a node that is not there is dropped."""
    try:
        canvas = msgspec.convert(parse_json(data), Canvas) if data.strip() else Canvas()
    except msgspec.ValidationError as error:
        raise Malformed(f"not a JSON Canvas ({error})") from error
    ids = {node.id for node in canvas.nodes}
    if len(ids) < len(canvas.nodes) or len({e.id for e in canvas.edges}) < len(canvas.edges):
        raise Malformed("not a JSON Canvas (two nodes, or two edges, have the same id)")
    edges = (edge for edge in canvas.edges if edge.from_node in ids and edge.to_node in ids)
    return Canvas(canvas.nodes, tuple(edges))
