"""What real files show, by the fact that each was collected for."""

import re
import warnings
from datetime import datetime, timedelta

import numbers_parser
import pytest

from deskcheck_excel_charts import readers
from deskcheck_excel_charts.readers.cells import DenseCells
from deskcheck_excel_charts.readers.model import Data
from deskcheck_excel_charts.readers.numbers import tables
from deskcheck_excel_charts.readers.ooxml import values
from deskcheck_kit.archives import pack, unpack

FRESH = (12.7, 7.62)


def plots(charts):
    return [plot for chart in charts for plot in chart["plots"]]


def series(charts):
    return [each for plot in plots(charts) for each in plot["series"]]


def size(chart):
    return chart["box"]["width"], chart["box"]["height"]


def book(samples, name):
    read = getattr(readers, f"read_{name.rpartition('.')[2]}")
    return read((samples / "charts" / name).read_bytes())


def test_every_sample_is_read(samples, shown):
    names = [path.name for path in (samples / "charts").iterdir() if path.suffix != ".tsv"]
    chartless = {name for name in names if not shown(name)}
    assert len(names) > 70
    assert chartless == {"win-sparklines.xlsx", "win-sparkline-themes.xlsx"}


def test_the_quick_and_the_careful_reader_of_cells_agree(samples, monkeypatch):
    def all_cells():
        books = [book(samples, path.name) for path in sorted((samples / "charts").glob("xl*.xlsx"))]
        books += [book(samples, name) for name in ("mac-scatter.xlsx", "strict-bar.xlsx")]
        return [each.cells(sheet) for each in books for sheet in each.sheets]

    monkeypatch.setattr(values, "_SHORT", 0)
    quick = all_cells()
    monkeypatch.setattr(values, "_NOT_PLAIN", [re.compile(b"")])
    assert sum(isinstance(cells, DenseCells) for cells in quick) > 10
    assert list(map(dict, quick)) == all_cells()


def test_bars_and_their_defaults(shown):
    charts = shown("mac-bar-column.xlsx")
    kinds = {(plot["kind"], plot["grouping"]) for plot in plots(charts)}
    assert kinds == {(k, g) for k in ("bar", "column") for g in ("clustered", "stacked", "percent")}
    fresh = next(c for c in charts if c["plots"][0].get("overlap") == -27)
    [plot] = fresh["plots"]
    assert (plot["gap_width"], plot["series"][0]["fill"]) == (219, "#156082")
    assert plot["value_axis"]["gridlines"]["colour"] == fresh["border"]["colour"] == "#D9D9D9"
    assert charts[0]["uid"] == "{43FE1248-AC36-B441-AF64-5B7714FF063C}"
    assert all("uid" in each for each in series(charts))
    assert series(shown("mac-column-2023.xlsx"))[0]["fill"] == "#4472C4"
    assert plots(shown("xl2007-errorbars-column.xlsx"))[0]["gap_width"] == 150
    assert "hidden" not in plots(shown("xl2007-errorbars-column.xlsx"))[0]["value_axis"]


@pytest.mark.parametrize(
    "name", ["mac-combo.xlsx", "combo-resaved-libreoffice.xlsx", "combo-resaved-openpyxl.xlsx"]
)
def test_combos(shown, name):
    shared, dual, _ = shown(name)
    assert [(p["kind"], "secondary" in p) for p in plots([shared, dual])] == [
        *[("column", False), ("line", False), ("column", False), ("line", True)]
    ]
    assert [each for each in series([shared, dual]) if {"labels", "marker"} & each.keys()] == []
    assert series([dual])[0]["fill"] == "#156082"
    assert ("uid" in series([dual])[0]) == (name == "mac-combo.xlsx")


def test_axes(shown):
    assert "secondary" in plots(shown("win2013-combo.xlsx"))[1]
    [reversed_plot] = plots(shown("xl2007-reversed-axis.xlsx"))
    assert (reversed_plot["category_axis"]["reversed"], "secondary" in reversed_plot) == (
        True,
        False,
    )
    assert plots(shown("win-bar-named-reversed.xlsx"))[0]["category_axis"]["reversed"]
    dates = plots(shown("xl2007-date-bounds.xlsx"))[0]["category_axis"]
    assert (dates["kind"], dates["minimum"], dates["maximum"]) == ("date", 41276, 41283)
    assert plots(shown("win-log-axis.xlsx"))[0]["value_axis"]["log_base"] == 10
    assert "display_unit" in plots(shown("win-display-units.xlsx"))[0]["value_axis"]
    assert plots(shown("win-title-linked.xlsx"))[0]["category_axis"]["kind"] == "value"
    cumulative = plots(shown("win-pareto-named-ranges.xlsx"))[1]["value_axis"]
    assert (cumulative["maximum"], "minimum" in cumulative) == (1, False)
    assert "major_unit" in plots(shown("win2013-scatter-bounds.xlsx"))[0]["category_axis"]
    assert "date" in {p["category_axis"]["kind"] for p in plots(shown("mac-combo-dateaxis.xlsx"))}


