"""Answers that differ from the right one in a single detail of their markup."""

import re

import pytest

from deskcheck.testing import lost
from deskcheck_kit.archives import unpack

CHART = r"charts/chart(Ex)?1\.xml$"
SERIES = r"<(cx?):(ser|series)[ >].*?</\1:\2>"
NO_LINE = "<a:ln><a:noFill/></a:ln>"
GRIDLINES = "<c:majorGridlines/>"
SECOND_AXES = (
    '<c:valAx><c:axId val="9"/></c:valAx>'  # the first value axis in use is the primary one
)


def after(tag):
    return f"(?<={tag})"


def to_second_axis(match):
    """Put the last series of a bar chart in a group of its own, on a secondary axis."""
    head, series, tail, axes = match.groups()
    own = tail.replace('axId val="2"', 'axId val="9"')
    start = head[: head.index("<c:ser>")]
    return f"{head}{tail}{start}{series}{own}{axes}{SECOND_AXES}"


LAST_BARS = r"(<c:barChart>.*</c:ser>)(<c:ser>.*?</c:ser>)(.*?</c:barChart>)(.*</c:valAx>)"
SWAP_AXES = r"(<c:valAx>.*?</c:valAx>)(<c:valAx>.*?</c:valAx>)", r"\2\1"

DETAILS = {
    "assay-trendline": {
        "an invisible trendline": (
            "trendline",
            after("<c:trendline><c:spPr>") + "<a:ln.*?</a:ln>",
            NO_LINE,
        ),
    },
    "branded-columns": {
        "a year on a second axis": ("chart", LAST_BARS, to_second_axis),
    },
    "margin-combo": {
        "each series on the other's axis": (
            "combo axis",
            r'"1"/><c:axId val="2"(.*)"3"/><c:axId val="4"',
            r'"3"/><c:axId val="4"\1"1"/><c:axId val="2"',
        ),
        "the axes exchanged": ("combo axis gridlines", *SWAP_AXES),
    },
    "rollout-gantt": {
        "an axis that ends beyond the calendar": ("dates", r'(?<=<c:max val=")\d+', "1e300"),
        "durations on a second axis": ("chart", LAST_BARS, to_second_axis),
    },
    "board-replica": {
        "the years in reverse": ("axes", '"minMax"', '"maxMin"'),
        "no labels on an axis": ("axes", '(axPos val="l".*?)nextTo', r"\1none"),
        "an axis deleted": ("axes", 'delete val="0"(?=/><c:axPos val="l")', 'delete val="1"'),
        "display units": (
            "axes",
            "(?=</c:valAx>)",
            '<c:dispUnits><c:builtInUnit val="hundreds"/></c:dispUnits>',
        ),
        "no second axis": ("series axes", 'delete val="0"(?=/><c:axPos val="r")', 'delete val="1"'),
        "vertical gridlines": ("frame", after('<c:axPos val="b"/>'), GRIDLINES),
        "gridlines at the second axis' steps too": (
            "frame",
            after('<c:axPos val="r"/>'),
            GRIDLINES,
        ),
        "minor gridlines": ("frame", after('<c:axPos val="l"/>'), "<c:minorGridlines/>"),
        "the columns' names exchanged, and their order": (
            "series",
            r'order val="0"(.*?)\$D\$1(.*?)order val="1"(.*?)\$B\$1',
            r'order val="1"\1$B$1\2order val="0"\3$D$1',
        ),
    },
    "small-multiples": {
        "an invisible line": ("data alike", r'<a:ln w="28575".*?</a:ln>', NO_LINE),
        "a larger title": (
            "alike",
            "<c:title>",
            '<c:title><c:txPr><a:p><a:pPr><a:defRPr sz="2000"/></a:pPr></a:p></c:txPr>',
        ),
        "no title": (
            "titles",
            '<c:title>.*?autoTitleDeleted val="0"',
            '<c:autoTitleDeleted val="1"',
        ),
        "another sheet's cells, under the right title": ("data", r"Sales!\$B\$2", "Dashboard!$B$2"),
    },
    "brand-template": {
        "a legend in other type": ("charts", '(<c:legend>.*?sz=")1000', r"\g<1>900"),
        "axis labels in other type": ("charts", 'sz="1000"', 'sz="900"'),
        "a deleted axis in other type": (
            "charts unchanged source-kept",
            '(delete val=")0(.*?sz=")1000',
            r"\g<1>1\g<2>900",
        ),
        "an axis title in the theme's type": ("charts", after('<c:axPos val="b"/>'), "<c:title/>"),
        "a title in the theme's type": ("charts", after("<c:chart>"), "<c:title/>"),
        "the typeface in capitals": ("", 'typeface="Arial"', 'typeface="ARIAL"'),
        "the last series deleted": ("unchanged", "(.*)<c:ser>.*</c:ser>", r"\1"),
    },
    "defect-pareto": {
        "the counts stacked": ("combo", '"clustered"', '"stacked"'),
        "the counts from the shares": ("combo", r"\$E\$21:\$E", "$F$21:$F"),
        "invisible columns": ("combo", "<a:solidFill>.*?</a:solidFill>", "<a:noFill/>"),
        "the shares as percentages of themselves": ("combo", '"standard"', '"percentStacked"'),
        "the shares stacked on nothing": ("", '"standard"', '"stacked"'),
        "the shares among the counts": ("combo", '"3"/><c:axId val="4"', '"1"/><c:axId val="2"'),
        "a level line that stops short": ("reference", r"\$G\$28", "$G$27"),
    },
    "budget-treemap": {
        "the last tile unlabelled": (
            "labels",
            "(?=</cx:dataLabels>)",
            '<cx:dataLabelHidden idx="15"/>',
        ),
        "no label for a tile that is not there": (
            "",
            "(?=</cx:dataLabels>)",
            '<cx:dataLabelHidden idx="16"/>',
        ),
    },
    "trial-error-bars": {
        "invisible columns": ("error-bars", "<a:solidFill>.*?</a:solidFill>", "<a:noFill/>"),
    },
}


