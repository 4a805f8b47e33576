"""The entry point: what this plugin offers."""

from __future__ import annotations

from deskcheck import Family, View, ViewedFile, hookimpl, lazy_tasks
from deskcheck.reading import parse_json
from deskcheck_excel_charts import readers

API_VERSION = 1

_SLUGS = (
    *("branded-columns", "climate-lines", "margin-combo", "ebitda-waterfall", "assay-trendline"),
    *("account-bubbles", "rollout-gantt", "trial-error-bars", "fleet-slider", "rolling-window"),
    *("board-replica", "delivery-boxes", "small-multiples", "kpi-sparklines", "pack-repair"),
    *("defect-pareto", "budget-treemap", "sheets-combo", "stock-candles", "brand-template"),
)
_TWINS_IN_CALC = (
    *("branded-columns", "margin-combo", "assay-trendline", "rollout-gantt"),
    *("trial-error-bars", "board-replica", "small-multiples", "kpi-sparklines", "pack-repair"),
    *("defect-pareto", "climate-lines"),
)


def _holds(file: ViewedFile, prefix: str) -> bool:
    return file.archive is not None and any(name.startswith(prefix) for name in file.archive)


def _is_sheets_reply(file: ViewedFile) -> bool:
    signs = (b'"spreadsheetId"', b'"basicChart"', b'"effectiveValue"')
    is_json = file.head.lstrip(b"\xef\xbb\xbf \t\r\n").startswith(b"{")
    return is_json and any(sign in file.head for sign in signs)


def _numbers(file: ViewedFile) -> object:
    from deskcheck_excel_charts import bundles

    data = bundles.packed(file.path) if file.path.is_dir() else file.data
    return readers.read_numbers(data).contents()


def _picture(suffix: str, file: ViewedFile) -> bytes:
    from deskcheck_excel_charts.picture import draw_charts

    return draw_charts(file.data, suffix)


family = Family(
    lazy_tasks(
        "excel_charts",
        "deskcheck_excel_charts.tasks",
        {slug: f"R04.03.01.03-T{number:02}" for number, slug in enumerate(_SLUGS, 1)}
        | {f"{slug}-calc": None for slug in _TWINS_IN_CALC},
    ),
    views=[
        View(
            name="xlsx",
            accepts=lambda file: _holds(file, "xl/workbook.xml"),
            suffixes=(".xlsx", ".xlsm", ".xltx"),
            read=lambda file: readers.read_xlsx(file.data).contents(),
            picture=lambda file: _picture(".xlsx", file),
        ),
        View(
            name="office-charts",
            accepts=lambda file: _holds(file, "chart/chart.xml") or _holds(file, "ppt/charts/"),
            suffixes=(".crtx",),
            read=lambda file: {"charts": readers.read_chart_parts(file.data)},
        ),
        View(
            name="numbers",
            accepts=lambda file: _holds(file, "Index/CalculationEngine"),
            suffixes=(".numbers",),
            read=_numbers,
        ),
        View(
            name="ods",
            accepts=lambda file: b"vnd.oasis.opendocument.spreadsheet" in file.head,
            suffixes=(".ods",),
            read=lambda file: readers.read_ods(file.data).contents(),
            picture=lambda file: _picture(".ods", file),
        ),
        View(
            name="google-sheet",
            accepts=_is_sheets_reply,
            read=lambda file: readers.read_sheets_reply(file.data).contents(),
            raw=lambda file: parse_json(file.data),
        ),
    ],
)


@hookimpl
def credentials() -> list[str]:
    """Name the key with which the grader signs in to Google."""
    return ["GOOGLE_APPLICATION_CREDENTIALS"]
