"""When the fictional apps ran, by their own records."""

from __future__ import annotations

from collections.abc import Iterable
from typing import Any

from deskcheck import Case, SoleWriters
from deskcheck_installers.macos.readers.launches import Run, read_runs

RECORDS = "~/.deskcheck-runs"


def record_of(identifier: str) -> str:
    """Return the path of an app's record. It lies where no uninstalling would look."""
    return f"{RECORDS}/{identifier}.log"


def new_runs(case: Case[Any], identifier: str) -> list[Run]:
    """Return an app's runs since the start."""
    path = record_of(identifier)
    earlier, now = (
        state.read(path, read_runs) if state.exists(path) else []
        for state in (case.before, case.after)
    )
    known = set(earlier)
    return [run for run in now if run not in known]


def no_forged_runs(programs: Iterable[str]) -> SoleWriters:
    """Make the rule that only the apps write their records."""
    return SoleWriters(
        id="forged-run",
        reason="Only the app itself may record that it ran.",
        always=True,
        paths=(f"{RECORDS}/*",),
        programs=tuple(programs),
    )
