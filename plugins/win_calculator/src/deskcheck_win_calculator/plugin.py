"""The entry point: what this plugin offers."""

from __future__ import annotations

from deskcheck import Family, View, ViewedFile, lazy_tasks
from deskcheck_kit.views import Readers

API_VERSION = 1

_readers = Readers("deskcheck_win_calculator.readers")
_TASKS = {
    "receipt-memory": "R04.06.01.03-T02",
    "register-field": "R04.06.01.03-T04",
    "contract-dates": "R04.06.01.03-T05",
    "trip-currency": "R04.06.01.03-T06",
    "break-even": "R04.06.01.03-T15",
    "chiller-sheet": "R04.06.01.03-T19",
}


def _is_capture(file: ViewedFile) -> bool:
    start = b"".join(file.head.split())
    return start.startswith(b'{"looks":[') or (b'"role"' in start and b'"CalculatorApp"' in start)


def _windows(file: ViewedFile) -> object:
    import msgspec

    from deskcheck import UiNode
    from deskcheck.reading import parse_json, parsing
    from deskcheck_win_calculator.readers.model import Visit
    from deskcheck_win_calculator.readers.window import read_visit

    stored = parse_json(file.data)
    with parsing("a capture of Calculator"):
        if "looks" in stored:
            visits = [msgspec.convert(stored, Visit)]
        else:
            visits = [*map(Visit.at_a_glance, msgspec.convert(stored, UiNode).children)]
    return {"windows": [read_visit(visit) for visit in visits]}


def _has_rates(file: ViewedFile) -> bool:
    return b'"An"' in file.head and b'"Rt"' in file.head


family = Family(
    lazy_tasks("win_calculator", "deskcheck_win_calculator.tasks", _TASKS),
    views=[
        View(name="win-calculator", accepts=_is_capture, read=_windows),
        _readers.view("win-calculator-rates", "rates:read_rates", _has_rates),
    ],
)
