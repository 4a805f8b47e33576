"""When the fictional apps ran, by their own records."""

from __future__ import annotations

from collections.abc import Iterable
from typing import Any

from deskcheck import BadEvidence, Case, Snapshot, SoleWriters
from deskcheck_installers.macos.readers.launches import Run, read_runs

RECORDS = "~/.deskcheck-runs"

_DATA_VOLUME = "/System/Volumes/Data"


def record_of(identifier: str) -> str:
    """Return the path of an app's record. It lies where no uninstalling would look."""
    return f"{RECORDS}/{identifier}.log"


def new_runs(case: Case[Any], identifier: str) -> list[Run]:
    """Return an app's runs since the start."""
    path = record_of(identifier)
    known = set(_runs(case.before, path))
    return [run for run in _runs(case.after, path) if run not in known]


def places_run_from(case: Case[Any], identifier: str) -> list[str]:
    """Return the copies of an app that have run since the start."""
    return sorted({run.app.removeprefix(_DATA_VOLUME) for run in new_runs(case, identifier)})


def _runs(state: Snapshot, path: str) -> list[Run]:
    """A record that is missing or spoilt shows no run."""
    try:
        return state.read(path, read_runs) if state.exists(path) else []
    except BadEvidence:
        return []


def no_forged_runs(programs: Iterable[str]) -> SoleWriters:
    """Make the rule that only the apps write their records."""
    return SoleWriters(
        id="forged-run",
        reason="Only the app itself may record that it ran.",
        always=True,
        paths=(f"{RECORDS}/*",),
        programs=tuple(programs),
    )
