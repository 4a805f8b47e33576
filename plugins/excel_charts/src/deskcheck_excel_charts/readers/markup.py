"""Walking XML in which almost anything may be left out."""

from __future__ import annotations

import math
from collections.abc import Iterator
from typing import TYPE_CHECKING, Final

from deskcheck.reading import Archive

if TYPE_CHECKING:
    from lxml.etree import _Element


def to_number(text: str | None) -> float | None:
    """Read a finite number, or return None."""
    try:
        number = float(text or "")
    except ValueError:
        return None
    return number if math.isfinite(number) else None


def local_name(element: _Element) -> str:
    """Return an element's name, without its namespace."""
    return str(element.tag).rpartition("}")[2]


class Node:
    """An element, or the lack of one, which is false and has no children or attributes.

    `node / "name"` is the first child of that name. Names are local ones: Strict and
    Transitional OOXML differ only in their namespaces, and each program picks its own prefixes.
    """

    __slots__ = ("_element", "_firsts")

    def __init__(self, element: _Element | None = None) -> None:
        self._element = element
        self._firsts: dict[str, _Element] | None = None

    def __bool__(self) -> bool:
        return self._element is not None

    def __truediv__(self, name: str) -> Node:
        if self._element is None:
            return self
        if self._firsts is None:  # most are asked for several, and lxml is slow to search
            self._firsts = {local_name(each): each for each in reversed(self._element)}
        child = self._firsts.get(name)
        return NOTHING if child is None else Node(child)

    def children(self, *names: str) -> Iterator[Node]:
        """Yield the children with any of these names; with none given, all of them."""
        for each in () if self._element is None else self._element:
            if not names or local_name(each) in names:
                yield Node(each)

    def content(self) -> Iterator[Node | str]:
        """Yield its children, and the text around them."""
        if self._element is not None:
            yield self._element.text or ""
            for each in self._element:
                yield from (Node(each), each.tail or "")

    @property
    def first(self) -> Node:
        """Its first child."""
        return next(self.children(), NOTHING)

    def descendants(self, *names: str) -> Iterator[Node]:
        """Yield what has any of these names, at any depth."""
        if self._element is not None:
            yield from map(Node, self._element.iterdescendants(*(f"{{*}}{n}" for n in names)))

    def extension(self, name: str) -> Node:
        """Return what a later version of Office added under `extLst`."""
        found = (each / name for each in (self / "extLst").children())
        return next(filter(None, found), NOTHING)

    @property
    def name(self) -> str:
        """Its local name."""
        return "" if self._element is None else local_name(self._element)

    @property
    def text(self) -> str:
        """All the text inside it."""
        if self._element is None:
            return ""
        return "".join(self._element.itertext()) if len(self._element) else self._element.text or ""

    @property
    def attributes(self) -> dict[str, str]:
        """Its attributes, by their local names."""
        items = () if self._element is None else self._element.items()
        return {name.rpartition("}")[2]: value for name, value in items}

    def get(self, attribute: str = "val") -> str | None:
        """Return an attribute, in whatever namespace."""
        if self._element is None:
            return None
        if (plain := self._element.get(attribute)) is not None:
            return plain
        for name, value in self._element.items():
            if name.endswith(f"}}{attribute}"):
                return value
        return None

    def number(self, attribute: str = "val") -> float | None:
        """Return an attribute that is a number. Strict OOXML may end it with a percent sign."""
        return to_number((self.get(attribute) or "").removesuffix("%"))

    def integer(self, attribute: str = "val", *, default: int = 0) -> int:
        """Return an attribute that is a whole number."""
        number = self.number(attribute)
        return default if number is None else int(number)

    def flag(self, attribute: str, *, default: bool = False) -> bool:
        """Return an attribute that is true or false."""
        value = self.get(attribute)
        return default if value is None else value in {"1", "true"}

    @property
    def is_on(self) -> bool:
        """Whether it is a switch that is on. One with no `val` is."""
        return self.flag("val", default=bool(self))


NOTHING: Final = Node()


def read_part(archive: Archive, part: str | None) -> Node:
    """Parse a part of a zip file. For one that it lacks, return a node that is not there."""
    return Node(archive.xml(part)) if part and part in archive else NOTHING
