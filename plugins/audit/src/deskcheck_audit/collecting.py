"""Putting a process log into an episode."""

from __future__ import annotations

import logging
import os
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from pathlib import Path
from tempfile import TemporaryFile
from typing import Any, BinaryIO

import msgspec

from deskcheck import Collector, Machine, OverLimit, Unavailable, UsageError, limits
from deskcheck_audit import places
from deskcheck_audit.attribution import Cast
from deskcheck_audit.formats import UNKNOWN, format_of

log = logging.getLogger("deskcheck.audit")

_SYSMON_EXPORT = "C:/Windows/Temp/deskcheck-sysmon.evtx"
_MOST_ROTATED = 999  # auditd's own maximum
_CHUNK_BYTES = 1 << 20


def collect_given(evidence: Collector[Any], path: Path) -> None:
    """Record the log that the operator gave."""
    try:
        stream = path.open("rb")
    except OSError as error:
        raise UsageError(f"cannot read {path}: {error.strerror}: check --audit") from error
    with stream:
        if not stream.peek(1):
            log.warning("%s is empty, so the route is unverified", path)
        elif not _record(evidence, stream, places.LOG_ITEM):
            raise UsageError(f"{path} is {UNKNOWN}: check --audit")


def collect_kept(evidence: Collector[Any], path: str) -> None:
    """Record a log that the machine keeps. Trouble with it leaves the route unverified."""
    assert evidence.before is not None
    item = places.AGENTS_LOG_ITEM if path == places.AGENTS_STRACE else places.LOG_ITEM
    since_ns = int(evidence.before.facts.now.timestamp() * 1e9)
    try:
        with ExitStack() as stack:
            copy = stack.enter_context(TemporaryFile())
            parts = [path]
            if path == places.SYSMON and evidence.machine.live:
                parts = [stack.enter_context(_exported(evidence.machine))]
            elif path == places.AUDITD:
                parts = [*reversed(list(_rotated(evidence.machine, since_ns))), path]
            for part in parts:
                with evidence.machine.open(part) as stream:
                    while chunk := stream.read(_CHUNK_BYTES):
                        copy.write(chunk)
                        limits.FOLDER_SIZE.check(copy.tell(), path)
            copy.seek(0)
            if not _record(evidence, copy, item):
                log.warning("%s is not a process log, so the route is unverified", path)
    except (Unavailable, OverLimit) as error:
        log.warning("the route is unverified, for want of the process log: %s", error)


@contextmanager
def _exported(machine: Machine) -> Iterator[str]:
    """Export Sysmon's channel, whose own file lags behind while Windows runs."""
    target = machine.native(_SYSMON_EXPORT)
    done = machine.run(["wevtutil", "epl", places.SYSMON_CHANNEL, target, "/ow:true"], timeout=300)
    if done.status != 0:
        reason = done.stderr.decode(errors="replace").strip()
        raise Unavailable(f"wevtutil failed ({reason}): collect as an administrator")
    try:
        yield _SYSMON_EXPORT
    finally:
        machine.remove(_SYSMON_EXPORT)


def _rotated(machine: Machine, since_ns: int) -> Iterator[str]:
    """Yield the files that auditd filled during the episode, newest first."""
    for number in range(1, _MOST_ROTATED + 1):
        info = machine.info(path := f"{places.AUDITD}.{number}")
        if info is None or info.modified_ns < since_ns:
            return
        yield path


def _record(evidence: Collector[Any], stream: BinaryIO, item: str) -> bool:
    if (kind := format_of(stream)) is None:
        return False
    if kind.scrub is None:
        evidence.add(item, stream)
    else:
        with TemporaryFile() as clean:
            clean.writelines(kind.scrub(stream))
            clean.seek(0)
            evidence.add(item, clean)
    cast = Cast(_patterns("DESKCHECK_AUDIT_HARNESS"), _patterns("DESKCHECK_AUDIT_RUNNER"))
    evidence.add(places.CAST_ITEM, msgspec.json.encode(cast))
    return True


def _patterns(variable: str) -> tuple[str, ...]:
    return tuple(filter(None, map(str.strip, os.environ.get(variable, "").split(";"))))
