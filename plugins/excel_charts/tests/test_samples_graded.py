"""Files that real apps saved get the verdicts that their manifests state."""

import json
import shutil

import pytest

from deskcheck.testing import lost
from deskcheck_kit.archives import pack, unpack


def start_from(sitting, data):
    sitting.file.write_bytes(data)
    sitting.restart()


def of_revision_1(sitting):
    """Make an episode of the stock chart one that asked for Calc's colours and no price axis."""
    path = sitting.episode / "manifest.json"
    manifest = json.loads(path.read_text())
    del manifest["values"]["prices"]
    manifest["values"] |= {"rising": "#FFFFFF", "falling": "#000000"}
    path.write_text(json.dumps(manifest | {"revision": 1}))
    return sitting


def without_charts(path):
    members = unpack(path.read_bytes())
    return pack({n: c for n, c in members.items() if "chart" not in n and "/content" not in n})


@pytest.mark.parametrize(
    ("name", "stated", "score", "loses"),
    [
        ("ticker_seed", "fail", 0, {"type", "ranges", "colours", "ticks"}),
        ("stock_ok", "pass", 1, set()),
        ("stock_gui_ok", "pass", 1, set()),
        ("stock_auto_axis", "partial 0.8", 0.8, {"ticks"}),
        ("stock_swapped_colours", "partial 0.8", 0.8, {"colours"}),
        ("stock_columns_in_sheet_order", "partial 0.7", 0.7, {"ranges"}),
    ],
)
def test_what_calc_saved(sit, samples, name, stated, score, loses):
    lines = (samples / "live/MANIFEST.tsv").read_text().splitlines()
    assert stated in next(line for line in lines if line.startswith(f"calc/{name}.ods"))
    sitting = of_revision_1(sit("stock-candles"))
    start_from(sitting, (samples / "live/calc/ticker_seed.ods").read_bytes())
    shutil.copy(samples / f"live/calc/{name}.ods", sitting.file)
    verdict = sitting.grade()
    assert (verdict.score, lost(verdict), verdict.findings) == (score, loses, ())


@pytest.mark.parametrize("seed", range(6))
def test_calcs_own_colours_and_price_axis_earn_nothing(sit, samples, seed):
    sitting = sit("stock-candles", seed)
    start_from(sitting, (samples / "live/calc/ticker_seed.ods").read_bytes())
    shutil.copy(samples / "live/calc/stock_gui_ok.ods", sitting.file)
    assert {"colours", "ticks"} <= lost(sitting.grade())


@pytest.mark.parametrize(
    ("name", "loses"),
    [
        ("volume-ohlc-weekly", set()),
        ("volume-ohlc-sheet-order", {"ranges", "colours", "ticks"}),
        ("ohlc-no-volume", {"type", "ranges", "ticks"}),
        ("volume-lhc", {"type", "ranges", "colours"}),
    ],
)
def test_the_key_follows_a_start_with_another_sheet_and_length(sit, samples, name, loses):
    sitting, path = of_revision_1(sit("stock-candles")), samples / f"charts/lo-stock-{name}.ods"
    start_from(sitting, without_charts(path))
    shutil.copy(path, sitting.file)
    assert lost(sitting.grade()) == loses


@pytest.mark.parametrize(
    "name",
    [
        "live/calc/column_xlsxwriter.xlsx",
        "live/calc/column_via_calc.xlsx",
        "charts/made-by-xlsxwriter.xlsx",
        "charts/made-by-openpyxl.xlsx",
    ],
)
def test_right_columns_that_excel_did_not_make(sit, samples, name):
    sitting = sit("branded-columns")
    start_from(sitting, without_charts(samples / name))
    shutil.copy(samples / name, sitting.file)
    assert sitting.grade().status == "disqualified"
    assert lost(sitting.grade(track="open")) == set()


def test_the_same_chart_as_ods_is_not_the_format_asked_for(sit, samples):
    sitting = sit("branded-columns")
    shutil.copy(samples / "live/calc/column_via_calc.ods", sitting.file)
    assert sitting.grade(track="open").status == "failed"


@pytest.mark.parametrize(
    ("name", "is_excel"),
    [
        *[(name, True) for name in ("win-line-crtx-sibling", "mac-combo", "online-dashboard")],
        *[
            (name, True)
            for name in ("win2013-combo", "mac-waterfall", "win-no-c16", "mac-v15-no-c16")
        ],
        *[(name, False) for name in ("made-by-xlsxwriter", "lib-claims-excel", "xl2007-dash")],
        *[(name, False) for name in ("made-by-openpyxl", "combo-resaved-openpyxl", "no-app-xml")],
        ("combo-resaved-libreoffice", False),
    ],
)
def test_which_program_saved_it(sit, samples, name, is_excel):
    sitting = sit("branded-columns")
    shutil.copy(samples / f"charts/{name}.xlsx", sitting.file)
    assert ("saved-by-app" not in {each.rule for each in sitting.grade().findings}) == is_excel


def test_a_chart_patched_into_an_excel_file_lacks_its_ids(sit):
    sitting = sit("branded-columns").solve()
    assert sitting.edit("charts/", "<c:extLst>.*?</c:extLst>", "")
    assert "without the id" in sitting.grade().findings[0].message
