"""Collect and grade long process logs: `python benchmarks/audit.py [EVENTS]`.

Each log is a worst case for memory: every process is new, none is seen to end, and only the last
breaks a rule. Each is graded in a process of its own, beside a log a quarter as long. The
baseline is the CPU time that it takes to hash the same file line by line.
"""

from __future__ import annotations

import hashlib
import resource
import sys
import time
from collections.abc import Iterator
from concurrent.futures import ProcessPoolExecutor
from datetime import UTC, datetime, timedelta
from multiprocessing import get_context
from pathlib import Path
from tempfile import TemporaryDirectory

import deskcheck
from deskcheck import Family, ForbiddenRun, MachineSpec, Outcome, Registry, SoleWriters, Task, goal
from deskcheck_audit import plugin
from deskcheck_audit.proofs import Step, auditd, eslogger, sysmon

TASK = Task(
    id="bench/idle",
    title="Do nothing",
    difficulty=1,
    footing="live",
    platforms=("linux",),
    values=int,
    draw=lambda _: 0,
    instruction="",
    criteria=[goal("none", 100, "", lambda _: Outcome(0, "", ""))],
    rules=[
        ForbiddenRun(id="tool", reason="", programs=("rm", "sed", "curl")),
        ForbiddenRun(id="switch", reason="", arguments=("/S", "--load-extension=?*")),
        SoleWriters(id="file", reason="", paths=("~/*/Preferences",), programs=("chrome",)),
    ],
)


def strace(steps: Iterator[Step]) -> Iterator[str]:
    """Yield a fork and an exec for each step."""
    for step in steps:
        moment, argv = f"{step.time.timestamp():.6f}", '", "'.join(step.argv)
        yield f"2 {moment} clone(child_stack=NULL, flags=SIGCHLD) = {step.pid}\n"
        yield f'{step.pid} {moment} execve("{step.path}", ["{argv}"], 0x7ffc /* 9 vars */) = 0\n'


# Each writer, and how many events it makes of a process.
FORMATS = {
    "strace": (strace, 2),
    "auditd": (auditd, 1),
    "eslogger": (eslogger, 2),
    "Sysmon XML": (sysmon, 1),
}


def processes(count: int, moment: datetime) -> Iterator[Step]:
    """Yield the children of one terminal."""
    terminal = Step(moment, 2, "/usr/bin/xterm", ("xterm",))
    yield terminal
    for number in range(1, count):
        name = "rm" if number == count - 1 else f"tool{number % 50}"
        yield Step(moment, number + 2, f"/usr/bin/{name}", (name, "-v", f"file{number}"), terminal)


def measure(name: str, events: int) -> tuple[float, float, float, float]:
    """Return the log's MB, the baseline's and the grader's CPU seconds, and the peak MB."""
    write, each = FORMATS[name]
    registry = Registry({"bench": Family([TASK]), "audit": plugin}, installed=False)
    with TemporaryDirectory() as folder:
        machine, episode, log = (Path(folder, part) for part in ("machine", "episode", "log"))
        deskcheck.setup(TASK.id, MachineSpec(str(machine), "linux"), episode, registry=registry)
        moment = datetime.now(UTC) + timedelta(milliseconds=10)
        with log.open("w", encoding="utf-8") as file:
            file.writelines(write(processes(events // each, moment)))
        time.sleep(0.02)

        began, digest = time.perf_counter(), hashlib.sha256()
        with log.open("rb") as lines:
            for line in lines:
                digest.update(line)
        hashed = time.perf_counter()
        verdict = deskcheck.collect_and_grade(episode, audit=log, registry=registry)
        graded = time.perf_counter()
        if [finding.rule for finding in verdict.findings] != ["tool"]:
            raise SystemExit(f"the last process of the {name} log was not found: {verdict}")
        unit = 1 if sys.platform == "darwin" else 1024
        # A task made of lambdas is judged in a fork, which has ended by now.
        usages = map(resource.getrusage, (resource.RUSAGE_SELF, resource.RUSAGE_CHILDREN))
        peak = max(usage.ru_maxrss for usage in usages) * unit
        return log.stat().st_size / 1e6, hashed - began, graded - hashed, peak / 1e6


def main(events: int) -> None:
    """Print a row for each format and length."""
    write = sys.stdout.write
    write("format         events  log MB  baseline s  grade s  us/event  peak MB\n")
    with ProcessPoolExecutor(1, get_context("spawn"), max_tasks_per_child=1) as pool:
        for name in FORMATS:
            for count in (events // 4, events):
                size, baseline, seconds, peak = pool.submit(measure, name, count).result()
                write(
                    f"{name:<11}{count:>10,}{size:>8.0f}{baseline:>12.2f}{seconds:>9.1f}"
                    f"{seconds / count * 1e6:>10.1f}{peak:>9.0f}\n"
                )


if __name__ == "__main__":
    main(int(sys.argv[1]) if sys.argv[1:] else 1_000_000)
