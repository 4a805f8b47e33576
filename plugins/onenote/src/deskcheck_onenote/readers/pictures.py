"""What an image looks like, whatever its size and encoding."""

from __future__ import annotations

import math

from msgspec import Struct

from deskcheck.reading import open_picture, parsing

_SIDE = 12
_MOST_DIFFERENCE = 32
_MOST_DISTORTION = 0.1


class Likeness(Struct, frozen=True):
    """An image's proportions, and the mean colour of each cell of a grid laid over it."""

    aspect: float
    cells: bytes

    def resembles(self, other: Likeness) -> bool:
        """Whether both show the same. Every cell must agree, so one changed corner tells."""
        pairs = zip(self.cells, other.cells, strict=True)
        is_alike = all(abs(ours - theirs) <= _MOST_DIFFERENCE for ours, theirs in pairs)
        return is_alike and math.isclose(self.aspect, other.aspect, rel_tol=_MOST_DISTORTION)


def read_likeness(data: bytes) -> Likeness:
    """Read an image, as it would look on a white page."""
    from PIL import Image

    picture = open_picture(data)
    with parsing("a picture"):
        mode = "RGBA" if picture.has_transparency_data else "RGB"
        small = picture.convert(mode).resize((_SIDE, _SIDE), Image.Resampling.BOX)
    shown = Image.alpha_composite(Image.new("RGBA", small.size, "white"), small.convert("RGBA"))
    return Likeness(picture.width / picture.height, shown.convert("RGB").tobytes())
