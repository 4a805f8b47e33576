"""The proofs, and that the tasks are the catalog's.

Each task's near misses change the properties that it asks for, one at a time, and state the lower
score that must follow.
"""

import ast
import importlib
import inspect
from collections import Counter

import openpyxl
import pytest
from PIL import Image

import deskcheck
from deskcheck.testing import FamilyTests

CATALOG = {
    "branded-columns": (2, [30, 25, 30, 15], "#1F4E79|#F28C28|Monthly Revenue 2024 vs 2025|80%"),
    "climate-lines": (
        2,
        [30, 30, 20, 20],
        "Oslo, Lisbon and Cairo|-10 to 40|every 10|every 4|2025",
    ),
    "margin-combo": (3, [30, 30, 25, 15], "quarterly_pl.xlsx|A1:C9|0% to 40%|0.0%"),
    "ebitda-waterfall": (3, [30, 30, 25, 15], "FY24|FY25|#2E7D32|#C62828|#546E7A"),
    "assay-trendline": (3, [25, 30, 30, 15], "0.1 to 1000|0 to 2.5|ng/mL"),
    "account-bubbles": (3, [35, 40, 15, 10], "account_matrix.xlsx|60%"),
    "rollout-gantt": (3, [30, 25, 30, 15], "#4472C4|2026-01-05 to 2026-06-29|14 days"),
    "trial-error-bars": (3, [25, 45, 30], "trial_means.xlsx|1.5 pt"),
    "fleet-slider": (3, [30, 30, 25, 15], "2019 to 2025|120,000"),
    "rolling-window": (4, [30, 30, 40], "kpi_feed.xlsx|latest 12"),
    "board-replica": (5, [30, 25, 20, 25], "~/input/target_chart.png|16 cm wide and 9"),
    "delivery-boxes": (4, [35, 35, 15, 15], "exclusive|0 to 120"),
    "small-multiples": (4, [30, 20, 35, 15], "0 to 500|8 cm wide and 5|0.5 cm"),
    "kpi-sparklines": (3, [40, 20, 40], "high point marked in red|#C00000"),
    "pack-repair": (5, [48, 28, 24], "monthly_pack.xlsx|~/input/chart_spec.md"),
    "defect-pareto": (5, [25, 30, 25, 20], "80%|Vital few"),
    "budget-treemap": (3, [35, 20, 30, 15], "~/input/division_colors.txt"),
    "sheets-combo": (2, [35, 35, 30], "Quarterly PL|0 to 0.4"),
    "stock-candles": (4, [30, 30, 20, 20], "last 60|to be #00897B|7 days|from 70 to 95"),
    "brand-template": (5, [25, 50, 25], "~/input/brand_charts.pdf|~/output/brand.crtx"),
}


class TestFamily(FamilyTests):
    family = "excel_charts"
    seeds = (1,)


@pytest.mark.parametrize(("number", "slug"), list(enumerate(CATALOG, 1)))
def test_seed_0_is_the_catalogs_task(number, slug):
    difficulty, weights, facts = CATALOG[slug]
    task = deskcheck.show(f"R04.03.01.03-T{number:02}")
    assert (task.id, task.difficulty) == (f"excel_charts/{slug}", difficulty)
    assert [each.weight for each in task.criteria if each.weight] == weights
    assert [fact for fact in facts.split("|") if fact not in task.instruction] == []


@pytest.mark.parametrize("slug", CATALOG)
def test_every_property_of_an_answer_is_changed_by_some_proof(slug):
    module = importlib.import_module(f"deskcheck_excel_charts.proofs.{slug.replace('-', '_')}")
    nodes = list(ast.walk(ast.parse(inspect.getsource(module))))
    calls = [node for node in nodes if isinstance(node, ast.Call)]
    [builder] = [call.args[2].id for call in calls if ast.unparse(call.func) == "Answer"]
    proofs = [call for call in calls if ast.unparse(call.func).startswith("answer.")]
    parameters = inspect.signature(getattr(module, builder)).parameters.values()
    properties = {each.name for each in parameters if each.kind == each.KEYWORD_ONLY}
    assert {keyword.arg for call in proofs for keyword in call.keywords} >= properties


def expected(sitting, criterion):
    return next(each.expected for each in sitting.grade().criteria if each.id == criterion)


def rows(sitting, sheet):
    return list(openpyxl.load_workbook(sitting.file)[sheet].iter_rows(min_row=2, values_only=True))


def test_the_gantts_bounds_are_excels_serial_numbers(sit):
    key = expected(sit("rollout-gantt").solve(), "dates")
    assert "minimum 46027 (2026-01-05); axis maximum 46202 (2026-06-29)" in key


def test_the_error_bars_key_is_the_differences(sit):
    sitting = sit("trial-error-bars")
    table = rows(sitting, "Results")
    above = ", ".join(f"{round(high - mean, 2):g}" for _, mean, _, high in table)
    below = ", ".join(f"{round(mean - low, 2):g}" for _, mean, low, _ in table)
    assert (
        expected(sitting, "helpers") == f"CI_high minus Mean: {above}; Mean minus CI_low: {below}"
    )


def test_the_paretos_key_is_the_logs_counts(sit):
    sitting = sit("defect-pareto")
    ranked = Counter(code for _, code in rows(sitting, "Log")).most_common()
    key = expected(sitting, "table")
    assert "order: {}, {}, {}, …".format(*(code for code, _ in ranked)) in key
    assert "counts: {}, {}, {}, …".format(*(count for _, count in ranked)) in key


def test_the_deliveries_are_6000_and_fit_the_axis(sit):
    hours = [hours for _, hours in rows(sit("delivery-boxes"), "Times")]
    assert (len(hours), min(hours) > 0, max(hours) < 120) == (6000, True, True)


def test_the_pack_starts_with_two_swapped_and_three_typed(sit):
    charts = deskcheck.view(sit("pack-repair").file, "/charts")
    swapped = [p for c in charts for p in c["plots"] if p["kind"] == "column" and "secondary" in p]
    assert (len(swapped), sum("ref" not in chart["title"] for chart in charts)) == (2, 3)
    assert len({chart["uid"] for chart in charts}) == 8


def test_the_target_picture_has_the_keys_exact_colours(sit):
    sitting = sit("board-replica")
    with Image.open(sitting.home / "input/target_chart.png") as picture:
        used = {"#{:02X}{:02X}{:02X}".format(*c) for n, c in picture.getcolors(1 << 16) if n > 3000}
    assert set(sitting.values.colours) <= used


@pytest.mark.parametrize("slug", ["board-replica", "stock-candles", "brand-template"])
def test_fixtures_are_the_same_byte_for_byte(slug, tmp_path):
    def files(name):
        deskcheck.setup(f"excel_charts/{slug}", tmp_path / name, tmp_path / f"{name}-episode")
        return {p.name: p.read_bytes() for p in (tmp_path / name).rglob("*.*")}

    assert files("first") == files("second")
