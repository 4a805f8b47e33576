"""Workbooks in the shapes that Calc 7.4 saves, which are not Excel's."""

import pytest

import deskcheck
from deskcheck.testing import lost

CHART = r"charts/chart\d\.xml$"
DRAWING = r"drawings/drawing\d\.xml$"


def test_columns_are_as_wide_as_calc_says_that_it_drew_them(sit):
    done = sit("margin-combo-calc").solve()
    done.edit(DRAWING, 'x="0" y="0"/><a:ext cx="0"', 'x="7200000" y="0"/><a:ext cx="3600000"')
    done.edit(DRAWING, "<xdr:col>7<", "<xdr:col>0<")
    box = deskcheck.view(done.file, "/charts/0/box")
    assert (box["x"], box["width"]) == pytest.approx((0, 30))


@pytest.mark.parametrize(
    ("slug", "loses"), [("rollout-gantt-calc", {"dates"}), ("rollout-gantt", set())]
)
def test_an_axis_that_follows_its_source_shows_serial_numbers_in_calc_alone(sit, slug, loses):
    done = sit(slug).solve()
    done.edit("docProps/app.xml", "Microsoft( Macintosh)? Excel", "LibreOffice/7.4")
    assert done.edit(
        CHART, 'formatCode="[^"]*" sourceLinked="0"', 'formatCode="General" sourceLinked="1"'
    )
    assert lost(done.grade(track="open")) == loses


@pytest.mark.parametrize(("grouping", "loses"), [("stacked", False), ("percentStacked", True)])
def test_a_line_that_is_stacked_on_nothing_is_a_plain_line(sit, grouping, loses):
    done = sit("board-replica-calc").solve()
    assert done.edit(CHART, 'grouping val="standard"', f'grouping val="{grouping}"')
    assert ("series" in lost(done.grade())) == loses


@pytest.mark.parametrize(
    ("seed", "asked", "saved", "loses"),
    [(1, 1.25, 9000, set()), (3, 2, 18360, set()), (0, 1.5, 9000, {"style"})],
)
def test_a_width_may_be_cut_down_to_hundredths_of_an_inch(sit, seed, asked, saved, loses):
    done = sit("trial-error-bars-calc", seed).solve()
    assert done.edit(CHART, f'<a:ln w="{asked * 12700:g}"', f'<a:ln w="{saved}"')
    assert lost(done.grade()) == loses
