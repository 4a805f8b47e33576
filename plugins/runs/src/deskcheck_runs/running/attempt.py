"""One attempt at a run, kept so that an interruption at any point can be made good."""

from __future__ import annotations

import errno
import logging
import os
import secrets
import shutil
import subprocess
import threading
import time
from collections.abc import Callable
from pathlib import Path
from tempfile import gettempdir
from typing import TypeVar

import msgspec
from msgspec.structs import asdict, replace

import deskcheck
from deskcheck import DeskcheckError, Fault, GraderError, MachineSpec, Prepared, UsageError, Verdict
from deskcheck.writing import write_whole
from deskcheck_desktop.layout import remove_tree
from deskcheck_runs.running.agent import Launcher, Stopped, Work
from deskcheck_runs.running.plan import Job
from deskcheck_runs.running.processes import GRACE_SECONDS, still_written
from deskcheck_runs.running.workplace import workplace

log = logging.getLogger("deskcheck.runs")

T = TypeVar("T")

INTERRUPTED = Fault("the run was interrupted", retry=True)

_UNCOLLECTED = Fault("the run was interrupted before the agent's work was collected", retry=False)
_CRASHED = "%s ended with %s (%s). If it lacked a file, run it anew with --share"
_TEMPORARY = "deskcheck-run-"
_IN_USE = "in-use"
_WORK = "work.json"
_COLLECTIONS = 3
_RETRY_SECONDS = 2
_DYING_SECONDS = 1


class Attempt:
    """A numbered folder of a job.

    While `in-use` is there, its machine has not been reset. That file names a temporary folder, for
    the agent's files and any temporary machine, whose path does not give the episode's away.
    From the end of the agent's turn until the verdict, `work.json` holds what it said.
    """

    def __init__(self, job: Job, number: int) -> None:
        self._job = job
        self._settings = job.settings
        self._folder = job.folder / str(number)
        self._episode = self._folder / "episode"
        self._verdict = self._folder / "verdict.json"
        own = {"agent": job.agent.label, "run": str(job.repeat), "attempt": str(number)}
        self._labels = {**job.settings.labels, **own}

    @property
    def began(self) -> bool:
        """Whether this attempt was ever started."""
        return self._folder.exists()

    def stored(self) -> Verdict:
        """Return the verdict of an attempt that began, finishing it first if it was cut off."""
        if not self._verdict.exists():
            work = _work_of(self._folder)
            verdict = self._unscored(_UNCOLLECTED if work else INTERRUPTED)
            if (self._episode / "manifest.json").exists():
                graded = self._graded()
                verdict = verdict if graded.error else graded
            self._store(verdict, work)
        try:
            return msgspec.json.decode(self._verdict.read_bytes(), type=Verdict)
        except msgspec.DecodeError as error:
            advice = f"delete {self._folder} to run it again"
            raise GraderError(f"{self._verdict} is not usable ({error}): {advice}") from error

    def perform(
        self, machine: MachineSpec | None, launcher: Launcher, stop: threading.Event
    ) -> Verdict:
        """Set up, let the agent work, and grade. The caller then calls `release`."""
        self._folder.mkdir(parents=True, exist_ok=True)
        temporary = Path(gettempdir(), _TEMPORARY + secrets.token_hex(8)).resolve()
        write_whole(self._folder / _IN_USE, os.fsencode(temporary))
        work = None
        with workplace(machine, temporary, self._settings, launcher.hidden) as place:
            if (restore := self._settings.restore) is not None:
                _restore(restore, place.spec)
            try:
                prepared = self._patiently(lambda: self._set_up(place.spec), place.spec, stop)
                with launcher.working(prepared, place, stop) as work:
                    write_whole(self._folder / _WORK, msgspec.json.encode(work))
                    verdict = self._judged(work, place.spec, stop)
            except DeskcheckError as error:
                if (full := _full_disk(error)) is not None:
                    raise full from None  # every retry, and every other run, would be spent on it
                if not isinstance(error, GraderError) and work is None:
                    raise
                verdict = self._unscored(Fault(str(error), getattr(error, "retry", False)))
        return self._store(verdict, work)

    def release(self) -> None:
        """Reset the machine, unless that has been done."""
        if (marker := self._folder / _IN_USE).exists():
            if left := _survivors(marker, _DYING_SECONDS):
                log.warning("%s left a process that could not be ended: end %s", self._folder, left)
            _reset(marker)

    def abandon(self) -> None:
        """Forget an attempt that was refused before the agent could work."""
        self.release()
        if not any(self._episode.glob("set-aside/*")) and not (self._folder / _WORK).exists():
            shutil.rmtree(self._folder)

    def _set_up(self, machine: MachineSpec) -> Prepared:
        job, settings = self._job, self._settings
        taken = {parameter.name for parameter in job.info.parameters}
        return deskcheck.setup(
            job.task,
            machine,
            self._episode,
            seed=job.seed,
            parameters={name: v for name, v in settings.parameters.items() if name in taken},
            labels=self._labels,
            force=settings.force,
            open_apps=not machine.is_folder,
            unconfined=settings.unconfined,
            hidden=not settings.unconfined,
        )

    def _judged(self, work: Work, machine: MachineSpec, stop: threading.Event) -> Verdict:
        """Collect and grade, and do so again if that could help. The agent gets no other turn."""
        for tries_left in reversed(range(_COLLECTIONS)):
            try:
                self._patiently(lambda: _collect(self._episode, work), machine, stop)
                verdict = self._graded()
                if not (tries_left and verdict.error and verdict.error.retry):
                    break
            except GraderError as error:
                if not (tries_left and error.retry) or _is_remote(machine) or _full_disk(error):
                    raise
            if stop.wait(_RETRY_SECONDS):
                raise Stopped
        if work.ending.startswith("exit") and verdict.status != "passed":
            said = work.transcript[-300:].decode(errors="replace").strip().rpartition("\n")[2]
            log.warning(_CRASHED, self._job.agent.label, work.ending, said or "it said nothing")
        return verdict

    def _graded(self) -> Verdict:
        terms = self._settings
        return deskcheck.grade(self._episode, track=terms.track, policy=terms.policy)

    def _patiently(self, step: Callable[[], T], machine: MachineSpec, stop: threading.Event) -> T:
        """Repeat a step while a remote machine does not answer, as during a reboot."""
        deadline = time.monotonic() + (self._settings.patience if _is_remote(machine) else 0)
        while True:
            try:
                return step()
            except GraderError as error:
                if not error.retry or time.monotonic() >= deadline:
                    raise
            if stop.wait(_RETRY_SECONDS):
                raise Stopped

    def _unscored(self, fault: Fault) -> Verdict:
        return Verdict(
            task=self._job.info.id,
            seed=self._job.seed,
            episode=str(self._episode),
            labels=self._labels,
            track=self._settings.track,
            policy=self._settings.policy,
            unconfined=self._settings.unconfined,
            imported=self._job.info.footing == "imported",
            error=fault,
        )

    def _store(self, verdict: Verdict, work: Work | None) -> Verdict:
        if work is not None:
            verdict = replace(verdict, labels=verdict.labels | {"ending": work.ending})
        write_whole(self._verdict, msgspec.json.encode(verdict) + b"\n")
        if verdict.evidence is not None:  # the episode has it all
            (self._folder / _WORK).unlink(missing_ok=True)
        return verdict


