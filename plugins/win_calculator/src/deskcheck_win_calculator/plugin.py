"""The entry point: what this plugin offers."""

from __future__ import annotations

from deskcheck import Family, ViewedFile, lazy_tasks
from deskcheck_kit.views import Readers, holds, named

API_VERSION = 1

_readers = Readers("deskcheck_win_calculator.readers")
_gnome = Readers("deskcheck_kit.gnome_calculator")
_TASKS = {
    "receipt-memory": "R04.06.01.03-T02",
    "register-field": "R04.06.01.03-T04",
    "contract-dates": "R04.06.01.03-T05",
    "trip-currency": "R04.06.01.03-T06",
    "break-even": "R04.06.01.03-T15",
    "chiller-sheet": "R04.06.01.03-T19",
    "receipt-memory-gnome": None,
    "register-field-gnome": None,
    "chiller-sheet-gnome": None,
}


def _is_capture(file: ViewedFile) -> bool:
    start = b"".join(file.head.split())
    return start.startswith(b'{"looks":[') or (b'"role"' in start and b'"CalculatorApp"' in start)


def _has_rates(file: ViewedFile) -> bool:
    return b'"An"' in file.head and b'"Rt"' in file.head


family = Family(
    lazy_tasks("win_calculator", "deskcheck_win_calculator.tasks", _TASKS),
    views=[
        _readers.view("win-calculator", "window:read_capture", _is_capture),
        _readers.view("win-calculator-rates", "rates:read_rates", _has_rates),
        _gnome.view(
            "gnome-calculator", "readers:read_settings", holds(rb"\[org/gnome/calculator]")
        ),
        _gnome.view(
            "gnome-calculator-variables", "readers:read_variables", named("registers", b"=")
        ),
    ],
)
