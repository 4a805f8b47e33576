"""What cannot be seen is not there, and what is merely unusual still is.

Each row edits a task's right answer, and names the criteria that lose and words of the reason.
"""

# ruff: noqa: E501 (the table has a case on each line)

import io
import re

import pytest
from PIL import Image

from deskcheck.testing import lost
from deskcheck_excel_charts.checks import notation, sight
from deskcheck_excel_charts.fixtures import write_xlsx
from deskcheck_excel_charts.proofs.making import classic
from deskcheck_excel_charts.readers import read_numbers, read_xlsx
from deskcheck_excel_charts.readers.model import Font

CHART, DRAWING, SHEET = r"charts/chart(Ex)?\d", r"drawings/drawing\d.xml$", r"sheets/sheet\d.xml$"
OBJECT, DOCUMENT = "Object", "^content.xml"
WHITE, BLACK, NAVY = "#FFFFFF", "#000000", "#1F2A44"


def fill(colour, opacity=100):
    alpha = f'"><a:alpha val="{opacity * 1000}"/></a:srgbClr>'
    return classic.fill(colour).replace('"/>', alpha) if opacity < 100 else classic.fill(colour)


def gradient(*colours):
    stops = "".join(f'<a:gs pos="0"><a:srgbClr val="{each[1:]}"/></a:gs>' for each in colours)
    return f"<a:gradFill><a:gsLst>{stops}</a:gsLst></a:gradFill>"


def text(colour=None, size=10, prefix="c"):
    run = f'<a:defRPr sz="{size * 100}">{classic.fill(colour)}</a:defRPr>'
    return f"<{prefix}:txPr><a:bodyPr/><a:p><a:pPr>{run}</a:pPr></a:p></{prefix}:txPr>"


def first_in(tag, markup):
    """Put markup first in an element, where it wins over what follows."""
    return CHART, f"(<{tag}(?: [^>]*)?>)", rf"\1{markup}"


def paper(paint):
    return first_in("c:chartSpace", f"<c:spPr>{paint}</c:spPr>")


def plot(paint):
    return first_in("c:plotArea", f"<c:spPr>{paint}</c:spPr>")


def series(paint, outline="none"):
    return first_in("c:ser", f"<c:spPr>{paint}<a:ln>{classic.fill(outline)}</a:ln></c:spPr>")


def values(markup):
    return first_in("c:valAx", markup)


def bounds(**ends):
    return values(f"<c:scaling>{''.join(classic.tag(*end) for end in ends.items())}</c:scaling>")


def code(format_code):
    return f"<c:numFmt formatCode='{format_code}' sourceLinked='0'/>"


def place(x, y, width, height):
    sides = "".join(map(classic.tag, "xywh", (x, y, width, height)))
    modes = '<c:xMode val="edge"/><c:yMode val="edge"/>'
    return f"<c:layout><c:manualLayout>{modes}{sides}</c:manualLayout></c:layout>"


def box(paint, top, left, bottom, right, *, behind=False, shape="rect"):
    """Lay a shape over some cells, counted from 0. A chart lies from (1, 7) to (16, 14)."""
    corners = "".join(
        f"<xdr:{end}><xdr:col>{column}</xdr:col><xdr:row>{row}</xdr:row></xdr:{end}>"
        for end, row, column in (("from", top, left), ("to", bottom, right))
    )
    markup = (
        f'<xdr:twoCellAnchor>{corners}<xdr:sp><xdr:nvSpPr><xdr:cNvPr id="50" name="Box"/>'
        f'</xdr:nvSpPr><xdr:spPr><a:prstGeom prst="{shape}"/>{paint}</xdr:spPr></xdr:sp>'
        "</xdr:twoCellAnchor>"
    )
    return DRAWING, "(?=<xdr:twoCellAnchor>)" if behind else "(?=</xdr:wsDr>)", markup


def moved(rows):
    return DRAWING, r"(?<=<xdr:row>)\d+", lambda row: str(int(row[0]) + rows)


def ods_style(name, properties):
    added = f"<style:chart-properties {properties}/>"
    return OBJECT, f'(?s)(<style:style style:name="{name}".*?)(?=</style:style>)', rf"\1{added}"


