"""Grading many episodes: in this process, in a pool of them, or on a Dask cluster."""

from __future__ import annotations

from collections import deque
from collections.abc import Iterable, Iterator
from contextlib import closing, suppress
from functools import partial
from itertools import islice
from os import PathLike
from pathlib import Path
from typing import TYPE_CHECKING

from deskcheck._episodes.episode import Episode, episodes_under
from deskcheck._errors import GraderError
from deskcheck._grading.case import Track
from deskcheck._grading.verdict import Verdict
from deskcheck._operations.grade import Terms, grade_by, ungraded
from deskcheck._plugins.registry import default_registry

if TYPE_CHECKING:
    from deskcheck._operations.workers import Job, Workers

_JOBS_AHEAD_PER_WORKER = 3
_LARGEST_JOB = 32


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
        scheduler: The address of a Dask scheduler to grade on instead. Its workers need the
            plugins, and no access to the folders.
    """
    roots = [Path(folder) for folder in folders]
    for root in roots:
        if next(episodes_under(root), None) is None:
            Episode(root).require()
    episodes = (episode for root in roots for episode in episodes_under(root))
    terms = Terms(track, policy, require_audit)
    with suppress(GraderError):  # a policy that crashes does so again, into each verdict
        default_registry().policy(policy)
    if jobs == 1 and scheduler is None:
        yield from map(partial(grade_by, terms), episodes)
        return

    from deskcheck._operations.workers import Cluster, Pool

    with closing(Pool(jobs, terms) if scheduler is None else Cluster(scheduler, terms)) as workers:
        yield from _spread(episodes, workers, terms)


def _spread(episodes: Iterator[Path], workers: Workers, terms: Terms) -> Iterator[Verdict]:
    """Keep a few jobs ahead of the reader, so that memory does not grow with the batch."""
    pending: deque[tuple[list[Path], Job]] = deque()
    sent = 0
    while True:
        while len(pending) < workers.count * _JOBS_AHEAD_PER_WORKER:
            # Small jobs at first share out a short batch; large ones later save messages.
            size = min(1 + sent // (workers.count * 8), _LARGEST_JOB)
            if not (some := list(islice(episodes, size))):
                break
            pending.append((some, workers.submit(some)))
            sent += len(some)
        if not pending:
            return
        some, job = pending.popleft()
        if (verdicts := job()) is not None:
            yield from verdicts
            continue
        # Any job in flight may have been the cause, so all end before the suspects go alone.
        in_flight = [(some, None), *((others, other()) for others, other in pending)]
        pending.clear()
        for suspects, verdicts in in_flight:
            yield from verdicts or (_alone(each, workers, terms) for each in suspects)


def _alone(episode: Path, workers: Workers, terms: Terms) -> Verdict:
    if (verdicts := workers.submit([episode])()) is not None:
        return verdicts[0]
    return ungraded(
        terms, episode, "the process that graded it died, twice: it may need more memory"
    )