def test_lines_and_markers(shown):
    looks = [
        (each["line"]["colour"] != "none", "marker" in each)
        for each in (series([c])[0] for c in shown("mac-scatter.xlsx"))
    ]
    assert looks[0] == (False, True)
    assert (True, False) in looks
    assert series(shown("xl2007-dash.xlsx"))[0]["line"]["dash"] == "sysDash"
    assert any("dash" in each["line"] for each in series(shown("win-dashed-lines.xlsx")))


def test_titles_and_legends(shown):
    lines = shown("mac-line.xlsx")
    assert "100% stacked line" in [chart["title"]["text"] for chart in lines]
    assert {chart["legend"]["position"] for chart in lines} == {"bottom"}
    assert {"ref", "text"} <= shown("win-title-linked.xlsx")[0]["title"].keys()
    assert all(chart["title"]["automatic"] for chart in shown("win-auto-titles.xlsx"))
    assert "title" not in shown("win2013-title-deleted.xlsx")[0]
    assert lines[0]["title"]["font"] == {
        "typeface": "Aptos Narrow",
        "size": 14,
        "colour": "#595959",
    }


def test_references(shown, samples):
    def refs(name):
        return {each["values"]["ref"] for each in series(shown(name))}

    assert {"'Sheet 1'!$A$1:$A$5", "'Sheet!3'!$A$1:$A$5"} <= refs("xl2007-quoted-names.xlsx")
    assert "'Sheet''1'!$A$1:$A$5" in refs("xl2007-apostrophe-name.xlsx")
    assert "(Sheet1!$A$1:$A$2,Sheet1!$A$4:$A$5)" in refs("xl2007-union-ref.xlsx")
    assert refs("made-by-openpyxl.xlsx") == {"Data!$B$2:$B$13", "Data!$C$2:$C$13"}
    assert "data_Page1_1_1!$B$2" in refs("onecell-anchors.xlsx")
    assert "SourceData!$B$5:$B$8" in refs("excel-saved.ods")
    assert "categories" not in series(shown("win-line-crtx-sibling.xlsx"))[0]
    assert "ref" in series(shown("win-log-axis.xlsx"))[0]["categories"]
    bubbles = book(samples, "mac-bubble.xlsx")
    drawn = [each for chart in bubbles.charts for each in chart.series]
    assert any(each.sizes.values for each in drawn)
    assert any(isinstance(x, str) for each in drawn for x in bubbles.plotted(each.categories))


@pytest.mark.parametrize(
    "name", ["win-pareto-named-ranges.xlsx", "win2010-pareto-named-ranges.xlsx"]
)
def test_names_that_use_names_are_worked_out(samples, name):
    pareto = book(samples, name)
    counts, shares = (pareto.plotted(each.values) for each in pareto.charts[0].series)
    assert pareto.charts[0].series[0].values == Data(name="fre")
    assert len(counts) == len(shares) > 3
    assert shares[0] == pytest.approx(counts[0] / sum(counts))


def test_labels(shown):
    [budget] = series(shown("win-data-labels.xlsx"))
    assert budget["labels"]["shows"] == ["value"]
    assert any("fill" in point for point in budget["points"])
    from_cells = series(shown("ppt-value-from-cells.pptx"))[-1]
    assert from_cells["label_cells"] == {"ref": "Storage!$B$11:$E$11"}
    assert {tuple(p["labels"]["shows"]) for p in from_cells["points"]} == {("cells",)}
    assert not any("text" in point["labels"] for point in from_cells["points"])


