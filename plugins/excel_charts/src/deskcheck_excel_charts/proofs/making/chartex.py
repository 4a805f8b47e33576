"""Markup for the waterfall, box and whisker, and treemap charts of Excel 2016."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from typing import Final
from xml.sax.saxutils import quoteattr

from deskcheck_excel_charts.fixtures.xlsx import chart_id
from deskcheck_excel_charts.proofs.making.classic import DRAWINGML, fill

CHARTEX: Final = "http://schemas.microsoft.com/office/drawing/2014/chartex"


def flags(name: str, **switches: bool) -> str:
    """Return an element whose attributes are switches."""
    attributes = " ".join(f'{key}="{int(on)}"' for key, on in switches.items())
    return f"<cx:{name} {attributes}/>"


def labels(*, name: bool, value: bool, code: str | None = None) -> str:
    """Return data labels."""
    number_format = f'<cx:numFmt formatCode={quoteattr(code)} sourceLinked="0"/>' if code else ""
    visibility = flags("visibility", seriesName=False, categoryName=name, value=value)
    return f'<cx:dataLabels pos="inEnd">{number_format}{visibility}</cx:dataLabels>'


def chart(
    layout: str,
    categories: str,
    values: str,
    *,
    options: str = "",
    data_labels: str = "",
    points: Mapping[int, str] | None = None,
    legend_colours: Sequence[str] = (),
    bounds: tuple[float | str, float | str] = ("auto", "auto"),
) -> str:
    """Return a chart part. Saving it puts hidden names in place of its ranges, as Excel does."""
    own = "".join(_filled("dataPt", index, colour) for index, colour in (points or {}).items())
    overrides = "".join(_filled("fmtOvr", *each) for each in enumerate(legend_colours))
    axes = (
        '<cx:axis id="0"><cx:catScaling gapWidth="0.5"/><cx:tickLabels/></cx:axis><cx:axis id="1">'
        f'<cx:valScaling max="{bounds[1]}" min="{bounds[0]}"/><cx:majorGridlines/><cx:tickLabels/>'
        "</cx:axis>"
    )
    return (
        f'<cx:chartSpace xmlns:a="{DRAWINGML}/main" xmlns:cx="{CHARTEX}"><cx:chartData>'
        f'<cx:data id="0"><cx:strDim type="cat"><cx:f>{categories}</cx:f></cx:strDim>'
        f'<cx:numDim type="{"size" if layout == "treemap" else "val"}"><cx:f>{values}</cx:f>'
        '</cx:numDim></cx:data></cx:chartData><cx:chart><cx:title pos="t" align="ctr" overlay="0"/>'
        f'<cx:plotArea><cx:plotAreaRegion><cx:series layoutId="{layout}" '
        f'uniqueId="{chart_id(layout)}">{own}{data_labels}<cx:dataId val="0"/>'
        f"<cx:layoutPr>{options}</cx:layoutPr></cx:series></cx:plotAreaRegion>"
        f"{axes * (layout != 'treemap')}</cx:plotArea></cx:chart>"
        f"{f'<cx:fmtOvrs>{overrides}</cx:fmtOvrs>' * bool(overrides)}</cx:chartSpace>"
    )


def _filled(name: str, index: int, colour: str) -> str:
    return f'<cx:{name} idx="{index}"><cx:spPr>{fill(colour)}</cx:spPr></cx:{name}>'
