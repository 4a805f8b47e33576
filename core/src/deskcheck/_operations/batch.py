"""Grading many episodes, on this computer or on a cluster."""

from __future__ import annotations

from collections import deque
from collections.abc import Callable, Iterable, Iterator
from contextlib import suppress
from functools import partial
from os import PathLike
from pathlib import Path

from deskcheck._episodes.episode import Episode, episodes_under
from deskcheck._errors import GraderError, UsageError
from deskcheck._grading.case import Track
from deskcheck._grading.verdict import Verdict
from deskcheck._operations.grade import Terms, grade_by
from deskcheck._plugins.backends import backend
from deskcheck._plugins.registry import default_registry

_AHEAD_PER_WORKER = 16


def grade_all(
    folders: Iterable[str | PathLike[str]],
    *,
    track: Track = "gui",
    policy: str = "gated",
    require_audit: bool = False,
    jobs: int = 1,
    scheduler: str | None = None,
) -> Iterator[Verdict]:
    """Grade the episodes at or below some folders with the installed plugins, in a stable order.

    Verdicts are yielded as they come. An episode that kills its worker costs only itself.

    Args:
        folders: Episodes, or folders that hold them.
        track: As for `grade`.
        policy: As for `grade`.
        require_audit: As for `grade`.
        jobs: How many processes to grade in.
        scheduler: The address of a cluster to grade on instead, such as Dask's.
    """
    roots = [Path(folder) for folder in folders]
    for root in roots:
        if next(episodes_under(root), None) is None:
            Episode(root).require()
    episodes = (episode for root in roots for episode in episodes_under(root))
    grade = partial(grade_by, Terms(track, policy, require_audit))
    with suppress(GraderError):  # a policy that crashes does so again, into each verdict
        default_registry().policy(policy)
    if scheduler is None:
        yield from map(grade, episodes) if jobs == 1 else _side_by_side(grade, episodes, jobs)
    elif grade_on := backend("cluster"):
        yield from grade_on(scheduler, episodes, grade)
    else:
        raise UsageError("--scheduler needs a plugin for the cluster: install deskcheck-dask")


def _side_by_side(
    grade: Callable[[Path], Verdict], episodes: Iterable[Path], jobs: int
) -> Iterator[Verdict]:
    """Keep several workers busy, only a little ahead of the reader, so that memory stays flat."""
    from concurrent.futures import Future, ThreadPoolExecutor

    threads, pending = ThreadPoolExecutor(jobs), deque[Future[Verdict]]()
    try:
        for episode in episodes:
            pending.append(threads.submit(grade, episode))
            if len(pending) > jobs * _AHEAD_PER_WORKER:
                yield pending.popleft().result()
        yield from (each.result() for each in pending)
    finally:
        threads.shutdown(cancel_futures=True)
