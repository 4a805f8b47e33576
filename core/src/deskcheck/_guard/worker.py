"""Inside a worker: doing jobs under the caps, and telling the caller how each went."""

from __future__ import annotations

import gc
import logging
import os
import pickle
import signal
import sys
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from typing import IO, Literal

from msgspec import Struct

from deskcheck._errors import DeskcheckError, GraderError, describe_crash, log
from deskcheck._guard.caps import Caps

Kind = Literal["returned", "raised", "out of memory", "cannot load", "cannot send"]
"""The ways in which a worker says that a job is over."""

News = Literal["warning", "checkpoint", "temporary"]
"""What it says meanwhile."""

ALLOCATIONS_BETWEEN_COLLECTIONS = 100_000
UNPICKLABLE = (pickle.PicklingError, AttributeError, TypeError, RecursionError)


class Allowance(Struct, frozen=True):
    """What one job may take: seconds of processor time, and bytes of memory."""

    seconds: float
    size: int


class Worker(logging.Handler):
    """Does jobs in this process. It is also the handler that passes on their warnings."""

    def __init__(self, replies: IO[bytes]) -> None:
        super().__init__(logging.WARNING)
        self._replies = replies
        self._caps = Caps()
        self._deadline: float | None = None
        _running.append(self)
        log.handlers, log.propagate = [self], False
        signal.signal(signal.SIGINT, signal.SIG_IGN)  # the caller decides what Ctrl-C ends
        sys.addaudithook(self._notice)

    def do(self, job: Callable[[], object], allowance: Allowance) -> None:
        """Do a job, and send what it returned or raised."""
        self._caps.allow_memory(allowance.size)
        try:
            with self.clock(allowance.seconds):
                result = job()
            sys.stdout.flush()
            try:
                self.send("returned", result)
            except UNPICKLABLE:
                self.send("cannot send")
        except BaseException as error:  # noqa: BLE001 - a panic in Rust is no `Exception`
            if isinstance(error, MemoryError) or isinstance(error.__cause__, MemoryError):
                error.__traceback__ = error.__cause__ = error.__context__ = None  # frees it
                self.send("out of memory")
            elif isinstance(error, DeskcheckError):
                self.send("raised", error)
            else:
                self.send("raised", GraderError(f"reading failed ({describe_crash(error)})"))

    @contextmanager
    def clock(self, seconds: float) -> Iterator[None]:
        """Give a block so much time, or with 0 any, and then go on with what was left before."""
        left = 0 if self._deadline is None else max(self._deadline - time.process_time(), 0.01)
        self._allow(seconds)
        try:
            yield
        finally:
            self._allow(left)

    def send(self, kind: Kind | News, value: object = None) -> None:
        """Tell the caller something."""
        self._replies.write(pickle.dumps((kind, value)))
        self._replies.flush()

    def emit(self, record: logging.LogRecord) -> None:
        self.send("warning", record.getMessage())

    def _notice(self, event: str, arguments: tuple[object, ...]) -> None:
        """Name each temporary file, which may copy evidence, for removal if this process dies."""
        if event in {"tempfile.mkdtemp", "tempfile.mkstemp"}:
            self.send("temporary", arguments[0])

    def _allow(self, seconds: float) -> None:
        self._deadline = time.process_time() + seconds if seconds else None
        self._caps.allow_time(seconds)


_running: list[Worker] = []


def this_worker() -> Worker | None:
    """Return the worker that this process is, if it is one."""
    return _running[0] if _running else None


def checkpoint(result: object) -> None:
    """Leave the caller a result to fall back on, should the rest of this job be cut short."""
    if worker := this_worker():
        worker.send("checkpoint", result)


def serve() -> None:
    """Do the jobs that come on standard input, each with its caller's folder and variables."""
    requests, worker = os.fdopen(os.dup(0), "rb"), Worker(os.fdopen(os.dup(1), "wb"))
    os.dup2(os.open(os.devnull, os.O_RDONLY), 0)
    os.dup2(2, 1)  # so that what a plugin prints is not taken for a reply
    sys.stdout = sys.stderr  # which takes any character, whatever its encoding
    gc.set_threshold(ALLOCATIONS_BETWEEN_COLLECTIONS)
    variables = None
    with suppress(EOFError, BrokenPipeError):
        while True:
            job, allowance, folder, sys.path[:], wanted = pickle.load(requests)
            os.chdir(folder)
            if wanted != variables:
                os.environ.clear()
                # NumPy would reserve memory for every core, which a large computer has too many of.
                os.environ.update(variables := wanted, OPENBLAS_NUM_THREADS="1")
            try:
                loaded = pickle.loads(job)
            except Exception:  # noqa: BLE001 - whatever importing it raised
                worker.send("cannot load")
            else:
                worker.do(loaded, allowance)
            os.chdir(os.sep)  # or the caller's folder could not be removed or unmounted
