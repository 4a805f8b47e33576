"""Which of the things on a sheet lie over which."""

from __future__ import annotations

import io
from collections.abc import Iterable, Iterator, Sequence
from typing import Final, NamedTuple

from msgspec.structs import replace

from deskcheck import BadEvidence, limits
from deskcheck.reading import parsing
from deskcheck_excel_charts.readers.model import INVISIBLE, Box, Chart, Shape, TextBox

_PICTURE: Final = "picture"
_HALF_OPAQUE: Final = 128


class Layer(NamedTuple):
    """One thing on a sheet, with the chart or the text that it holds."""

    shape: Shape
    content: Chart | TextBox | None = None


def chart_layer(chart: Chart) -> Layer:
    """Return a chart that has its place, as a thing that may hide others."""
    fill = INVISIBLE if chart.hidden else chart.fill or "#FFFFFF"
    return Layer(Shape(chart.name, chart.box, fill), chart)


def touching(box: Box, layers: Iterable[Layer]) -> tuple[Shape, ...]:
    """Return the filled things that share some of a box's area."""
    return tuple(s for s, _ in layers if s.fill != INVISIBLE and s.box.overlaps(box))


def stacked(layers: Sequence[Layer]) -> Iterator[Chart | TextBox]:
    """Yield the charts and texts among some layers, lowest first, each with its neighbours."""
    limits.PARTS.of("shapes").check(len(layers), "a sheet's drawing")
    for index, (shape, content) in enumerate(layers):
        if content is not None:
            item = replace(content, above=touching(shape.box, layers[index + 1 :]))
            if isinstance(item, Chart):
                item = replace(item, below=touching(shape.box, layers[:index]))
            yield item


def picture_fill(data: bytes) -> str:
    """Return `picture`, or `none` for one that is mostly clear, as a watermark is."""
    from PIL import Image, ImageStat

    try:
        with parsing("a picture"), Image.open(io.BytesIO(data), formats=["PNG", "GIF"]) as image:
            if not image.has_transparency_data:
                return _PICTURE
            limits.PIXELS.check(image.width * image.height, "the picture")
            [opacity] = ImageStat.Stat(image.convert("RGBA").getchannel("A")).mean
    except BadEvidence:
        return _PICTURE  # of a kind that has no clear parts, or shown as a broken picture
    return _PICTURE if opacity >= _HALF_OPAQUE else INVISIBLE
