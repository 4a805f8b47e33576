"""Reading a chart part of either kind, wherever in an Office file it lies."""

from __future__ import annotations

from typing import Final

from msgspec.structs import replace

from deskcheck import Malformed, OverLimit
from deskcheck_excel_charts.readers.book import MAX_CHARTS
from deskcheck_excel_charts.readers.model import Chart
from deskcheck_excel_charts.readers.ooxml import chartex, classic
from deskcheck_excel_charts.readers.ooxml.context import Context
from deskcheck_excel_charts.readers.ooxml.names import Names
from deskcheck_excel_charts.readers.ooxml.package import Package
from deskcheck_excel_charts.readers.ooxml.theme import Theme

CHART_LINKS: Final = ("chart", "chartEx")
_MAX_SERIES: Final = 1_000


def read_theme(package: Package) -> Theme:
    """Read the theme of a workbook or a deck."""
    return Theme(package.xml(package.linked(package.main, "theme")) / "themeElements")


def read_chart_part(package: Package, part: str, theme: Theme, names: Names) -> Chart:
    """Read one chart, without its place."""
    space = package.xml(part)
    if space.name != "chartSpace":
        raise Malformed(f"{part} is not a chart")
    if sum(1 for _ in space.descendants("ser", "series")) > _MAX_SERIES:
        raise OverLimit(f"{part} has more than {_MAX_SERIES:,} series")
    override = package.xml(package.linked(part, "themeOverride"))
    context = Context(space, theme.overridden(override, space / "clrMapOvr"), names)
    read = chartex.read_chart if space / "chartData" else classic.read_chart
    return replace(read(context), part=part)


def read_loose_charts(data: bytes) -> tuple[Chart, ...]:
    """Read a chart template's one chart, or those on a deck's slides."""
    package = Package(data)
    slides = [link.part for link in package.links(package.main).values() if link.kind == "slide"]
    links = [link for slide in slides for link in package.links(slide).values()]
    parts = [link.part for link in links if link.kind in CHART_LINKS] if slides else [package.main]
    if len(parts) > MAX_CHARTS:
        raise OverLimit(f"it has more than {MAX_CHARTS} charts")
    theme = read_theme(package)
    return tuple(read_chart_part(package, part, theme, Names()) for part in parts)
