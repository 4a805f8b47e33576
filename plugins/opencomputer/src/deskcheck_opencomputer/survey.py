"""The idle survey: each task is set up, left alone, and graded both ways."""

from __future__ import annotations

import shutil
from pathlib import Path

import deskcheck
from deskcheck import DeskcheckError, Registry
from deskcheck_opencomputer.checkout import Source
from deskcheck_opencomputer.offer import Idle
from deskcheck_opencomputer.tasks import FAMILY

_ALL_HOLD = "the recorded start already meets"
_DIGITS = 4


def idle_run(source: Source, folder: Path, registry: Registry) -> Idle:
    """Survey one task. An episode of it that is in the folder already is only graded again."""
    name, fingerprint = source.spec.id, source.fingerprint
    episode = folder / f"{name}.{fingerprint}"
    if not episode.exists():
        try:
            _record(f"{FAMILY}/{name}", episode, registry)
        except DeskcheckError as error:
            return Idle(name, fingerprint, reason=str(error))
    theirs, ours = (
        deskcheck.grade(episode, policy=policy, registry=registry)
        for policy in ("catalog", "gated")
    )
    if ours.error and ours.error.cause.startswith(_ALL_HOLD):
        return Idle(name, fingerprint, 1, reason="every check holds at the start")
    if fault := ours.error or theirs.error:
        untold = (each.observed for each in ours.criteria if each.earned is None)
        return Idle(name, fingerprint, reason=next(untold, fault.cause))
    reason = None
    if any(each.earned != (each.kind == "guard") for each in ours.criteria):
        reason = "a check's result changes while nothing is done"
    catalog, gated = (round(each.score or 0, _DIGITS) for each in (theirs, ours))
    return Idle(name, fingerprint, catalog, gated, reason)


def _record(task: str, episode: Path, registry: Registry) -> None:
    """Give the episode its name only once it is whole."""
    partial = episode.with_name(f"{episode.name}.partial")
    shutil.rmtree(partial, ignore_errors=True)
    deskcheck.setup(task, "desktop", partial, labels={"agent": "idle"}, registry=registry)
    try:
        deskcheck.collect(partial, message="", registry=registry)
    finally:
        deskcheck.reset(partial, registry=registry)
    partial.rename(episode)
