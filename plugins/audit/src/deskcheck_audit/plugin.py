"""The entry point: what this plugin offers."""

from __future__ import annotations

from collections.abc import Iterable, Sequence
from contextlib import suppress
from datetime import datetime
from typing import TYPE_CHECKING, Any

from deskcheck import (
    Case,
    Collector,
    Finding,
    Machine,
    RouteSeen,
    System,
    Unavailable,
    View,
    ViewedFile,
    hookimpl,
)
from deskcheck_audit import places
from deskcheck_audit.detection import HEAD_BYTES, kind_of

if TYPE_CHECKING:
    from deskcheck.needs import Need
    from deskcheck.proofs import Process

API_VERSION = 1


@hookimpl
def collect_state(evidence: Collector[Any]) -> None:
    """Record the log that was given, or else the machine's own. With neither, record nothing."""
    if evidence.phase == "before":
        return
    if (given := evidence.take_audit_log()) is not None:
        from deskcheck_audit.collecting import collect_given

        collect_given(evidence, given)
    elif kept := _kept_log(evidence.machine):
        from deskcheck_audit.collecting import collect_kept

        collect_kept(evidence, kept)
        if kept == places.STRACE and evidence.machine.info(places.AGENTS_STRACE):
            collect_kept(evidence, places.AGENTS_STRACE)


@hookimpl
def anti_cheat(case: Case[Any]) -> Iterable[Finding | RouteSeen]:
    """Apply the task's `ForbiddenRun` and `SoleWriters` rules to the log, if there is one."""
    if not case.after.names(places.LOG_ITEM):
        return ()
    from deskcheck_audit.grading import judge

    return judge(case)


@hookimpl
def advice() -> Iterable[Need]:
    """Say how to switch logging on."""
    from deskcheck_audit.advice import ADVICE

    return ADVICE


@hookimpl
def write_process_log(os: System, processes: Sequence[Process], start: datetime) -> bytes:
    """Write a proof's processes in the format of the system's own logger."""
    from deskcheck_audit.proofs import write_log

    return write_log(os, processes, start)


@hookimpl
def views() -> Iterable[View]:
    """Offer every kind of log as one view."""
    return [View(name="process-log", accepts=_is_log, read=_summary, raw=_events)]


def _kept_log(machine: Machine) -> str | None:
    for path in places.ON_MACHINE[machine.os]:
        with suppress(Unavailable):  # an ordinary account may not even look; `doctor` says so
            if machine.info(path) is not None:
                return path
    return None


def _is_log(file: ViewedFile) -> bool:
    if not file.head:
        return False
    with file.path.open("rb") as stream:
        return kind_of(stream.read(HEAD_BYTES)) is not None


def _summary(file: ViewedFile) -> object:
    from deskcheck_audit.summary import summary_of

    return summary_of(file.path)


def _events(file: ViewedFile) -> object:
    from deskcheck_audit.summary import first_events

    return first_events(file.path)
