"""The entry point: what this plugin offers."""

from __future__ import annotations

from collections.abc import Iterable, Sequence
from datetime import datetime
from functools import partial
from typing import TYPE_CHECKING, Any

from deskcheck import Case, Collector, Finding, RouteSeen, System, View, ViewedFile, hookimpl
from deskcheck_audit import places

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
    elif kept := places.kept_log(evidence.machine):
        from deskcheck_audit.collecting import collect_kept

        collect_kept(evidence, kept)
        if kept == places.STRACE and evidence.machine.info(places.AGENTS_STRACE):
            collect_kept(evidence, places.AGENTS_STRACE)


@hookimpl
def anti_cheat(case: Case[Any]) -> Iterable[Finding | RouteSeen]:
    """Apply the task's `ForbiddenRun` and `SoleWriters` rules to the log, if there is one."""
    if not case.after.names(places.LOG_ITEM):
        return ()
    from deskcheck_audit.examination import judge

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
    return [View(name="process-log", accepts=_is_log, read=_view, raw=partial(_view, raw=True))]


def _is_log(file: ViewedFile) -> bool:
    from deskcheck_audit.formats import format_of

    if not file.head:
        return False
    with file.path.open("rb") as stream:
        return format_of(stream) is not None


def _view(file: ViewedFile, *, raw: bool = False) -> object:
    from deskcheck_audit.summary import view

    return view(file, raw=raw)