def ods_box(layer):
    shape = (
        f'<draw:rect draw:z-index="{layer}" draw:name="Box" svg:x="6in" svg:y="0in" '
        'svg:width="7in" svg:height="4in"/>'
    )
    return DOCUMENT, "(?=<draw:frame)", shape


LIGHT_TEXT = [(CHART, re.escape(classic.fill("grey")), ""), first_in("c:chartSpace", text(WHITE))]
DELETED, UNLABELLED = classic.tag("delete", True), classic.tag("tickLblPos", "none")
VALUE_LABELS = first_in("c:ser", classic.labels("Val"))
RUN = '<a:rPr lang="en-US"/>'
WHITE_RUN = f"<a:rPr>{fill(WHITE)}</a:rPr>"
DARK_CHARTEX = first_in("cx:chartSpace", f"<cx:spPr>{fill(NAVY)}</cx:spPr>")
GROUP = "(<x14:sparklineGroup )(?=[^>]*high)"

CASES = {
    "branded-columns": {
        "a white title": ("titles", "#FFFFFF on #FFFFFF", (CHART, RUN, WHITE_RUN)),
        "the end of the title white": ("titles", "the title is", (CHART, "(?= vs)", f"</a:t></a:r><a:r>{WHITE_RUN}<a:t>")),
        "a white space in the title": ("", "", (CHART, " (?=vs)", f"</a:t></a:r><a:r>{WHITE_RUN}<a:t> </a:t></a:r><a:r><a:t>")),
        "white titles on banners": ("", "", (CHART, RUN, WHITE_RUN), first_in("c:title", f"<c:spPr>{fill(NAVY)}</c:spPr>")),
        "titles with no fill": ("titles", "no fill", first_in("c:title", text("none"))),
        "a legend of 4 pt": ("titles", "4 pt", first_in("c:legend", text(size=4))),
        "a legend of 6 pt": ("", "", first_in("c:legend", text(size=6))),
        "a legend over the plot": ("chart", "covered by the legend", first_in("c:legend", f"{place(0, 0.4, 1, 0.6)}<c:spPr>{fill(WHITE)}</c:spPr>")),
        "a dark chart with dark text": ("chart titles", "on #595959", paper(fill("#595959"))),
        "a dark chart with light text": ("", "", paper(fill(BLACK)), *LIGHT_TEXT),
        "light text on a pale gradient": ("chart titles", "on #FFFFFF and", paper(gradient(WHITE, "#EEEEEE")), *LIGHT_TEXT),
        "light text on a dark gradient": ("", "", paper(gradient(BLACK, NAVY)), *LIGHT_TEXT),
        "light text on a clear chart": ("chart titles", "on #FFFFFF", paper(fill("none")), *LIGHT_TEXT),
        "the same over a dark panel": ("", "", paper(fill("none")), *LIGHT_TEXT, box(fill(BLACK), 0, 6, 17, 15, behind=True)),
        "a plot in one year's colour": ("chart", "2024 is #1F4E79 on #1F4E79", plot(fill("#1F4E79"))),
        "a plot of a tenth": ("chart", "squeezed", first_in("c:plotArea", place(0.4, 0.4, 0.1, 0.1))),
        "a plot of half": ("", "", first_in("c:plotArea", place(0.2, 0.2, 0.5, 0.5))),
        "a plot beyond the edge": ("chart", "squeezed", first_in("c:plotArea", place(1, 0, 1, 1))),
        "five rows high": ("chart", "squeezed", (DRAWING, "row>16<", "row>6<")),
        "ten rows high": ("", "", (DRAWING, "row>16<", "row>11<")),
        "one row high": ("*", "too small", (DRAWING, "row>16<", "row>2<")),
        "in hidden columns": ("*", "hidden rows or columns", ("sheet2.xml$", "(?=<sheetData)", '<cols><col min="8" max="14" hidden="1"/></cols>')),
        "on a hidden sheet": ("*", "hidden sheet", ("workbook.xml$", 'name="Chart"', 'name="Chart" state="hidden"')),
        "at row 300": ("*", "far out of sight", moved(300)),
        "at row 60": ("", "", moved(60)),
        "half covered": ("*", "covered by Box", box(fill(WHITE), 0, 7, 17, 11)),
        "under a tinted pane": ("", "", box(fill(WHITE, 40), 0, 6, 17, 15)),
        "under a frame": ("", "", box(fill(NAVY), 0, 6, 17, 15, shape="frame")),
        "the title covered": ("titles", "covered by Box", box(fill(WHITE), 1, 8, 3, 13)),
        "the months covered": ("chart titles", "covered by Box", box(fill(WHITE), 12, 7, 16, 14)),
        "an axis that ends too soon": ("chart", "cuts off", bounds(max=150)),
        "an axis to a million": ("chart", "flattens", bounds(max=1e6)),
        "an axis to a thousand": ("", "", bounds(max=1000)),
        "upside down": ("chart", "backwards", bounds(orientation="maxMin")),
        "on a log scale": ("chart", "logarithmic", bounds(logBase=10)),
        "December first": ("chart", "backwards", first_in("c:catAx", f"<c:scaling>{classic.tag('orientation', 'maxMin')}</c:scaling>")),
        "labels for the axis that it asks for": ("chart", "deleted", values(DELETED), VALUE_LABELS),
        "no months": ("chart", "no labels", first_in("c:catAx", UNLABELLED)),
        "blank months": ("chart", "prints no value", first_in("c:catAx", code(";;;"))),
        "months in a format for numbers": ("", "", first_in("c:catAx", code("0;;"))),
        "one month named": ("chart", "one category in 12", first_in("c:catAx", classic.tag("tickLblSkip", 12))),
        "every other month named": ("", "", first_in("c:catAx", classic.tag("tickLblSkip", 2))),
        "a step beyond the top": ("chart", "no scale", bounds(max=200), values(classic.tag("majorUnit", 900))),
        "revenue as percentages": ("chart", "misstates", values(code("0%"))),
        "revenue as dates": ("chart", "misstates", values(code("d-mmm"))),
        "revenue rounded to nothing": ("chart", "misstates", values(code("0,,"))),
        "revenue in dollars": ("", "", values(code('"$"#,##0"k"'))),
        "revenue in millions": ("chart", "counts in millions", values('<c:dispUnits><c:builtInUnit val="millions"/></c:dispUnits>')),
    },
    "margin-combo": {
        "columns nearly clear": ("combo", "98% transparent", (CHART, re.escape(classic.fill("accent1")), fill(NAVY, 2))),
        "columns half clear": ("", "", (CHART, re.escape(classic.fill("accent1")), fill(NAVY, 50))),
        "one column white": ("combo", "at point 4", (CHART, "(?=<c:invertIf)", classic.point_fill(3, WHITE))),
        "a stretch of the line gone": ("combo", "at point 3", (CHART, "(?=<c:smooth)", classic.point_fill(2, NAVY))),
        "a hairline": ("", "", (CHART, 'w="28575"', 'w="0"')),
        "white markers": ("combo", "the marker of", first_in("c:marker", classic.shape(WHITE, WHITE))),
        "hollow markers": ("", "", first_in("c:marker", classic.shape(WHITE, NAVY))),
        "white labels": ("labels", "a label of Margin %", first_in("c:dLbls", text(WHITE))),
        "white labels on dark boxes": ("", "", first_in("c:dLbls", text(WHITE) + classic.shape(NAVY, "none"))),
        "white labels on wide columns": ("", "", first_in("c:dLbls", text(WHITE)), (CHART, 'Width val="219"', 'Width val="20"'), first_in("c:dLbls", classic.tag("dLblPos", "b"))),
        "margins rounded to nothing": ("axis", "misstates", (CHART, '(?<=<c:axPos val="r"/>)', code("0"))),
        "margins in dollars": ("axis", "misstates", (CHART, '(?<=<c:axPos val="r"/>)', code("$0.00"))),
        "unnamed thousands": ("combo", "thousands", (CHART, '(?<=<c:axPos val="l"/>)', '<c:dispUnits><c:builtInUnit val="thousands"/></c:dispUnits>')),
        "named thousands": ("", "", (CHART, '(?<=<c:axPos val="l"/>)', '<c:dispUnits><c:builtInUnit val="thousands"/><c:dispUnitsLbl/></c:dispUnits>')),
        "a white title that nobody asked for": ("", "", first_in("c:chart", f"<c:title>{text(WHITE)}</c:title>")),
    },
    "trial-error-bars": {
        "outlined columns": ("", "", series(fill("none"), NAVY)),
        "black columns": ("error-bars", "an error bar is #000000 on #000000", series(fill(BLACK))),
        "labels in place of the axis": ("", "", values(DELETED), VALUE_LABELS),
        "neither": ("error-bars", "deleted", values(DELETED)),
        "the top of a bar cut off": ("error-bars", "bar ends", bounds(max=24.6)),
    },
    "assay-trendline": {
        "a white trendline": ("trendline", "the trendline is", first_in("c:trendline", classic.shape(None, WHITE))),
        "a tiny equation": ("trendline", "1 pt", first_in("c:trendline", f"<c:trendlineLbl>{text(size=1)}</c:trendlineLbl>")),
        "other words for the equation": ("trendline", "equation off", first_in("c:trendline", f"<c:trendlineLbl><c:tx><c:rich>{classic.paragraph('Good fit')}</c:rich></c:tx></c:trendlineLbl>")),
        "axes without labels": ("axes", "no labels", values(UNLABELLED)),
    },
    "account-bubbles": {
        "white names beside the bubbles": ("names", "#FFFFFF on", (CHART, "(?=<c:showLegendKey)", text(WHITE) + classic.tag("dLblPos", "r"))),
        "growth on a log scale": ("chart", "not above zero", bounds(logBase=10)),
    },
    "rollout-gantt": {
        "day and month": ("", "", values(code("d mmm"))),
        "in the cells' format": ("", "", values(code("General").replace("0", "1"))),
        "years alone": ("dates", "format yyyy", values(code("yyyy"))),
        "every other task named": ("chart", "one category in 2", first_in("c:catAx", classic.tag("tickLblSkip", 2))),
    },
    "rolling-window": {
        "months as serial numbers": ("bound", "numbers in the format 0", first_in("c:catAx", code("0"))),
        "months that stay put": ("moves", "fixed", first_in("c:catAx", '<c:scaling><c:max val="46000"/></c:scaling>')),
    },
    "board-replica": {
        "a tinted plot": ("colours", "background", plot(fill("#DDEBF7"))),
        "no fill on a white sheet": ("", "", paper(fill("none"))),
        "white gridlines": ("frame", "a gridline", first_in("c:majorGridlines", classic.shape(None, WHITE))),
    },
    "defect-pareto": {
        "a white note": ("label", "the text box is", ("drawing", RUN, WHITE_RUN)),
    },
    "ebitda-waterfall": {
        "no axis beside the labels": ("", "", (CHART, 'axis id="1"', 'axis id="1" hidden="1"')),
        "no names of steps": ("chart", "deleted", (CHART, 'axis id="0"', 'axis id="0" hidden="1"')),
        "an axis below the running total": ("chart", "cuts off", (CHART, 'max="auto"', 'max="60"')),
        "white labels inside": ("", "", first_in("cx:dataLabels", text(WHITE, prefix="cx"))),
        "white labels outside": ("labels", "#FFFFFF on", first_in("cx:dataLabels", text(WHITE, prefix="cx")), (CHART, "inEnd", "outEnd")),
        "a plot in the colour of increases": ("chart", "#2E7D32 on #2E7D32", first_in("cx:plotAreaRegion", f"<cx:plotSurface><cx:spPr>{fill('#2E7D32')}</cx:spPr></cx:plotSurface>")),
    },
    "delivery-boxes": {
        "dark, with light text": ("", "", DARK_CHARTEX, first_in("cx:axis", text(WHITE, prefix="cx"))),
        "boxes with no fill": ("chart", "no fill", first_in("cx:series", f"<cx:spPr>{fill('none')}</cx:spPr>")),
        "no labels on the axes": ("chart axis", "no labels", (CHART, "<cx:tickLabels/>", "")),
    },
    "budget-treemap": {
        "white labels": ("", "", first_in("cx:dataLabels", text(WHITE, prefix="cx"))),
        "tiny labels": ("labels", "1 pt", first_in("cx:dataLabels", text(size=1, prefix="cx"))),
        "blank values": ("labels", "prints no value", first_in("cx:dataLabels", code(";;;").replace("c:", "cx:"))),
    },
    "kpi-sparklines": {
        "white": ("*", "#FFFFFF on #FFFFFF", (SHEET, "FF376092", "FFFFFFFF")),
        "an axis from zero": ("", "", (SHEET, GROUP, r'\1minAxisType="custom" manualMin="0" ')),
        "an axis that ends too soon": ("lines markers", "cuts off", (SHEET, GROUP, r'\1maxAxisType="custom" manualMax="50" ')),
    },
    "small-multiples": {
        "one on another ground": ("alike", "background", ("charts/chart1.xml", *plot(fill("#DDEBF7"))[1:])),
        "one hidden": ("*", "Chart 1 on Dashboard is hidden", (DRAWING, 'name="Chart 1"', 'name="Chart 1" hidden="1"')),
    },
    "stock-candles": {
        "on a hidden sheet": ("* source-kept", "hidden", (DOCUMENT, "(?=<office:automatic-styles)", '<office:automatic-styles><style:style style:name="off" table:display="false"/></office:automatic-styles>'), (DOCUMENT, "<table:table ", '<table:table table:style-name="off" ')),
        "under a box": ("*", "covered by Box", ods_box(1)),
        "over a box": ("", "", ods_box(0)),
        "clear volumes": ("type", "98% transparent", ods_style("ch7", 'draw:opacity="2%"')),
        "one clear volume": ("type", "at point 1", (OBJECT, '<chart:data-point chart:repeated="60"/>', '<chart:data-point chart:style-name="ch11"/>')),
        "no dates": ("ticks", "no labels", ods_style("ch3", 'chart:display-label="false"')),
        "white prices": ("ticks", "#FFFFFF on", ods_style("ch6", 'fo:color="#ffffff"')),
        "dates as numbers": ("ticks", "numbers in the format General", ods_style("ch3", 'chart:link-data-style-to-source="false" style:data-style-name="N0"')),
        "dates in their own format": ("", "", ods_style("ch3", 'chart:link-data-style-to-source="false"')),
    },
}  # fmt: skip