def recover(out: Path) -> None:
    """Reset every machine that an earlier run left set up, whichever tasks and agents it had."""
    for marker in sorted(out.glob(f"*/*/*/*/{_IN_USE}")):
        if left := _survivors(marker, 2 * GRACE_SECONDS):
            raise UsageError(
                f"the agent of {marker.parent} is still running: end {left}, and run again"
            )
        _reset(marker)


def _survivors(marker: Path, patience: float) -> str | None:
    """Say how to find the processes of an agent that should have ended, if there are any."""
    out, err = _temporary(marker) / "out", _temporary(marker) / "err"
    return f"what has {out} or {err} open" if still_written((out, err), patience) else None


def _temporary(marker: Path) -> Path:
    """Return the folder that a marker names, or one that is not there if it names none of ours."""
    named = Path(os.fsdecode(marker.read_bytes()))
    return named if named.name.startswith(_TEMPORARY) else marker.with_name(_TEMPORARY)


def _reset(marker: Path) -> None:
    episode, temporary = marker.with_name("episode"), _temporary(marker)
    if (episode / "manifest.json").exists():
        try:
            _salvage(marker.parent, temporary)
            # A temporary machine of format 1 is reset like any other, and so needs its home.
            if not (temporary / "machine").exists():
                (temporary / "machine/home").mkdir(parents=True)
            if deskcheck.reset(episode).set_aside:
                log.warning("what each reset removed is kept in its episode's folder `set-aside`")
        except (GraderError, OSError) as error:
            raise GraderError(
                f"a machine is still set up ({error}): mend that, and run again to resume. "
                f"To get back only the files that setup replaced, run `deskcheck reset {episode}`",
                retry=True,
            ) from error
    remove_tree(temporary)
    marker.unlink()


def _salvage(attempt: Path, temporary: Path) -> None:
    """Collect the work of an agent whose turn was over when the run was cut off."""
    work = None if (attempt / "verdict.json").exists() else _work_of(attempt)
    if work is not None and (temporary / "in").exists():  # which a reboot may have removed
        try:
            _collect(attempt / "episode", work, force=False)
        except DeskcheckError as error:  # it was collected already, or its desktop has ended
            if (full := _full_disk(error)) is not None:
                raise full from None


def _work_of(attempt: Path) -> Work | None:
    path = attempt / _WORK
    return msgspec.json.decode(path.read_bytes(), type=Work) if path.exists() else None


def _collect(episode: Path, work: Work, *, force: bool = True) -> None:
    deskcheck.collect(episode, force=force, **asdict(work))


def _is_remote(machine: MachineSpec) -> bool:
    return machine.kind not in {"folder", "local", "desktop"}


def _full_disk(error: BaseException | None) -> OSError | None:
    while error is not None:
        if isinstance(error, OSError) and error.errno in {errno.ENOSPC, errno.EDQUOT}:
            return error
        error = error.__cause__
    return None


def _restore(command: str, machine: MachineSpec) -> None:
    env = os.environ | {"DESKCHECK_MACHINE": machine.address}
    done = subprocess.run(
        command, shell=True, env=env, stdin=subprocess.DEVNULL, capture_output=True, check=False
    )
    if done.returncode != 0:
        said = done.stderr.decode(errors="replace").strip()[-300:]
        raise GraderError(
            f"--restore ended with status {done.returncode} on {machine.address} ({said}): "
            "mend it, and run again to resume"
        )
