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
from msgspec.structs import replace

import deskcheck
from deskcheck import DeskcheckError, Fault, GraderError, MachineSpec, Prepared, UsageError, Verdict
from deskcheck_runs.running.agent import Stopped, survivors, working
from deskcheck_runs.running.plan import Job, Settings
from deskcheck_runs.running.processes import GRACE_SECONDS
from deskcheck_runs.writing import write_whole

log = logging.getLogger("deskcheck.runs")

T = TypeVar("T")

INTERRUPTED = Fault("the run was interrupted", retry=True)

_TEMPORARY = "deskcheck-run-"
_IN_USE = "in-use"
_RETRY_SECONDS = 2
_DYING_SECONDS = 1


class Attempt:
    """A numbered folder of a job.

    While `in-use` is there, its machine has not been reset. That file names a temporary folder, for
    the agent's files and any temporary machine, whose path does not give the episode's away.
    """

    def __init__(self, job: Job, number: int, settings: Settings) -> None:
        self._job = job
        self._settings = settings
        self._folder = job.folder / str(number)
        self._episode = self._folder / "episode"
        self._verdict = self._folder / "verdict.json"
        own = {"agent": job.agent.label, "run": str(job.repeat), "attempt": str(number)}
        self._labels = {**settings.labels, **own}

    @property
    def began(self) -> bool:
        """Whether this attempt was ever started."""
        return self._folder.exists()

    def stored(self) -> Verdict:
        """Return the verdict of an attempt that began, finishing it first if it was cut off."""
        if not self._verdict.exists():
            verdict = self._unscored(INTERRUPTED)
            if (self._episode / "manifest.json").exists():
                terms = self._settings
                graded = deskcheck.grade(self._episode, track=terms.track, policy=terms.policy)
                verdict = verdict if graded.error else graded
            self._store(verdict)
        try:
            return msgspec.json.decode(self._verdict.read_bytes(), type=Verdict)
        except msgspec.DecodeError as error:
            advice = f"delete {self._folder} to run it again"
            raise GraderError(f"{self._verdict} is not usable ({error}): {advice}") from error

    def perform(self, machine: MachineSpec | None, stop: threading.Event) -> Verdict:
        """Set up, let the agent work, and grade. The caller then calls `release`."""
        self._folder.mkdir(parents=True, exist_ok=True)
        temporary = Path(gettempdir(), _TEMPORARY + secrets.token_hex(8))
        write_whole(self._folder / _IN_USE, os.fsencode(temporary))
        temporary.mkdir(0o700)
        if machine is None:
            (temporary / "machine").mkdir()
            machine = MachineSpec(str(temporary / "machine"))
        if (restore := self._settings.restore) is not None:
            _restore(restore, machine)
        try:
            prepared = self._patiently(lambda: self._set_up(machine), machine, stop)
            verdict = self._work(prepared, machine, temporary, stop)
        except DeskcheckError as error:
            if (full := _full_disk(error)) is not None:
                raise full from None  # every retry, and every other run, would be spent on it
            if not isinstance(error, GraderError):
                raise
            verdict = self._unscored(Fault(str(error), error.retry))
        self._store(verdict)
        return verdict

    def release(self) -> None:
        """Reset the machine, unless that has been done."""
        if (marker := self._folder / _IN_USE).exists():
            if left := survivors(_temporary(marker), _DYING_SECONDS):
                log.warning("%s left a process that could not be ended: end %s", self._folder, left)
            _reset(marker)

    def abandon(self) -> None:
        """Forget an attempt that was refused before the agent could work."""
        self.release()
        if not any(self._episode.glob("set-aside/*")):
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
        )

    def _work(
        self, prepared: Prepared, machine: MachineSpec, scratch: Path, stop: threading.Event
    ) -> Verdict:
        settings = self._settings
        variables = {
            "DESKCHECK_TASK": prepared.task,
            "DESKCHECK_OS": prepared.os,
            "DESKCHECK_MACHINE": machine.address,
            "DESKCHECK_HOME": _home(machine),
        }
        with working(
            self._job.agent.command,
            prepared.instruction,
            variables,
            scratch,
            time_limit=settings.time_limit,
            strace=settings.strace,
            stop=stop,
        ) as work:
            self._patiently(
                lambda: deskcheck.collect(
                    self._episode,
                    message=work.message,
                    transcript=work.transcript,
                    audit=work.audit,
                ),
                machine,
                stop,
            )
        verdict = deskcheck.grade(self._episode, track=settings.track, policy=settings.policy)
        return replace(verdict, labels=verdict.labels | {"ending": work.ending})

    def _patiently(self, step: Callable[[], T], machine: MachineSpec, stop: threading.Event) -> T:
        """Repeat a step while a remote machine does not answer, as during a reboot."""
        deadline = time.monotonic() + (self._settings.patience if "://" in machine.address else 0)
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
            error=fault,
        )

    def _store(self, verdict: Verdict) -> None:
        write_whole(self._verdict, msgspec.json.encode(verdict) + b"\n")


def recover(out: Path) -> None:
    """Reset every machine that an earlier run left set up, whichever tasks and agents it had."""
    for marker in sorted(out.glob(f"*/*/*/*/{_IN_USE}")):
        if left := survivors(_temporary(marker), 2 * GRACE_SECONDS):
            raise UsageError(
                f"the agent of {marker.parent} is still running: end {left}, and run again"
            )
        _reset(marker)


def _temporary(marker: Path) -> Path:
    """Return the folder that a marker names, or one that is not there if it names none of ours."""
    named = Path(os.fsdecode(marker.read_bytes()))
    return named if named.name.startswith(_TEMPORARY) else marker.with_name(_TEMPORARY)


def _reset(marker: Path) -> None:
    episode, temporary = marker.with_name("episode"), _temporary(marker)
    if (episode / "manifest.json").exists():
        try:
            # A temporary machine needs a home, which the agent or a reboot may have removed.
            (temporary / "machine/home").mkdir(parents=True, exist_ok=True)
            deskcheck.reset(episode)
        except (GraderError, OSError) as error:
            raise GraderError(
                f"a machine is still set up ({error}): mend that, and run again to resume. "
                f"To get back only the files that setup replaced, run `deskcheck reset {episode}`",
                retry=True,
            ) from error
    shutil.rmtree(temporary, ignore_errors=True)
    marker.unlink()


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


def _home(machine: MachineSpec) -> str:
    """Return where `~` is on this computer, or nothing if the machine is another."""
    if machine.address == "local":
        return machine.home or str(Path.home())
    if not machine.is_folder:
        return ""
    inside = (machine.home or "home").replace("\\", "/").replace(":", "", 1).lstrip("/")
    return str(Path(machine.address, inside).absolute())
