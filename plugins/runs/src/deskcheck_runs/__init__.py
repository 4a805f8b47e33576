"""Runs agents on deskcheck's tasks, and reports on their verdicts.

Every command imports this package, so its API loads on first use.
"""

from importlib import import_module
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from deskcheck_runs.reporting.summary import Report, report
    from deskcheck_runs.rollout import Rollout
    from deskcheck_runs.running.plan import Agent, Settings
    from deskcheck_runs.running.runner import run
    from deskcheck_runs.viewing.playing import play
    from deskcheck_runs.viewing.watching import watch

__all__ = ["Agent", "Report", "Rollout", "Settings", "play", "report", "run", "watch"]

_HOMES = {
    "Agent": "running.plan",
    "Report": "reporting.summary",
    "Rollout": "rollout",
    "Settings": "running.plan",
    "play": "viewing.playing",
    "report": "reporting.summary",
    "run": "running.runner",
    "watch": "viewing.watching",
}


def __getattr__(name: str) -> object:
    if name not in _HOMES:
        raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
    return getattr(import_module(f"{__name__}.{_HOMES[name]}"), name)
