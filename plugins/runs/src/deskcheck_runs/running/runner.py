"""Sharing runs out among machines, with retries and resumption."""

from __future__ import annotations

import itertools
import os
import queue
import shutil
import sqlite3
import sys
import threading
from collections.abc import Callable, Generator, Iterator, Mapping, Sequence
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing, contextmanager, suppress
from os import PathLike
from pathlib import Path

import deskcheck
from deskcheck import GraderError, MachineSpec, UsageError, Verdict
from deskcheck_runs.running.agent import Launcher, Stopped
from deskcheck_runs.running.attempt import INTERRUPTED, Attempt, recover
from deskcheck_runs.running.plan import Agent, Job, Settings, plan

_RETRIES = 2
_WAKE_SECONDS = 0.2
_LOCK = ".running"
_LOCK_SECONDS = 1  # without a wait, two runs that start together can each turn the other away


def run(
    tasks: Sequence[str],
    agents: Sequence[Agent],
    out: str | PathLike[str],
    settings: Settings | None = None,
    *,
    progress: Callable[[int, int], None] = lambda done, total: None,
) -> Generator[Verdict]:
    """Run agents on tasks, and yield the verdict of every attempt, earlier calls' first.

    Args:
        tasks: Ids, families or task files.
        agents: What to run.
        out: Where episodes and verdicts are kept. Runs that it already holds are not repeated.
        settings: How to run them.
        progress: Is told how many runs have ended, and how many there are.
    """
    settings, folder = settings or Settings(), Path(out)
    _check(settings)
    with _locked(folder):
        recover(folder)
        jobs = plan(tasks, agents, folder, settings)
        _check_screen(jobs, settings)
        secrets = deskcheck.secrets(list({job.task: None for job in jobs}))
        launchers = {each: Launcher(each.command, folder, secrets, settings) for each in agents}
        waiting = []
        for job in jobs:
            earlier = _earlier(job)
            yield from earlier
            if not _is_over(earlier):
                waiting.append(job)
        done = len(jobs) - len(waiting)
        progress(done, len(jobs))
        for verdict, is_last in _work_through(waiting, launchers, settings):
            done += is_last
            progress(done, len(jobs))
            yield verdict


def _check(settings: Settings) -> None:
    addresses = [machine.address for machine in settings.machines]
    if len(set(addresses)) < len(addresses):
        raise UsageError("a machine takes one episode at a time: give each --machine once")
    if settings.strace and not (sys.platform == "linux" and shutil.which("strace")):
        raise UsageError("--strace needs Linux with strace installed: install it, or leave it out")
    if settings.strace and any("://" in address for address in addresses):
        raise UsageError("--strace sees only this computer: log on the remote machine instead")
    if settings.max_steps is not None and not settings.has("desktop"):
        raise UsageError("only a desktop counts steps: add --machine desktop")
    list(deskcheck.grade_all([], track=settings.track, policy=settings.policy))


def _check_screen(jobs: Sequence[Job], settings: Settings) -> None:
    """Refuse this computer's own screen: through its apps, an agent could open any file."""
    has_screen = os.getenv("DISPLAY") or os.getenv("WAYLAND_DISPLAY")
    here = (job for job in jobs if any(machine.kind == "local" for machine in job.machines))
    by_hand = any({"desktop", "browser"} & {*job.info.labels.interfaces} for job in here)
    if has_screen and by_hand and settings.track == "gui" and not settings.unconfined:
        raise UsageError(
            "an agent that works this computer's own screen cannot be kept from the answers: "
            "use --machine desktop, or pass --unconfined"
        )


