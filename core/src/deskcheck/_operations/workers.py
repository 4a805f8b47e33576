"""The two kinds of worker that a batch is spread over."""

from __future__ import annotations

import gc
from collections.abc import Callable, Sequence
from concurrent.futures import BrokenExecutor, CancelledError, Future, ProcessPoolExecutor
from contextlib import suppress
from importlib import import_module
from multiprocessing import get_context
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Protocol

from msgspec.structs import replace

from deskcheck._episodes.episode import Episode
from deskcheck._episodes.manifest import storable
from deskcheck._errors import GraderError, UsageError
from deskcheck._grading.verdict import Verdict
from deskcheck._operations.grade import Terms, grade_by

Job = Callable[[], list[Verdict] | None]
"""Waits for some episodes' verdicts, and gives None if their worker died."""

_CONNECT_SECONDS = 10
_WORKER_SECONDS = 60


class Workers(Protocol):
    """Somewhere to send episodes."""

    count: int

    def submit(self, episodes: Sequence[Path]) -> Job:
        """Start grading some episodes."""

    def close(self) -> None:
        """Drop what has not started."""


class Pool:
    """Processes on this computer. They are started afresh after one dies."""

    def __init__(self, count: int, terms: Terms) -> None:
        self.count = count
        self._terms = terms
        self._executor = self._start()

    def submit(self, episodes: Sequence[Path]) -> Job:
        try:
            future = self._executor.submit(_grade_each, self._terms, episodes)
        except BrokenExecutor:
            self._executor.shutdown()
            self._executor = self._start()
            future = self._executor.submit(_grade_each, self._terms, episodes)
        return lambda: _unless(BrokenExecutor, future)

    def close(self) -> None:
        self._executor.shutdown(cancel_futures=True)

    def _start(self) -> ProcessPoolExecutor:
        tuning = gc.set_threshold, gc.get_threshold()  # the same as this process's
        return ProcessPoolExecutor(self.count, get_context("spawn"), *tuning)


class Cluster:
    """A Dask cluster. Each episode's bytes travel with its job."""

    def __init__(self, address: str, terms: Terms) -> None:
        try:
            self._dask = import_module("distributed")
        except ImportError as error:
            raise UsageError("--scheduler needs Dask: install dask[distributed]") from error
        self._terms = terms
        self._address = address
        try:
            self._client = self._dask.Client(
                address, timeout=_CONNECT_SECONDS, set_as_default=False
            )
        except (OSError, ValueError) as error:
            raise self._fault(f"could not be reached ({error})") from error
        self.count = sum(self._wait_for_workers().values())

    def submit(self, episodes: Sequence[Path]) -> Job:
        packed = _Parcel([(str(path), Episode(path).packed()) for path in episodes])
        future = self._client.submit(_grade_packed, self._terms, packed, pure=False)

        def wait() -> list[Verdict] | None:
            while True:
                try:
                    return _unless(self._dask.KilledWorker, future, _WORKER_SECONDS)
                except TimeoutError:
                    self._wait_for_workers()
                except (OSError, ImportError, CancelledError) as error:
                    raise self._fault(f"failed ({error}), or its workers lack deskcheck") from error

        return wait

    def close(self) -> None:
        self._client.close()

    def _wait_for_workers(self) -> dict[str, int]:
        try:
            self._client.wait_for_workers(1, _WORKER_SECONDS)
        except TimeoutError as error:
            self.close()
            raise self._fault("has no workers") from error
        return dict(self._client.nthreads())

    def _fault(self, what: str) -> GraderError:
        return GraderError(f"the Dask cluster at {self._address} {what}: check it", retry=True)


class _Parcel:
    """Episodes by name, in a class of its own so that Dask does not search it for keys."""

    def __init__(self, episodes: list[tuple[str, dict[str, bytes]]]) -> None:
        self.episodes = episodes


def _unless(
    death: type[Exception], future: Future[list[Verdict]], timeout: float | None = None
) -> list[Verdict] | None:
    with suppress(death):
        return future.result(timeout)
    return None


def _grade_each(terms: Terms, episodes: Sequence[Path]) -> list[Verdict]:
    return [grade_by(terms, episode) for episode in episodes]


def _grade_packed(terms: Terms, parcel: _Parcel) -> list[Verdict]:
    verdicts = []
    for name, files in parcel.episodes:
        with TemporaryDirectory(prefix="deskcheck-") as folder:
            Episode(folder).unpack(files)
            verdict = grade_by(terms, Path(folder))
        fault = verdict.error and replace(
            verdict.error, cause=verdict.error.cause.replace(folder, storable(name))
        )
        verdicts.append(replace(verdict, episode=storable(name), error=fault))
    return verdicts
