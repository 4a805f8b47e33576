"""What an image looks like, whatever its size and encoding."""

from __future__ import annotations

import io
import math
import warnings

from msgspec import Struct

from deskcheck import OverLimit
from deskcheck.reading import parsing

MAX_PIXELS = 25_000_000

_FORMATS = ("PNG", "JPEG", "GIF", "WEBP", "BMP")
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

    with parsing("an image"), warnings.catch_warnings():
        warnings.simplefilter("ignore")
        with Image.open(io.BytesIO(data), formats=_FORMATS) as image:
            if image.width * image.height > MAX_PIXELS:
                raise OverLimit(f"the image has more than {MAX_PIXELS:,} pixels")
            small = image.convert("RGBA").resize((_SIDE, _SIDE), Image.Resampling.BOX)
            shown = Image.alpha_composite(Image.new("RGBA", small.size, "white"), small)
            return Likeness(image.width / image.height, shown.convert("RGB").tobytes())
