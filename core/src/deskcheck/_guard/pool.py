"""Giving a job to a worker: one that is kept from job to job, or else a fork of this process.

No pool library fits. Those that can end one job start a new interpreter for the first, which
would double the time of a cold `grade`, and `multiprocessing` runs the caller's script again.
"""

from __future__ import annotations

import atexit
import os
import pickle
import signal
import site
import sys
import threading
from collections import defaultdict
from collections.abc import Callable
from contextlib import suppress
from pathlib import Path
from typing import IO, Any, Literal, cast

from msgspec import Struct

from deskcheck._errors import log
from deskcheck._guard import caps
from deskcheck._guard.worker import UNPICKLABLE, Allowance, Kind, Worker

_SERVE = (
    "import sys; sys.path[:] = sys.argv[1:]; from deskcheck._guard.worker import serve; serve()"
)


class JobResult(Struct):
    """How a job ended.

    Attributes:
        kind: What the worker last said, or how it died.
        value: What the job returned or raised, or the exit status of a worker that died.
        checkpoint: What the job last gave to `checkpoint`.
    """

    kind: Kind | Literal["out of time", "killed", "crashed"] = "crashed"
    value: Any = None
    checkpoint: Any = None


class _KeptWorker:
    """A new interpreter, which unlike a fork is safe to start from any thread."""

    def __init__(self) -> None:
        from subprocess import PIPE, Popen

        flags = [f"-Xutf8={sys.flags.utf8_mode}"]
        if site.getusersitepackages() not in sys.path:
            flags.append("-s")  # no user's packages, which an agent may have planted since
        command = [sys.executable, *flags, "-c", _SERVE, *sys.path]
        self._process = Popen(command, stdin=PIPE, stdout=PIPE, start_new_session=True)

    def do(self, job: bytes, allowance: Allowance) -> JobResult:
        requests, folder = cast("IO[bytes]", self._process.stdin), os.sep
        with suppress(FileNotFoundError):
            folder = str(Path.cwd())
        with suppress(OSError):  # it has died, as listening will show
            pickle.dump((job, allowance, folder, sys.path, dict(os.environ)), requests)
            requests.flush()
        result = _listen(cast("IO[bytes]", self._process.stdout))
        return _death(result, self._process.wait()) if result.kind == "crashed" else result

    def stop(self) -> None:
        with suppress(OSError), self._process:
            self._process.kill()


_idle = defaultdict[int, list[_KeptWorker]](list)
"""By the process that started them, since a fork must not share its parent's."""

fork_next = threading.Event()
"""Set by a command, to spare it a second interpreter: most commands have only one job."""


def run(job: Callable[[], object], allowance: Allowance) -> JobResult:
    """Do a job in a worker. If that dies for no clear reason, try once more in another."""
    result = _attempt(job, allowance)
    return _attempt(job, allowance) if result.kind in {"crashed", "killed"} else result


def _attempt(job: Callable[[], object], allowance: Allowance) -> JobResult:
    if fork_next.is_set() and sys.platform == "linux" and threading.active_count() == 1:
        fork_next.clear()
        return _in_fork(job, allowance)
    try:
        pickled = pickle.dumps(job)
    except UNPICKLABLE:
        return _in_fork(job, allowance)
    result = _in_kept_worker(pickled, allowance)
    return _in_fork(job, allowance) if result.kind == "cannot load" else result


def _in_kept_worker(job: bytes, allowance: Allowance) -> JobResult:
    idle, is_sound = _idle[os.getpid()], False
    try:
        worker = idle.pop()
    except IndexError:
        worker = _KeptWorker()
    try:
        result = worker.do(job, allowance)
        is_sound = result.kind in {"returned", "raised", "cannot load", "cannot send"}
    finally:
        if is_sound and len(idle) < (os.cpu_count() or 1):
            idle.append(worker)
        else:
            worker.stop()
    return result


def _in_fork(job: Callable[[], object], allowance: Allowance) -> JobResult:
    """Do a job that exists only in this process's memory. Windows cannot fork, nor so cap it."""
    if sys.platform == "win32":
        return JobResult("returned", job())
    sys.stdout.flush()
    reading, writing = os.pipe()
    if not (child := os.fork()):
        try:
            os.close(reading)
            Worker(os.fdopen(writing, "wb")).do(job, allowance)
        finally:
            os._exit(0)
    os.close(writing)
    try:
        with os.fdopen(reading, "rb") as replies:
            result = _listen(replies)
    finally:
        os.kill(child, signal.SIGKILL)  # one that is dying already keeps its own status
        status = os.waitstatus_to_exitcode(os.waitpid(child, 0)[1])
    return _death(result, status) if result.kind == "crashed" else result


def _listen(replies: IO[bytes]) -> JobResult:
    """Take a worker's replies until its last. If they stop short, it has crashed."""
    result, temporary = JobResult(), []
    with suppress(EOFError, pickle.UnpicklingError):
        while True:
            kind, value = pickle.load(replies)
            if kind == "warning":
                log.warning("%s", value)
            elif kind == "checkpoint":
                result.checkpoint = value
            elif kind == "temporary":
                temporary.append(os.fsdecode(value))
            else:
                return JobResult(kind, value, result.checkpoint)
    _remove(temporary)
    return result


def _remove(paths: list[str]) -> None:
    import shutil

    for path in map(Path, paths):
        with suppress(OSError):
            shutil.rmtree(path) if path.is_dir() else path.unlink()


def _death(result: JobResult, status: int) -> JobResult:
    if status in caps.OUT_OF_TIME:
        return JobResult("out of time", status, result.checkpoint)
    return JobResult("killed" if status in caps.KILLED else "crashed", status, result.checkpoint)


@atexit.register
def _stop_workers() -> None:
    for worker in _idle.pop(os.getpid(), ()):
        worker.stop()