def test_trendlines_error_bars_and_bubbles(shown):
    def each(name, key):
        return [item for one in series(shown(name)) for item in one.get(key, [])]

    [log] = each("win-trendline-log.xlsx", "trendlines")
    assert (log["kind"], log["equation"], log["r_squared"]) == ("logarithmic", False, False)
    trends = each("win-trendlines.xlsx", "trendlines")
    assert {t["kind"] for t in trends} == {"linear", "polynomial", "moving average"}
    assert {t["equation"] for t in trends} == {t["r_squared"] for t in trends} == {True, False}
    custom = each("xl2007-errorbars-custom.xlsx", "error_bars")[0]
    assert (custom["kind"], custom["sides"], custom["caps"]) == ("custom", "both", True)
    assert "ref" in custom["plus"]
    assert "values" in each("xl2007-errorbars-literal.xlsx", "error_bars")[0]["minus"]
    assert False in {bars["caps"] for bars in each("xl2007-errorbars-nocap.xlsx", "error_bars")}
    assert each("xl2007-errorbars-column.xlsx", "error_bars")[0]["direction"] == "y"
    assert plots(shown("win2010-bubble-scale.xlsx"))[1]["bubble_scale"] == 25


def test_chartex(shown):
    [waterfall] = series(shown("mac-waterfall.xlsx"))  # the other is hidden
    assert waterfall["values"] == {"ref": "Waterfall!$B$2:$B$6"}
    assert (waterfall["waterfall"]["totals"], waterfall["waterfall"]["connectors"]) == ([], True)
    assert shown("mac-waterfall.xlsx", "/charts/0/title/text") == "Waterfall"
    assert shown("mac-waterfall.xlsx", "/text_boxes") == []
    assert series(shown("ppt-waterfall-totals.pptx"))[0]["waterfall"]["totals"] == [0, 4, 7]
    [treemap] = series(shown("mac-treemap.xlsx"))
    assert (treemap["values"], treemap["parent_labels"]) == (
        {"ref": "Hierarchy!$B$2:$B$6"},
        "overlapping",
    )
    five = shown("win-chartex-five.xlsx")
    assert all(chart["title"]["automatic"] for chart in five)
    assert series(five[:1])[0]["values"] == {"ref": "Sheet1!$D$6:$F$6"}
    assert series(five[1:2])[0]["labels"]["shows"] == ["category"]
    fresh = {"outliers": True, "inner_points": False, "mean_markers": True, "mean_line": False}
    assert series(five[4:])[0]["whiskers"] == fresh | {"quartiles": "exclusive"}
    assert fresh.items() <= series(shown("mac-boxwhisker.xlsx"))[0]["whiskers"].items()


def test_sparklines(shown):
    found = {(s["sheet"], s["cell"]): s for s in shown("win-sparklines.xlsx", "/sparklines")}
    assert {each["kind"] for each in found.values()} == {"line", "column", "win/loss"}
    line = found["Sheet1", "A2"]
    assert line["values"] == {"ref": "Sheet1!$B$1:$M$1"}
    assert (line["high"], line["low"], line["negative"], line["axis"]) == (
        "#92D050",
        "#00B0F0",
        "#00B050",
        True,
    )
    assert any("high" not in each for each in found.values())
    themed = {each["colour"] for each in shown("win-sparkline-themes.xlsx", "/sparklines")}
    assert {"#5B9BD5", "#1F4E79"} <= themed  # accent 1, and Excel's "darker 50%" of it


def test_places(shown):
    for name in ("win-title-linked", "mac-waterfall", "win-auto-titles", "strict-bar"):
        assert size(shown(f"{name}.xlsx")[0]) == FRESH
    assert size(shown("made-by-openpyxl.xlsx")[0]) == (15, 7.5)
    assert shown("mac-waterfall.xlsx")[0]["cell"] == "D1"
    assert "cell" in shown("win-editas-onecell.xlsx")[0]
    assert not any({"cell", "hidden"} & chart.keys() for chart in shown("win-chartsheets.xlsx"))
    grouped = shown("mac-grouped.xlsx")
    assert [plot["kind"] for plot in plots(grouped)] == ["treemap", "pie", "radar"]
    assert len({(chart["box"]["x"], chart["box"]["y"]) for chart in grouped}) == 3
    assert len(shown("mac-charts-images-textbox.xlsx", "/text_boxes")) == 1
    assert len(shown("win-usershapes.xlsx")) == 1
    assert shown("mac2008-date1904.xlsx", "/date1904")


def test_a_text_box_in_a_chart_is_placed_by_fractions_of_it(samples):
    members = unpack((samples / "charts/win-usershapes.xlsx").read_bytes())
    part = "xl/drawings/drawing2.xml"  # its one box is empty
    members[part] = members[part].replace(
        b"<a:endParaRPr", b"<a:r><a:t>Hi</a:t></a:r><a:endParaRPr"
    )
    workbook = readers.read_xlsx(pack(members))
    [label], frame = workbook.text_boxes, workbook.charts[0].box
    assert (label.box.x - frame.x) / frame.width == pytest.approx(0.25833, abs=1e-3)


