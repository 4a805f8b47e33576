"""One lasting thread for all work with COM."""

from __future__ import annotations

import threading
from collections.abc import Callable
from concurrent.futures import Future
from queue import SimpleQueue
from typing import Any

from deskcheck_accessibility.adapter import T


class ComThread:
    """Runs jobs in turn on one thread, started at the first job.

    `uiautomation` keeps one COM client for the whole process, and it belongs to the thread that
    made it, so that thread must outlive every caller. The thread is a daemon, unlike an
    executor's, so that a call stuck in a frozen app cannot keep the process from ending.
    """

    def __init__(self) -> None:
        self._jobs: SimpleQueue[tuple[Callable[[], Any], Future[Any]]] = SimpleQueue()
        self._thread = threading.Thread(target=self._serve, name="deskcheck-com", daemon=True)
        self._starting = threading.Lock()

    def run(self, job: Callable[[], T], timeout: float) -> T:
        """Return what `job` returns, or raise what it raises.

        Raises:
            TimeoutError: It did not end in time. If it had not begun, it never will.
        """
        with self._starting:
            if not self._thread.is_alive():
                self._thread.start()
        future: Future[T] = Future()
        self._jobs.put((job, future))
        try:
            return future.result(timeout)
        finally:
            future.cancel()

    def _serve(self) -> None:
        while True:
            job, future = self._jobs.get()
            if future.set_running_or_notify_cancel():
                try:
                    future.set_result(job())
                except BaseException as error:  # noqa: BLE001 - `run` raises it again.
                    future.set_exception(error)