@pytest.mark.parametrize(
    ("slug", "name"), [(slug, name) for slug, details in DETAILS.items() for name in details]
)
def test_a_detail_costs_just_the_criteria_that_ask_for_it(sit, slug, name):
    loses, pattern, replacement = DETAILS[slug][name]
    sitting = sit(slug).solve()
    assert sitting.edit(CHART, pattern, replacement, count=1)
    assert lost(sitting.grade()) == set(loses.split())


ONE_CHART = {
    "account-bubbles": "chart",
    "assay-trendline": "chart",
    "board-replica": "series",
    "branded-columns": "chart",
    "budget-treemap": "chart",
    "delivery-boxes": "chart",
    "ebitda-waterfall": "chart",
    "margin-combo": "combo",
    "pack-repair": "ranges",
    "rolling-window": "bound",
    "rollout-gantt": "chart",
    "small-multiples": "data",
    "trial-error-bars": "error-bars",
}


@pytest.mark.parametrize("slug", ONE_CHART)
def test_a_series_too_many_loses(sit, slug):
    sitting = sit(slug).solve()
    assert sitting.edit(CHART, SERIES, lambda series: series[0] * 2, count=1)
    assert ONE_CHART[slug] in lost(sitting.grade())


@pytest.mark.parametrize("slug", sorted(ONE_CHART.keys() - {"rolling-window", "account-bubbles"}))
def test_each_range_that_is_drawn_must_be_whole(sit, slug):
    sitting = sit(slug).solve()
    right = sitting.file.read_bytes()
    parts = f"{CHART}|workbook.xml$"
    markup = "".join(xml.decode() for name, xml in unpack(right).items() if re.search(parts, name))
    ranges = set(re.findall(r"(\w+!\$[A-Z]\$\d+:\$[A-Z]\$)(\d+)", markup))
    assert len(ranges) > 1
    for start, end in ranges:
        sitting.file.write_bytes(right)
        sitting.edit(parts, re.escape(start + end), f"{start}{int(end) - 1}")
        # A bar that has lost its start is off the Gantt chart's axis too.
        assert lost(sitting.grade()) - {"dates"} == {ONE_CHART[slug]}, start


@pytest.mark.parametrize(
    ("slug", "loses"),
    [
        ("board-replica", {"frame"}),
        ("small-multiples", {"data", "grid"}),
        ("defect-pareto", {"combo"}),
    ],
)
def test_the_chart_must_be_on_the_sheet_that_was_named(sit, slug, loses):
    sitting = sit(slug).solve()
    assert sitting.edit("workbook.xml$|charts/", "Board|Dashboard|Pareto", "Other")
    assert lost(sitting.grade()) == loses
