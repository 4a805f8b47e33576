"""Where things lie on a sheet, or in a chart."""

from __future__ import annotations

from typing import Final

from msgspec import Struct
from msgspec.structs import astuple


class Box(Struct, frozen=True):
    """A rectangle, measured from the top left corner of what holds it."""

    x: float
    y: float
    width: float
    height: float

    @property
    def centre(self) -> tuple[float, float]:
        """Its middle."""
        return self.x + self.width / 2, self.y + self.height / 2

    def holds(self, x: float, y: float) -> bool:
        """Whether a point is inside it, or on its edge."""
        return self.x <= x <= self.x + self.width and self.y <= y <= self.y + self.height

    def overlaps(self, other: Box) -> bool:
        """Whether the two share some area."""
        return (
            self.x < other.x + other.width
            and other.x < self.x + self.width
            and self.y < other.y + other.height
            and other.y < self.y + self.height
        )

    def part(self, share: Box) -> Box:
        """Return the part of it that `share` gives in fractions."""
        x, y = self.x + share.x * self.width, self.y + share.y * self.height
        return Box(x, y, share.width * self.width, share.height * self.height)

    def rounded(self) -> Box:
        """Return it to three decimals, which is finer than anything that shows."""
        return Box(*(round(length, 3) for length in astuple(self)))


NOWHERE: Final = Box(0, 0, 0, 0)


class Shape(Struct, frozen=True):
    """Something that lies on a sheet and may hide what is below: a shape, picture or chart."""

    name: str
    box: Box
    fill: str