@contextmanager
def _locked(folder: Path) -> Iterator[None]:
    """Keep a second run out. SQLite's lock works on every system, and dies with its process."""
    try:
        folder.mkdir(0o700, parents=True, exist_ok=True)
        held = {entry.name for entry in folder.iterdir()}
        if held and held.isdisjoint({_LOCK, "seeds.key"}):
            raise UsageError(f"{folder} holds other files: give a new folder as --out")
        lock = sqlite3.connect(folder / _LOCK, timeout=_LOCK_SECONDS, check_same_thread=False)
    except (OSError, sqlite3.Error) as error:
        raise UsageError(f"cannot use {folder} ({error}): give another folder as --out") from error
    with closing(lock):
        try:
            lock.execute("BEGIN EXCLUSIVE")
        except sqlite3.DatabaseError as error:
            if error.sqlite_errorname.startswith("SQLITE_BUSY"):
                raise UsageError(f"another run is using {folder}: wait for it") from None
            raise _unwritable(folder, error) from error
        try:
            yield
        except OSError as error:
            raise _unwritable(folder, error) from error


def _unwritable(folder: Path, error: Exception) -> GraderError:
    return GraderError(
        f"could not write in {folder}, on a machine or in the temporary folder ({error}): "
        "mend that, and run again to resume",
        retry=True,
    )


def _earlier(job: Job) -> list[Verdict]:
    attempts = (Attempt(job, number) for number in itertools.count(1))
    return [each.stored() for each in itertools.takewhile(lambda each: each.began, attempts)]


def _is_over(verdicts: Sequence[Verdict]) -> bool:
    """Whether a run needs no further attempt. The agent gets one turn, if none is cut off."""
    counted = [verdict for verdict in verdicts if verdict.error != INTERRUPTED]
    if not counted:
        return False
    last = counted[-1]
    may_retry = last.error is not None and last.error.retry and "ending" not in last.labels
    return not may_retry or len(counted) > _RETRIES


def _work_through(
    waiting: list[Job], launchers: Mapping[Agent, Launcher], settings: Settings
) -> Iterator[tuple[Verdict, bool]]:
    """Yield each attempt's verdict, and whether it ends its run."""
    results: queue.SimpleQueue[tuple[Verdict, bool] | None] = queue.SimpleQueue()
    stop, taking = threading.Event(), threading.Lock()

    def take(machine: MachineSpec | None) -> Job | None:
        with taking:
            fitting = (n for n, job in enumerate(waiting) if machine in (None, *job.machines))
            return None if (first := next(fitting, None)) is None else waiting.pop(first)

    def serve(machine: MachineSpec | None) -> None:
        try:
            with suppress(Stopped):
                while not stop.is_set() and (job := take(machine)):
                    for result in _attempts(job, machine, launchers[job.agent], stop):
                        results.put(result)
        except (UsageError, OSError):
            stop.set()  # it would be the same everywhere; a machine's own fault stops only itself
            raise
        finally:
            results.put(None)

    machines: list[MachineSpec | None] = [] if settings.machines else [None] * settings.jobs
    for machine in settings.machines:
        machines += [machine] * (settings.jobs if machine.kind == "desktop" else 1)
    with ThreadPoolExecutor(len(machines)) as pool:
        try:
            servers = [pool.submit(serve, machine) for machine in machines]
            for _ in servers:
                yield from iter(lambda: _awaited(results), None)
        finally:
            stop.set()
    for server in servers:
        server.result()


def _awaited(
    results: queue.SimpleQueue[tuple[Verdict, bool] | None],
) -> tuple[Verdict, bool] | None:
    """Wait in short spells, since on Windows Ctrl-C does not break into one."""
    while True:
        with suppress(queue.Empty):
            return results.get(timeout=_WAKE_SECONDS)


def _attempts(
    job: Job, machine: MachineSpec | None, launcher: Launcher, stop: threading.Event
) -> Iterator[tuple[Verdict, bool]]:
    verdicts = _earlier(job)
    while not _is_over(verdicts) and not stop.is_set():
        attempt = Attempt(job, len(verdicts) + 1)
        try:
            verdicts.append(attempt.perform(machine, launcher, stop))
            yield verdicts[-1], _is_over(verdicts)
        except (UsageError, GraderError):
            attempt.abandon()
            raise
        finally:
            attempt.release()
