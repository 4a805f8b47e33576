"""Sending parcels of episodes to a Dask cluster, and taking their verdicts back in order."""

from __future__ import annotations

from collections import deque
from collections.abc import Callable, Iterator
from concurrent.futures import CancelledError
from importlib import import_module
from itertools import islice
from pathlib import Path
from typing import Any

from deskcheck import GraderError, UsageError, Verdict
from deskcheck_dask.parcel import Parcel

_CONNECT_SECONDS = 10
_WORKER_SECONDS = 60
_EPISODES_PER_PARCEL = 8
_PARCELS_AHEAD_PER_THREAD = 3


def grade_on(
    address: str, episodes: Iterator[Path], grade: Callable[[Path], Verdict]
) -> Iterator[Verdict]:
    """Keep the cluster busy, only a little ahead of the reader, so that memory stays flat."""
    try:
        dask = import_module("distributed")
    except ImportError as error:
        raise UsageError("--scheduler needs Dask: install dask[distributed]") from error
    try:
        with dask.Client(address, timeout=_CONNECT_SECONDS, set_as_default=False) as client:
            client.wait_for_workers(1, _WORKER_SECONDS)
            ahead = sum(client.nthreads().values()) * _PARCELS_AHEAD_PER_THREAD
            pending = deque[Any]()
            while some := list(islice(episodes, _EPISODES_PER_PARCEL)):
                pending.append(client.submit(Parcel.graded, Parcel(some), grade, pure=False))
                if len(pending) > ahead:
                    yield from _verdicts(pending.popleft(), client)
            for job in pending:
                yield from _verdicts(job, client)
    except (OSError, ValueError, ImportError, CancelledError, dask.KilledWorker) as error:
        raise GraderError(
            f"the Dask cluster at {address} failed ({error}): check that it runs, "
            "and has workers with deskcheck-dask installed",
            retry=True,
        ) from error


def _verdicts(job: Any, client: Any) -> list[Verdict]:
    """Wait for a job for as long as the cluster has a worker."""
    while True:
        try:
            return list(job.result(_WORKER_SECONDS))
        except TimeoutError:
            client.wait_for_workers(1, _WORKER_SECONDS)