@pytest.mark.parametrize(("slug", "name"), [(s, name) for s in CASES for name in CASES[s]])
def test_only_what_can_be_seen_counts(sit, slug, name):
    loses, reason, *edits = CASES[slug][name]
    sitting = sit(slug).solve()
    for edit in edits:
        assert sitting.edit(*edit)
    verdict = sitting.grade()
    observed = " ".join(each.observed for each in verdict.criteria if each.earned != 1)
    everything = {each.id for each in verdict.criteria}
    wanted = {name for word in loses.split() for name in (everything if word == "*" else [word])}
    assert lost(verdict) == wanted, observed
    assert reason in observed


def white_line(finish):
    """Return a book with a clear chart of a white line, after a last change to its sheet."""

    def add(book):
        sheet, chart = book.add_worksheet("S"), book.add_chart({"type": "line"})
        sheet.write_column("A1", (1, 2))
        chart.add_series({"values": "=S!$A$1:$A$2", "line": {"color": WHITE}})
        chart.set_chartarea({"fill": {"none": True}})
        sheet.insert_chart("C3", chart)
        finish(sheet, book.add_format({"bg_color": NAVY}))

    return read_xlsx(write_xlsx([], add))


@pytest.mark.parametrize(
    ("finish", "is_seen"),
    [
        (lambda sheet, dark: sheet.set_column("A:Z", None, dark), True),
        (lambda sheet, dark: [sheet.set_row(row, None, dark) for row in range(30)], True),
        (lambda sheet, dark: sheet.write_blank("D4", None, dark), True),
        (lambda sheet, dark: sheet.set_column("A:A", None, dark), False),
    ],
)
def test_a_clear_chart_has_the_cells_for_its_background(finish, is_seen):
    book = white_line(finish)
    assert sight.shows(book, book.charts[0], sight.Part.MARKS).earned == is_seen


