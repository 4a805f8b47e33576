"""Classic chart markup, with the elements that Excel 2016 writes and in its order.

A colour is `#RRGGBB`, `none`, or a theme colour's name. An option left as None is automatic.
"""

from __future__ import annotations

from collections.abc import Sequence
from typing import Final
from xml.sax.saxutils import escape, quoteattr

from msgspec import Struct

from deskcheck_excel_charts.fixtures.xlsx import chart_id, series_id

DRAWINGML: Final = "http://schemas.openxmlformats.org/drawingml/2006"
RELATIONSHIPS: Final = "http://schemas.openxmlformats.org/officeDocument/2006/relationships"

_C15: Final = 'xmlns:c15="http://schemas.microsoft.com/office/drawing/2012/chart"'
_SWITCHES: Final = ("LegendKey", "Val", "CatName", "SerName", "Percent", "BubbleSize")


def tag(name: str, value: object) -> str:
    """Return an element with a `val`, or nothing for None."""
    if value is None:
        return ""
    return f'<c:{name} val="{int(value) if isinstance(value, bool) else value}"/>'


def fill(colour: str | None) -> str:
    """Return a fill. `grey` and `faint` are Excel's shades of the text colour."""
    if colour is None or colour == "none":
        return "<a:noFill/>" if colour else ""
    if colour.startswith("#"):
        return f'<a:solidFill><a:srgbClr val="{colour[1:]}"/></a:solidFill>'
    kept = {"grey": 65_000, "faint": 15_000}.get(colour)
    shade = f'<a:lumMod val="{kept}"/><a:lumOff val="{100_000 - kept}"/>' if kept else ""
    name = "tx1" if kept else colour
    return f'<a:solidFill><a:schemeClr val="{name}">{shade}</a:schemeClr></a:solidFill>'


def shape(area: str | None, line: str | None, width: float = 0.75, dash: str | None = None) -> str:
    """Return a shape's fill and line."""
    dashes = f'<a:prstDash val="{dash}"/>' if dash else ""
    stroke = f'<a:ln w="{round(width * 12700)}" cap="rnd">{fill(line)}{dashes}<a:round/></a:ln>'
    return f"<c:spPr>{fill(area)}{stroke}<a:effectLst/></c:spPr>"


def paragraph(text: str) -> str:
    """Return the body of a piece of text."""
    run = f'<a:r><a:rPr lang="en-US"/><a:t>{escape(text)}</a:t></a:r>'
    return f"<a:bodyPr/><a:lstStyle/><a:p><a:pPr><a:defRPr/></a:pPr>{run}</a:p>"


def labels(
    *shows: str, code: str | None = None, position: str | None = None, points: str = ""
) -> str:
    """Return data labels that show such things as `Val`, `CatName` or `Cells`."""
    number_format = f'<c:numFmt formatCode={quoteattr(code)} sourceLinked="0"/>' if code else ""
    return f"<c:dLbls>{points}{number_format}{tag('dLblPos', position)}{_shown(shows)}</c:dLbls>"


def point_label(index: int, *shows: str, typed: str | None = None) -> str:
    """Return one point's own label. With nothing to show, it is deleted."""
    field = f'<a:fld id="{chart_id(str(index))}" type="CELLRANGE"><a:t>[CELLRANGE]</a:t></a:fld>'
    body = paragraph(typed) if typed else f"<a:bodyPr/><a:lstStyle/><a:p>{field}</a:p>"
    wording = f"<c:tx><c:rich>{body}</c:rich></c:tx>" if typed or shows == ("Cells",) else ""
    content = wording + _shown(shows) if shows else tag("delete", True)
    return f"<c:dLbl>{tag('idx', index)}{content}</c:dLbl>"


def point_fill(index: int, colour: str) -> str:
    """Return one point's own fill."""
    return f"<c:dPt>{tag('idx', index)}{tag('bubble3D', False)}{shape(colour, 'none')}</c:dPt>"