def test_a_template(shown):
    charts = shown("template-line.crtx")
    assert [("values" in each, each["line"]["colour"][0]) for each in series(charts)] == [
        (False, "#")
    ] * 3
    sibling = plots(shown("win-line-crtx-sibling.xlsx"))[0]
    assert series(charts)[0]["line"] == sibling["series"][0]["line"]  # through its theme override
    assert {"minimum", "maximum"} & plots(charts)[0]["value_axis"].keys()


def test_numbers_kinds_and_options(shown):
    eleven = shown("numbers-eleven-charts.numbers")
    assert {plot["kind"] for plot in plots(eleven)} == {
        *("column", "bar", "area", "pie", "doughnut", "scatter", "two-axis", "bubble")
    }
    [interactive] = [chart for chart in eleven if "control" in chart["plots"][0]]
    assert interactive["title"]["text"] == "Interactive Chart"
    assert series([interactive])[0]["categories"]["values"] == ["April", "May", "June", "July"]
    assert {"labels" in each for each in series(eleven)} == {True, False}
    lines = shown("numbers-line-axes.numbers")
    assert lines[0]["legend"]["position"] == "top"
    assert "title" not in lines[0]
    assert any({"minimum", "maximum", "major_unit"} <= p["value_axis"].keys() for p in plots(lines))
    columns = shown("numbers-columns.numbers")
    assert "bottom" in {chart["legend"]["position"] for chart in columns if "legend" in chart}
    assert any("minimum" not in plot["value_axis"] for plot in plots(columns))
    assert shown("numbers-columns.numbers", "/saved_by/version") == "M12.2.1-7035.0.161-2"
    assert len(shown("numbers-old-3.6.numbers")) == 5


@pytest.mark.parametrize("name", ["eleven-charts", "line-axes", "columns"])
def test_numbers_ranges_hold_what_numbers_cached(samples, monkeypatch, name):
    document = book(samples, f"numbers-{name}.numbers")
    monkeypatch.setattr(tables.Tables, "ref", lambda *_: None)
    cached = book(samples, f"numbers-{name}.numbers")
    for chart, copy in zip(document.charts, cached.charts, strict=True):
        for located, held in zip(chart.series, copy.series, strict=True):
            assert located.values.ref
            assert document.plotted(located.values) == pytest.approx(list(held.values.values))


@pytest.mark.parametrize("name", ["eleven-charts", "line-axes", "columns"])
def test_numbers_cells_are_those_that_numbers_parser_reads(samples, name):
    def plain(value):
        if isinstance(value, datetime):
            value -= datetime.fromisoformat("1899-12-30")
        return value / timedelta(1) if isinstance(value, timedelta) else value

    ours = book(samples, f"numbers-{name}.numbers")
    with warnings.catch_warnings(action="ignore"):
        theirs = numbers_parser.Document(samples / f"charts/numbers-{name}.numbers")
    for sheet, table in ((each, table) for each in theirs.sheets for table in each.tables):
        full_name = f"{sheet.name}::{table.name}"
        assert ours.cells(full_name if full_name in ours.sheets else table.name) == pytest.approx(
            {
                (row, column): plain(value)
                for row, values in enumerate(table.rows(values_only=True), 1)
                for column, value in enumerate(values, 1)
                if value not in {None, ""}
            }
        )


def test_stock_charts(shown):
    weekly = shown("lo-stock-volume-ohlc-weekly.ods")
    roles = {each["role"]: each["values"]["ref"] for each in series(weekly)}
    columns = {"volume": "F", "open": "B", "low": "D", "high": "C", "close": "E"}
    assert roles == {role: f"'Daily prices'!${c}$22:${c}$81" for role, c in columns.items()}
    volume, prices = plots(weekly)
    assert prices["candles"] == {
        "rising": "#FFFFFF",
        "falling": "#000000",
        "outlines": ["#000000", "#B3B3B3"],
    }
    assert (volume["category_axis"]["major_unit"], volume["category_axis"]["time_unit"]) == (
        7,
        "days",
    )
    assert shown("lo-stock-volume-lhc.ods")[0]["part"] == "Stock/content.xml"
    assert len(shown("excel-saved.ods")) == 17
    assert plots(shown("lo5-pie.ods"))[0]["kind"] == "pie"
