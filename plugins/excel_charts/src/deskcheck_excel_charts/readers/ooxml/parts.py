"""Reading a chart part of either kind, wherever in an Office file it lies."""

from __future__ import annotations

from typing import Final

from msgspec.structs import replace

from deskcheck import Malformed, limits
from deskcheck_excel_charts.readers.markup import read_part
from deskcheck_excel_charts.readers.model import Chart
from deskcheck_excel_charts.readers.ooxml import chartex, classic
from deskcheck_excel_charts.readers.ooxml.context import Context
from deskcheck_excel_charts.readers.ooxml.package import Package

CHART_LINKS: Final = ("chart", "chartEx")


def read_chart_part(package: Package, part: str) -> Chart:
    """Read one chart, without its place."""
    space = read_part(package, part)
    if space.name != "chartSpace":
        raise Malformed(f"{part} is not a chart")
    limits.PARTS.of("series").check(sum(1 for _ in space.descendants("ser", "series")), part)
    theme = package.theme.overridden(package.follow(part, "themeOverride"), space / "clrMapOvr")
    context = Context(space, theme, package.names)
    if space / "chartData":
        return replace(chartex.read_chart(context, package.follow(part, "chartStyle")), part=part)
    return replace(classic.read_chart(context), part=part)


def read_loose_charts(data: bytes) -> tuple[Chart, ...]:
    """Read a chart template's one chart, or those on a deck's slides."""
    package = Package(data)
    slides = package.linked(package.main, "slide")
    on_slides = [part for slide in slides for part in package.linked(slide, *CHART_LINKS)]
    return tuple(read_chart_part(package, p) for p in (on_slides if slides else [package.main]))
