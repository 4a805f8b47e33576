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
    """Report each breach in the logs, and vouch for the route if they are complete."""
    terms = Terms(
        rules=case.task.rules,
        window=Window(case.before.finished.timestamp(), case.after.facts.now.timestamp()),
        os=case.os,
        home=case.after.facts.home,
        cast=case.after.item(places.CAST_ITEM, msgspec.json.Decoder(Cast).decode),
    )
    vouched = {}
    for name in case.after.names(places.LOG_ITEM):
        # An honest log grows with the length of the run, and opening it checks its hash.
        with limits.untimed(), case.after.open_item(name) as stream:
            if (kind := format_of(stream)) is None:
                return
            report = examine(kind.read(stream), kind, terms)
        yield from report.findings
        if report.gaps:
            gaps = "; ".join(report.gaps)
            log.warning("the %s log cannot vouch for the route: %s", kind.name, gaps)
        vouched[name] = None if report.gaps else RouteSeen(f"{kind.name} log")
    if all(vouched.values()) and (seen := vouched.get(places.LOG_ITEM)):
        yield seen