def numbers(source: str) -> str:
    """Return a reference to cells, or typed values given as `{1,2,3}`."""
    if not source.startswith("{"):
        cache = "<c:numCache><c:formatCode>General</c:formatCode></c:numCache>"
        return f"<c:numRef><c:f>{escape(source)}</c:f>{cache}</c:numRef>"
    values = source.strip("{}").split(",")
    points = "".join(f'<c:pt idx="{i}"><c:v>{v}</c:v></c:pt>' for i, v in enumerate(values))
    return f"<c:numLit>{tag('ptCount', len(values))}{points}</c:numLit>"


def _shown(shows: Sequence[str]) -> str:
    switches = "".join(tag(f"show{name}", name in shows) for name in _SWITCHES)
    return switches + (
        f'<c:extLst><c:ext uri="{{CE6537A1-D6FC-4f65-9D91-7224C49458BB}}" {_C15}>'
        '<c15:showDataLabelsRange val="1"/></c:ext></c:extLst>'
    ) * ("Cells" in shows)


def _link(ref: str) -> str:
    return f"<c:strRef><c:f>{escape(ref)}</c:f></c:strRef>"


def _title(text: str | None) -> str:
    """Return a title: typed, linked if it starts with `=`, or automatic if it is empty."""
    if text is None:
        return ""
    body = _link(text[1:]) if text.startswith("=") else f"<c:rich>{paragraph(text)}</c:rich>"
    return f"<c:title>{f'<c:tx>{body}</c:tx>' * bool(text)}{tag('overlay', False)}</c:title>"


def _type(font: tuple[str, float]) -> str:
    typeface, size = font
    properties = (
        f'<a:defRPr sz="{size * 100:g}" b="0">{fill("grey")}<a:latin typeface="{typeface}"/>'
    )
    body = f"<a:p><a:pPr>{properties}</a:defRPr></a:pPr></a:p>"
    return f"<c:txPr><a:bodyPr/><a:lstStyle/>{body}</c:txPr>"


class Series(Struct, frozen=True):
    """A series. A `name` that starts with `=` is a link, and `extra` is markup such as labels."""

    name: str | None
    categories: str | None
    values: str
    colour: str | None = None
    outline: str = "none"
    dash: str | None = None
    marker: str = "none"
    marker_colour: str | None = None
    smooth: bool = False
    extra: str = ""
    sizes: str | None = None
    label_cells: str | None = None

    def markup(self, kind: str, index: int) -> str:
        """Return it as the chart's `index`th series."""
        colour = self.colour or f"accent{index % 6 + 1}"
        look = shape(colour, self.outline) + tag("invertIfNegative", False)
        if kind in {"line", "scatter"}:
            look = shape(None, colour, 2.25, self.dash)
            paint = self.marker_colour or (f"accent{index % 6 + 1}" if colour == "none" else colour)
            symbol = tag("symbol", self.marker) + shape(paint, paint) * (self.marker != "none")
            look += f"<c:marker>{symbol}</c:marker>"
        name = self.name and (
            _link(self.name[1:]) if self.name[0] == "=" else f"<c:v>{self.name}</c:v>"
        )
        x, y = ("xVal", "yVal") if kind in {"scatter", "bubble"} else ("cat", "val")
        across = self.categories and (_link if x == "cat" else numbers)(self.categories)
        sizes = self.sizes and numbers(self.sizes)
        data = {x: across, y: numbers(self.values), "bubbleSize": sizes}
        label_cells = (
            f'<c:ext uri="{{02D57815-91ED-43cb-92C2-25804820EDAC}}" {_C15}><c15:datalabelsRange>'
            f"<c15:f>{self.label_cells}</c15:f></c15:datalabelsRange></c:ext>"
        ) * bool(self.label_cells)
        return (
            f"<c:ser>{tag('idx', index)}{tag('order', index)}{f'<c:tx>{name}</c:tx>' * bool(name)}"
            f"{look}{self.extra}{''.join(f'<c:{k}>{v}</c:{k}>' for k, v in data.items() if v)}"
            f"{tag('smooth', self.smooth) * (kind in {'line', 'scatter'})}"
            f"<c:extLst>{label_cells}{series_id(chart_id(f'new {index}'))}</c:extLst></c:ser>"
        )


