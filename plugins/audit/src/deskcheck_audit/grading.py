"""From an episode's log to findings."""

from __future__ import annotations

import logging
from collections.abc import Iterator
from typing import Any

import msgspec

from deskcheck import Case, Finding, RouteSeen, limits
from deskcheck_audit import places
from deskcheck_audit.attribution import Cast
from deskcheck_audit.coverage import Window
from deskcheck_audit.examination import Terms, examine
from deskcheck_audit.readers import format_of

log = logging.getLogger("deskcheck.audit")


def judge(case: Case[Any]) -> Iterator[Finding | RouteSeen]:
    """Report each breach in the log, and vouch for the route if the log is complete."""
    terms = Terms(
        rules=case.task.rules,
        window=Window(case.before.finished.timestamp(), case.after.facts.now.timestamp()),
        os=case.os,
        home=case.after.facts.home,
        cast=case.after.item(places.CAST_ITEM, msgspec.json.Decoder(Cast).decode),
    )
    # An honest log grows with the length of the run, and opening it checks its hash.
    with limits.untimed(), case.after.open_item(places.LOG_ITEM) as stream:
        if (kind := format_of(stream)) is None:
            return
        report = examine(kind.read(stream), kind, terms)
    yield from report.findings
    if report.gaps:
        log.warning("the %s log cannot vouch for the route: %s", kind.name, "; ".join(report.gaps))
    else:
        yield RouteSeen(f"{kind.name} log")
