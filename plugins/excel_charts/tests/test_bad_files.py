"""A wrong or damaged file is graded, and never crashes the grader."""

import json
import re
import shutil

import pytest
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st

import deskcheck
from deskcheck import BadEvidence
from deskcheck.testing import lost
from deskcheck_excel_charts import readers
from deskcheck_excel_charts.readers import ranges
from deskcheck_kit.archives import pack, unpack

FILE_TASKS = [
    t.id.partition("/")[2]
    for t in deskcheck.tasks(families=["excel_charts"])
    if "web" not in t.platforms
]
EXCEL_TASKS = [s for s in FILE_TASKS if s not in {"climate-lines", "fleet-slider", "stock-candles"}]
JUNK = (
    "",
    "-1",
    "0",
    "NaN",
    "inf",
    "1e308",
    "-1e308",
    "99999999999999999999",
    "x",
    "Gone!$A$1",
    "Data!$A:$XFD",
)


@pytest.mark.parametrize(
    "slug", ["branded-columns", "climate-lines", "stock-candles", "brand-template"]
)
def test_a_missing_or_junk_file_fails(sit, slug):
    sitting = sit(slug)
    whole = sitting.file.read_bytes()
    for junk in (b"", b"text", whole[: len(whole) // 2], pack({"a.txt": b"a"})):
        sitting.file.write_bytes(junk)
        assert sitting.grade().status == "failed"
    sitting.file.unlink()
    assert sitting.grade().status == "failed"


@pytest.mark.parametrize(
    "slug",
    [s if s in EXCEL_TASKS[:1] else pytest.param(s, marks=pytest.mark.slow) for s in EXCEL_TASKS],
)
def test_the_charts_of_other_tasks_are_graded_without_error(sit, slug):
    sitting = sit(slug)
    right = unpack(sitting.solve().file.read_bytes())
    chartless = ("kpi-sparklines", "delivery-boxes")
    for other in (each for each in EXCEL_TASKS if each != slug and not each.startswith(chartless)):
        parts = unpack(sit(other, 1).solve().file.read_bytes())
        markup = next(xml for name, xml in parts.items() if name.startswith("xl/charts/chart"))
        swapped = {name: markup for name in right if name.startswith("xl/charts/chart")}
        sitting.file.write_bytes(pack(right | swapped))
        verdict = sitting.grade(track="open")
        assert verdict.error is None, other
        assert verdict.score < 1 or not swapped, other


def damaged(members, data):
    """Spoil a few values, and drop a few elements, of an archive's XML."""
    members = dict(members)
    names = sorted(
        n for n in members if re.search(r"chart|drawing|sheet\d|workbook|theme|content", n)
    )
    for _ in range(data.draw(st.integers(1, 6))):
        xml = members[name := data.draw(st.sampled_from(names))].decode()
        pattern = data.draw(
            st.sampled_from(['(?<==")[^"]{0,30}(?=")', "(?<=>)[^<>]+(?=</)", "<[^<>?]+/>"])
        )
        if spans := [match.span() for match in re.finditer(pattern, xml[:20_000])]:
            start, end = data.draw(st.sampled_from(spans))
            junk = "" if pattern.startswith("<") else data.draw(st.sampled_from(JUNK))
            members[name] = (xml[:start] + junk + xml[end:]).encode()
    return pack(members)


@pytest.mark.parametrize(
    "slug",
    [
        s if s == "defect-pareto" else pytest.param(s, marks=pytest.mark.slow)
        for s in [*EXCEL_TASKS, "stock-candles"]
    ],
)
def test_a_damaged_answer_is_graded_without_error(sit, slug):
    sitting = sit(slug).solve()
    members = unpack(sitting.file.read_bytes())

    @settings(max_examples=40, suppress_health_check=list(HealthCheck))
    @given(st.data())
    def check(data):
        sitting.file.write_bytes(damaged(members, data))
        assert sitting.grade().error is None

    check()


@pytest.mark.parametrize("broken", ["#REF!", "Gone!#REF!", "[1]Actuals!$B$5:$B$16", "SUM((("])
def test_a_broken_reference_costs_only_its_own_chart(sit, broken):
    sitting = sit("pack-repair").solve()
    assert sitting.edit("chart1.xml", "(?<=<c:numRef><c:f>)[^<]+", broken)
    assert sitting.grade().score == 0.94


def test_the_fixtures_own_cells_do_not_pass_for_those_of_another_start(sit):
    sitting = sit("branded-columns")
    assert sitting.edit("sheet1.xml$", r'(?<=r="C13"><v>)\d+', "1")
    sitting.restart()
    assert lost(sitting.solve().grade()) == {"source-kept"}


def test_a_start_that_is_solved_or_unusable_is_the_graders_fault(sit):
    solved = sit("branded-columns").solve()
    solved.restart()
    assert "already meets" in solved.grade().error.cause
    other = sit("margin-combo")
    shutil.copy(solved.file, other.file)
    other.restart()
    assert "recorded start" in other.solve().grade().error.cause


@given(st.text("Data'!$AB12:(), []", max_size=30))
def test_a_reference_that_is_read_is_spelt_so_as_to_read_the_same(text):
    spelt = ranges.spell(ranges.parse(text))
    assert ranges.spell(ranges.parse(spelt)) == spelt


@given(
    st.recursive(
        st.none() | st.integers() | st.text(max_size=3),
        lambda inner: (
            st.lists(inner)
            | st.dictionaries(
                st.sampled_from(["sheets", "charts", "spec", "basicChart", "series"]), inner
            )
        ),
        max_leaves=8,
    )
)
def test_any_json_is_a_spreadsheet_or_refused(reply):
    try:
        book = readers.read_sheets_reply(json.dumps(reply).encode())
    except BadEvidence:
        return
    assert len(book.sheets) <= len(reply["sheets"])