class Group(Struct, frozen=True):
    """The series of one type: `col`, `bar`, `line`, `scatter` or `bubble`."""

    kind: str
    series: Sequence[Series]
    secondary: bool = False
    grouping: str = "clustered"
    gap: int = 219
    overlap: int = -27
    bubble_scale: int = 100

    def markup(self, first_index: int) -> str:
        """Return it, with its series numbered from `first_index`."""
        members = "".join(s.markup(self.kind, i) for i, s in enumerate(self.series, first_index))
        overlap = self.overlap if self.grouping == "clustered" else 100
        stacking = "standard" if self.grouping == "clustered" else self.grouping
        name, ahead, after = {
            "line": ("line", tag("grouping", stacking), tag("marker", True)),
            "scatter": ("scatter", tag("scatterStyle", "lineMarker"), ""),
            "bubble": ("bubble", "", tag("bubbleScale", self.bubble_scale)),
        }.get(self.kind) or (
            "bar",
            tag("barDir", self.kind) + tag("grouping", self.grouping),
            tag("gapWidth", self.gap) + tag("overlap", overlap),
        )
        ids = "".join(tag("axId", each) for each in ((3, 4) if self.secondary else (1, 2)))
        body = ahead + tag("varyColors", False) + members + labels() + after + ids
        return f"<c:{name}Chart>{body}</c:{name}Chart>"


class Axis(Struct, frozen=True):
    """An axis. `gridlines` is their colour."""

    low: float | None = None
    high: float | None = None
    step: float | None = None
    log_base: int | None = None
    title: str | None = None
    reverse: bool = False
    gridlines: str | None = None
    code: str | None = None
    deleted: bool = False

    def markup(self, name: str, number: int, font: tuple[str, float]) -> str:
        """Return it as axis 1 or 2 of the primary pair, or 3 or 4 of the secondary."""
        scaling = tag("logBase", self.log_base)
        scaling += tag("orientation", "maxMin" if self.reverse else "minMax")
        scaling += tag("max", self.high) + tag("min", self.low)
        gridlines = f"<c:majorGridlines>{shape(None, self.gridlines)}</c:majorGridlines>"
        return (
            f"<c:{name}>{tag('axId', number)}<c:scaling>{scaling}</c:scaling>"
            f"{tag('delete', self.deleted)}{tag('axPos', 'blbr'[number - 1])}"
            f"{gridlines * bool(self.gridlines)}{_title(self.title)}<c:numFmt "
            f'formatCode={quoteattr(self.code or "General")} sourceLinked="{int(not self.code)}"/>'
            f"{tag('tickLblPos', 'nextTo')}{_type(font)}"
            f"{tag('crossAx', number + 1 if number % 2 else number - 1)}"
            f"{tag('crosses', 'max' if number == 4 else 'autoZero')}"
            f"{tag('majorUnit', self.step)}</c:{name}>"
        )


def chart(
    *groups: Group,
    title: str | None = None,
    legend: str | None = None,
    x: Axis | None = None,
    y: Axis | None = None,
    y2: Axis | None = None,
    font: tuple[str, float] = ("+mn-lt", 9),
    border: str = "faint",
) -> str:
    """Return a chart part."""
    plots, count = "", 0
    for group in groups:
        plots += group.markup(count)
        count += len(group.series)
    across = "valAx" if groups[0].kind in {"scatter", "bubble"} else "catAx"
    axes = (x or Axis()).markup(across, 1, font)
    axes += (y or Axis(gridlines="faint")).markup("valAx", 2, font)
    if any(group.secondary for group in groups):
        axes += (y2 or Axis()).markup("valAx", 4, font) + Axis(deleted=True).markup(across, 3, font)
    key = f"<c:legend>{tag('legendPos', legend)}{tag('overlay', False)}{_type(font)}</c:legend>"
    return (
        f'<c:chartSpace xmlns:c="{DRAWINGML}/chart" xmlns:a="{DRAWINGML}/main" '
        f'xmlns:r="{RELATIONSHIPS}">{tag("roundedCorners", False)}<c:chart>{_title(title)}'
        f"{tag('autoTitleDeleted', title is None)}<c:plotArea><c:layout/>{plots}{axes}</c:plotArea>"
        f"{key * bool(legend)}{tag('plotVisOnly', True)}{tag('dispBlanksAs', 'gap')}</c:chart>"
        f"{shape('bg1', border)}</c:chartSpace>"
    )
