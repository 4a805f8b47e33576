"""Finding the lines of text in a screenshot, which are level and have sharp edges."""

from __future__ import annotations

import re
from collections.abc import Iterator, Sequence

from PIL import Image, ImageChops

from deskcheck import limits
from deskcheck_screens.model import Box

_CONTRAST = 48
_LEAST_HEIGHT = 6
# No glyph has a stroke this long, so a longer one is a border.
_LONGEST_STROKE = 96
# As shares of a line's height: a gap wider than a space, and the gap under the dot of an i.
_COLUMN_GAP = 0.9
_DOT_GAP = 0.2


def find_lines(picture: Image.Image) -> list[Box]:
    """Return a box for each line, the tallest first, by cutting along blank rows and columns."""
    ink = _ink(picture.convert("L"))
    marks = limits.Budget(limits.FILE_COUNT.of("marks"), "the picture")
    level, lines = [Box(0, 0, ink.width, ink.height)], list[Box]()
    for _ in range(limits.NESTING.most):
        below: list[Box] = []
        for box in level:
            if (parts := _cut(ink, box)) == [box]:
                lines.append(box)
            else:
                marks.spend(len(parts))
                below += (part for part in parts if part.height >= _LEAST_HEIGHT)
        if not (level := below):
            return sorted(lines, key=lambda box: (-box.height, box.top, box.left))
    raise limits.NESTING.passed("the picture's layout")


def _ink(grey: Image.Image) -> Image.Image:
    """Mark where brightness changes sharply, in a light theme or a dark one, but for borders."""
    turn = Image.Transpose.TRANSPOSE
    return ImageChops.lighter(
        _level_edges(grey), _level_edges(grey.transpose(turn)).transpose(turn)
    )


def _level_edges(grey: Image.Image) -> Image.Image:
    """Mark each pixel that differs sharply from the one above it, unless it is on a border."""
    lowered = grey.copy()
    lowered.paste(grey, (0, 1))
    edges = ImageChops.difference(grey, lowered).point(lambda step: 255 * (step >= _CONTRAST))
    border = b"\xff(?<!\xff\xff)\xff{%d,}" % (_LONGEST_STROKE - 1)
    kept = re.sub(border, lambda found: bytes(len(found[0])), edges.tobytes())
    return Image.frombytes("L", edges.size, kept)


def _cut(ink: Image.Image, box: Box) -> list[Box]:
    """Split a box into rows, or failing that into columns, each trimmed to its ink."""
    columns, rows = ink.crop(box.edges).getprojection()
    tallest = max((length for _, length in _stretches(rows, 0)), default=0)
    bands = list(_stretches(rows, int(min(tallest, _LONGEST_STROKE / 4) * _DOT_GAP)))
    if bands != [(0, box.height)]:
        return [Box(box.left, box.top + top, box.width, height) for top, height in bands]
    gap = int(min(box.height, _LONGEST_STROKE / 2) * _COLUMN_GAP)
    return [Box(box.left + x, box.top, width, box.height) for x, width in _stretches(columns, gap)]


def _stretches(inked: Sequence[int], gap: int) -> Iterator[tuple[int, int]]:
    """Yield the start and length of each run of ink, bridging blanks of up to `gap`."""
    for found in re.finditer(b"\x01(?:\x00{0,%d}\x01)*" % gap, bytes(inked)):
        yield found.start(), len(found[0])
