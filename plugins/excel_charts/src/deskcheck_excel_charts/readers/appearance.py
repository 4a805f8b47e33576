"""How a sheet shows its cells, as far as that decides whether they can be read."""

from __future__ import annotations

import math
from bisect import bisect_right
from collections.abc import Mapping, Sequence
from functools import cached_property
from itertools import accumulate
from typing import Final, NamedTuple

from msgspec import Struct

from deskcheck_excel_charts.readers.cells import Place
from deskcheck_excel_charts.readers.ranges import Area

CM_PER_POINT: Final = 2.54 / 72
BLACK: Final = "#000000"
WHITE: Final = "#FFFFFF"
BASIC_COLOURS: Final = {
    "black": BLACK,
    "white": WHITE,
    "red": "#FF0000",
    "green": "#00FF00",
    "blue": "#0000FF",
    "yellow": "#FFFF00",
    "magenta": "#FF00FF",
    "cyan": "#00FFFF",
}
"""The first of Excel's numbered colours, by the names that number formats give them."""


class Look(Struct, frozen=True):
    """A cell's formatting. A colour is None if the app suits it to the other, or it is mixed."""

    colour: str | None = None
    fill: str | None = WHITE
    size: float | None = None
    number_format: str = "General"


class Span(NamedTuple):
    """Some columns or rows, counted from 1, that share a size. That of hidden ones is 0."""

    first: int
    last: int
    size: float


class Sizes(Struct, frozen=True, dict=True):
    """The sizes of the columns, or of the rows: the spans in order, and that of any other."""

    spans: Sequence[Span] = ()
    usual: float = math.inf

    def of(self, index: int) -> float:
        """Return the size of one."""
        begun = bisect_right(self.spans, index, key=lambda span: span.first)
        is_spanned = begun and index <= self.spans[begun - 1].last
        return self.spans[begun - 1].size if is_spanned else self.usual

    def start(self, index: int) -> float:
        """Return the sum of the sizes ahead of one."""
        offset = (index - 1) * self.usual
        if begun := bisect_right(self.spans, index - 1, key=lambda span: span.first):
            first, last, size = self.spans[begun - 1]
            offset += self._extra_ahead[begun - 1]
            offset += (min(last, index - 1) - first + 1) * (size - self.usual)
        return offset

    def hides(self, first: int, last: int) -> bool:
        """Whether any of a run of them is hidden."""
        return any(s.size == 0 and s.first <= last and first <= s.last for s in self.spans)

    def in_units_of(self, unit: float) -> Sizes:
        """Return the same sizes, each divided by a unit."""
        spans = [span._replace(size=span.size / unit) for span in self.spans]
        return Sizes(spans, self.usual / unit)

    @cached_property
    def _extra_ahead(self) -> list[float]:
        extras = ((s.last - s.first + 1) * (s.size - self.usual) for s in self.spans)
        return list(accumulate(extras, initial=0))


class Grid(NamedTuple):
    """The widths of a sheet's columns, and the heights of its rows."""

    widths: Sizes
    heights: Sizes

    def corner(self, row: int, column: int) -> tuple[float, float]:
        """Return the top left corner of a cell."""
        return self.widths.start(column), self.heights.start(row)

    def hides(self, area: Area) -> bool:
        """Whether a row or column of an area is hidden."""
        return self.heights.hides(area.top, area.bottom) or self.widths.hides(area.left, area.right)


class Appearance(Struct, frozen=True):
    """One sheet: its sizes in points, and the look of each cell that has not the usual one."""

    widths: Sizes
    heights: Sizes
    own: Mapping[Place, Look]
    usual: Look = Look()
    hidden: bool = False

    def look(self, cell: Place) -> Look:
        """Return the look of a cell that holds something."""
        return self.own.get(cell, self.usual)
