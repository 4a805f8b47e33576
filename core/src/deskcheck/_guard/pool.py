"""Giving a job to a worker: one that is kept from job to job, or else a fork of this process.

No pool library fits. Those that can end one job start a new interpreter for the first, which
would double the time of a cold `grade`, and `multiprocessing` runs the caller's script again.
"""

from __future__ import annotations

import atexit
import os
import pickle
import signal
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


class Ending(Struct):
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

        command = [sys.executable, f"-Xutf8={sys.flags.utf8_mode}", "-c", _SERVE, *sys.path]
        self._process = Popen(command, stdin=PIPE, stdout=PIPE, start_new_session=True)

    def do(self, job: bytes, allowance: Allowance) -> Ending:
        requests, folder = cast("IO[bytes]", self._process.stdin), os.sep
        with suppress(FileNotFoundError):
            folder = str(Path.cwd())
        with suppress(OSError):  # it has died, as listening will show
            pickle.dump((job, allowance, folder, sys.path, dict(os.environ)), requests)
            requests.flush()
        ending = _listen(cast("IO[bytes]", self._process.stdout))
        return _death(ending, self._process.wait()) if ending.kind == "crashed" else ending

    def stop(self) -> None:
        with suppress(OSError), self._process:
            self._process.kill()


_idle = defaultdict[int, list[_KeptWorker]](list)
"""By the process that started them, since a fork must not share its parent's."""

fork_next = threading.Event()
"""Set by a command, to spare it a second interpreter: most commands have only one job."""


def run(job: Callable[[], object], allowance: Allowance) -> Ending:
    """Do a job in a worker. If that dies for no clear reason, try once more in another."""
    ending = _attempt(job, allowance)
    return _attempt(job, allowance) if ending.kind in {"crashed", "killed"} else ending


def _attempt(job: Callable[[], object], allowance: Allowance) -> Ending:
    if fork_next.is_set() and sys.platform == "linux" and threading.active_count() == 1:
        fork_next.clear()
        return _in_fork(job, allowance)
    try:
        pickled = pickle.dumps(job)
    except UNPICKLABLE:
        return _in_fork(job, allowance)
    ending = _in_kept_worker(pickled, allowance)
    return _in_fork(job, allowance) if ending.kind == "cannot load" else ending


def _in_kept_worker(job: bytes, allowance: Allowance) -> Ending:
    idle, is_sound = _idle[os.getpid()], False
    try:
        worker = idle.pop()
    except IndexError:
        worker = _KeptWorker()
    try:
        ending = worker.do(job, allowance)
        is_sound = ending.kind in {"returned", "raised", "cannot load", "cannot send"}
    finally:
        if is_sound and len(idle) < (os.cpu_count() or 1):
            idle.append(worker)
        else:
            worker.stop()
    return ending


def _in_fork(job: Callable[[], object], allowance: Allowance) -> Ending:
    """Do a job that exists only in this process's memory. Windows cannot fork, nor so cap it."""
    if sys.platform == "win32":
        return Ending("returned", job())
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
            ending = _listen(replies)
    finally:
        os.kill(child, signal.SIGKILL)  # one that is dying already keeps its own status
        status = os.waitstatus_to_exitcode(os.waitpid(child, 0)[1])
    return _death(ending, status) if ending.kind == "crashed" else ending


def _listen(replies: IO[bytes]) -> Ending:
    """Take a worker's replies until its last. If they stop short, it has crashed."""
    ending, temporary = Ending(), []
    with suppress(EOFError, pickle.UnpicklingError):
        while True:
            kind, value = pickle.load(replies)
            if kind == "warning":
                log.warning("%s", value)
            elif kind == "checkpoint":
                ending.checkpoint = value
            elif kind == "temporary":
                temporary.append(os.fsdecode(value))
            else:
                return Ending(kind, value, ending.checkpoint)
    _remove(temporary)
    return ending


def _remove(paths: list[str]) -> None:
    import shutil

    for path in map(Path, paths):
        with suppress(OSError):
            shutil.rmtree(path) if path.is_dir() else path.unlink()


def _death(ending: Ending, status: int) -> Ending:
    if status in caps.OUT_OF_TIME:
        return Ending("out of time", status, ending.checkpoint)
    return Ending("killed" if status in caps.KILLED else "crashed", status, ending.checkpoint)


@atexit.register
def _stop_workers() -> None:
    for worker in _idle.pop(os.getpid(), ()):
        worker.stop()