@pytest.mark.parametrize(("opacity", "covers"), [(255, 1), (30, 0)])
def test_a_picture_covers_unless_it_is_mostly_clear(opacity, covers):
    png = io.BytesIO()
    Image.new("RGBA", (600, 400), (9, 9, 9, opacity)).save(png, "PNG")
    book = white_line(lambda sheet, _: sheet.insert_image("C3", "p.png", {"image_data": png}))
    [chart] = book.charts
    assert len(chart.above + chart.below) == covers


@pytest.mark.parametrize(
    ("edit", "harm"),
    [
        (box(fill(WHITE), 3, 1, 6, 3), "B4 is covered by Box"),
        (box(fill(WHITE, 30), 3, 1, 6, 3), None),
        (box(fill(WHITE), 20, 0, 24, 3), None),
        ((DRAWING, r"(?<=<xdr:col>)\d+", lambda column: str(int(column[0]) - 7)), None),
    ],
)
def test_only_a_chart_may_hide_the_table(sit, edit, harm):
    sitting = sit("margin-combo").solve()
    assert sitting.edit(*edit)
    verdict = sitting.grade()
    assert verdict.status == ("failed" if harm else "passed")
    assert harm is None or verdict.vetoes[0].observed == harm


def test_a_note_behind_its_chart_is_covered(sit):
    sitting, anchor = sit("defect-pareto").solve(on_sheet=True), "(<xdr:twoCellAnchor>.*?Anchor>)"
    assert sitting.edit(DRAWING, anchor * 2, r"\2\1")
    assert sitting.grade().criteria[3].observed == "the text box is 100% covered by Chart 1"


