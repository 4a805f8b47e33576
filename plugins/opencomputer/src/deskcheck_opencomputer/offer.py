"""Which tasks are offered, by the findings of an idle survey, and why the rest are not."""

from __future__ import annotations

import logging
import os
from collections.abc import Mapping
from pathlib import Path
from typing import Any

import msgspec
from msgspec import Struct

from deskcheck import Task, UsageError
from deskcheck_opencomputer.checkout import RESTORE, Source, sources
from deskcheck_opencomputer.tasks import task_of

log = logging.getLogger("deskcheck.opencomputer")

SURVEY = "DESKCHECK_OPENCOMPUTER_SURVEY"
UNSURVEYED = "none"

_SHIPPED = Path(__file__).with_name("survey.jsonl")


class Idle(Struct, frozen=True, omit_defaults=True):
    """What an agent that did nothing got on one task.

    Attributes:
        task: Their id.
        fingerprint: Of the task and its verifier, as they were.
        theirs: Its score under the policy `catalog`, if it has one.
        ours: Likewise under `gated`.
        reason: Why the task is not offered.
    """

    task: str
    fingerprint: str
    theirs: float | None = None
    ours: float | None = None
    reason: str | None = None


def findings() -> dict[str, Idle] | None:
    """Read the user's survey, or else the plugin's own. None means that the user wants none."""
    if (named := os.environ.get(SURVEY)) == UNSURVEYED:
        return None
    file = Path(named) if named else _SHIPPED
    try:
        found = msgspec.json.Decoder(Idle).decode_lines(file.read_bytes())
    except (OSError, ValueError) as error:
        advice = f"set {SURVEY} to the file that `deskcheck opencomputer --survey` wrote"
        raise UsageError(f"{file} is not a survey ({error}): {advice}") from error
    return {each.task: each for each in found}


def reason(source: Source, survey: Mapping[str, Idle] | None) -> str | None:
    """Say why a task is not offered, or return None if it is."""
    if (obstacle := source.obstacle) or survey is None:
        return obstacle
    if (idle := survey.get(source.spec.id)) is None:
        return "it has not been surveyed"
    if idle.fingerprint != source.fingerprint:
        return "it or its verifier has changed since the survey"
    return idle.reason


def offered() -> list[Task[Any]]:
    """Return the tasks to offer. A checkout that is wrong costs other commands only a warning."""
    try:
        survey = findings()
        fit = [each for each in sources() if reason(each, survey) is None]
    except UsageError as error:
        log.warning("no OpenComputer task is offered, since %s", error)
        return []
    if (lost := sum(each.reason is None for each in (survey or {}).values()) - len(fit)) > 0:
        log.warning("%d OpenComputer tasks are missing or have changed: %s", lost, RESTORE)
    return list(map(task_of, fit))
