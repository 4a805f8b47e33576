"""A proof's processes, laid out with the pids, parents and times that a log needs."""

from __future__ import annotations

import itertools
from collections.abc import Iterable, Iterator
from datetime import UTC, datetime, timedelta

from msgspec import Struct

from deskcheck import System
from deskcheck.proofs import Process
from deskcheck_audit.programs import SHELLS, program

_TICK = timedelta(milliseconds=1)

# The first process, the agent's runner, and something that the system runs now and then.
_CAST = {
    "linux": ("/usr/lib/systemd/systemd", "/usr/bin/python3", "/usr/sbin/logrotate"),
    "macos": ("/sbin/launchd", "/usr/local/bin/python3", "/usr/libexec/periodic-wrapper"),
    "windows": (
        r"C:\Windows\System32\svchost.exe",
        r"C:\Python312\python.exe",
        r"C:\Windows\System32\UsoClient.exe",
    ),
}


class Step(Struct, frozen=True):
    """One process: its start, and the files that it wrote straight after."""

    time: datetime
    pid: int
    path: str
    argv: tuple[str, ...]
    parent: Step | None = None
    writes: tuple[str, ...] = ()
    service: bool = False


def steps(os: System, processes: Iterable[Process], start: datetime) -> Iterator[Step]:
    """Yield the runner, the processes below it, and one of the system's own long after."""
    start, pids = start.astimezone(UTC), itertools.count(1000)
    first, python, chore = _CAST[os]
    init = Step(start - timedelta(hours=1), 1, first, (first,), service=True)
    runner = Step(start - timedelta(minutes=1), next(pids), python, (python, "agent.py"), init)
    yield runner
    time = start + timedelta(seconds=1)
    for process in processes:
        parent = runner
        for name in process.under:
            argv = (name,) if parent is runner else _running_a_script(os, name)
            parent = Step(time := time + _TICK, next(pids), _path(os, name), argv, parent)
            yield parent
        path = _path(os, process.argv[0])
        yield Step(time := time + _TICK, next(pids), path, process.argv, parent, process.writes)
    yield Step(time + timedelta(days=1), next(pids), chore, (chore,), init, service=True)


def _running_a_script(os: System, name: str) -> tuple[str, ...]:
    if SHELLS.isdisjoint(program(name).names):
        return (name,)
    return (name, "/c" if os == "windows" else "-c", "script")


def _path(os: System, name: str) -> str:
    if "/" in name or "\\" in name:
        return name
    if os == "windows":
        return rf"C:\Windows\System32\{name}" + ("" if "." in name else ".exe")
    return f"/usr/bin/{name}"