def test_a_chart_of_a_pack_must_show_in_all_its_parts(sit):
    sitting = sit("pack-repair").solve()
    assert sitting.edit("charts/chart1.xml", *first_in("c:title", text(WHITE))[1:])
    assert "the title is #FFFFFF on #FFFFFF" in sitting.grade().criteria[1].observed


@pytest.mark.parametrize("name", ["line-axes", "columns", "eleven-charts"])
def test_what_numbers_saved_can_be_seen(samples, name):
    book = read_numbers((samples / f"charts/numbers-{name}.numbers").read_bytes())
    parts = (sight.Part.MARKS, sight.Part.TITLE, sight.Part.LEGEND, sight.Part.LABELS)
    for chart in book.charts:
        sight.require_in_sight(book, [chart])
        assert sight.shows(book, chart, *parts).observed == ""
        assert chart.plots[0].value_axis.font.size >= 10


@pytest.mark.parametrize(
    ("written", "is_blank", "is_date"),
    [
        ("General", False, False),
        (";;;", True, False),
        ('"day 1"', True, False),
        ("[<1];0", False, False),
        ("[$-409]d-mmm;@", False, True),
        ("yyyy-mm-dd", False, True),
        ("h:mm", False, False),
        ('0 "dummy"', False, False),
    ],
)
def test_what_a_format_prints(written, is_blank, is_date):
    assert (notation.prints_nothing(written), notation.is_date(written)) == (is_blank, is_date)


def test_a_format_may_colour_a_number():
    codes = ("[White]0", "[Color2]0", "[Color 2]0", "0;[White]0", '"[White]"0')
    found = [notation.coloured(Font(), each).colour for each in codes]
    assert found == [WHITE, WHITE, WHITE, None, None]


@pytest.mark.parametrize(
    ("pattern", "replacement", "is_kept"),
    [
        ("(?<=>Volume</text:p></table:table-cell>)", '<table:table-cell office:date-value="1900-02-29"/>', True),
        (">Volume<", '>Vol<text:s text:c="3"/>ume<', False),
        (">Volume<", ">Vol<text:span>ume</text:span><", True),
    ],
)  # fmt: skip
def test_cells_of_an_ods_file_read_as_calc_shows_them(sit, pattern, replacement, is_kept):
    sitting = sit("stock-candles").solve()
    assert sitting.edit(DOCUMENT, pattern, replacement)
    assert lost(sitting.grade()) == (set() if is_kept else {"source-kept"})
