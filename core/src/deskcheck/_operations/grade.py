"""`grade`: from episodes to their verdicts, on this computer or on a cluster."""

from __future__ import annotations

from collections import deque
from collections.abc import Callable, Iterable, Iterator
from contextlib import suppress
from functools import partial
from os import PathLike, fspath
from pathlib import Path

from msgspec import Struct
from msgspec.structs import replace

from deskcheck import limits
from deskcheck._episodes.episode import Episode, episodes_under
from deskcheck._episodes.manifest import Manifest, storable
from deskcheck._episodes.run import Run
from deskcheck._episodes.trajectory import Trajectory
from deskcheck._errors import DeskcheckError, GraderError, UsageError
from deskcheck._grading.case import TRACKS, Track
from deskcheck._grading.grader import Grader
from deskcheck._grading.verdict import Fault, Verdict
from deskcheck._operations.collect import collect
from deskcheck._operations.connect import MachineLike
from deskcheck._plugins.backends import backend
from deskcheck._plugins.registry import Registry, default_registry
from deskcheck._version import VERSION

_AHEAD_PER_WORKER = 16


class _Options(Struct, frozen=True):
    """How episodes are to be graded. `grade` explains the fields."""

    track: Track
    policy: str
    require_audit: bool

    def __post_init__(self) -> None:
        if self.track not in TRACKS:
            raise UsageError(f"there is no track {self.track!r}: use {' or '.join(TRACKS)}")


def grade(
    episode: str | PathLike[str],
    *,
    track: Track = "gui",
    policy: str = "gated",
    require_audit: bool = False,
    registry: Registry | None = None,
) -> Verdict:
    """Grade an episode from its evidence alone. A fault of the grader's is an `error` verdict.

    Args:
        episode: The episode's folder. It is only read.
        track: `gui` applies the rules on the route; `open` reports and waives them.
        policy: `gated`, `catalog`, `strict`, or one from a plugin.
        require_audit: Give `error` unless a complete process log covers the run.
        registry: The plugins to use.

    Raises:
        UsageError: The folder is no episode, or there is no such track or policy.
    """
    Episode(episode).require()
    return _grade(_Options(track, policy, require_audit), episode, registry)


def collect_and_grade(
    episode: str | PathLike[str],
    *,
    machine: MachineLike = "",
    message: str | bytes | None = None,
    transcript: str | bytes | None = None,
    audit: str | PathLike[str] | None = None,
    force: bool = False,
    track: Track = "gui",
    policy: str = "gated",
    require_audit: bool = False,
    registry: Registry | None = None,
) -> Verdict:
    """Do `collect` and then `grade`, with their arguments. Failing to collect is an `error`."""
    registry, options = registry or default_registry(), _Options(track, policy, require_audit)
    try:
        registry.policy(policy)  # before the evidence is taken, which happens only once
        collect(
            episode,
            machine=machine,
            message=message,
            transcript=transcript,
            audit=audit,
            force=force,
            registry=registry,
        )
    except GraderError as error:
        return _ungraded(options, episode, error)
    return _grade(options, episode, registry)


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
    grade = partial(_grade, _Options(track, policy, require_audit))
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


def _grade(
    options: _Options, episode: str | PathLike[str], registry: Registry | None = None
) -> Verdict:
    """Grade an episode in a worker. Nothing that is wrong with it raises."""
    registry = registry or default_registry()
    with suppress(GraderError):  # a policy that crashes does so again, into the verdict
        registry.policy(options.policy)
    try:
        return limits.capped(_judge, options, fspath(episode), registry)
    except DeskcheckError as error:
        return _ungraded(options, episode, error)


def _ungraded(options: _Options, episode: str | PathLike[str], error: DeskcheckError) -> Verdict:
    """Return an `error` verdict that says as much about its episode as is known."""
    fault = Fault(storable(str(error)), retry=isinstance(error, GraderError) and error.retry)
    if isinstance(error, limits.CutShort) and isinstance(error.so_far, Verdict):
        return _cut_short(error.so_far, fault)
    verdict = _blank(options, episode)
    with suppress(GraderError, UsageError):
        verdict = _described(verdict, *Episode(episode).load())
    return replace(verdict, error=fault)


def _cut_short(so_far: Verdict, fault: Fault) -> Verdict:
    """Say why the criteria are untold. A disqualification stands without them."""
    criteria, vetoes = (
        tuple(replace(result, observed=fault.cause) for result in results)
        for results in (so_far.criteria, so_far.vetoes)
    )
    return replace(so_far, criteria=criteria, vetoes=vetoes, error=so_far.error and fault)


def _judge(options: _Options, folder: str, registry: Registry) -> Verdict:
    episode = Episode(folder)
    manifest, digest = episode.load()
    if manifest.before is None:
        raise GraderError("setup never finished: reset this episode, and run it again", retry=True)
    if manifest.after is None:
        raise GraderError(
            "the end state has not been collected: run `deskcheck collect`, or add --machine",
            retry=True,
        )
    run = Run.resume(registry, episode, manifest)
    collectors = [registry.require(name) for each in manifest.records for name in each.plugins]
    blank = _described(_blank(options, folder), manifest, digest)
    blank.versions.update({each.name: each.version for each in collectors})
    verdict = Grader(run, blank, require_audit=options.require_audit).grade()
    with limits.untimed():
        for name in sorted(manifest.digests()):  # what no criterion read must be whole too
            episode.evidence.verify(name)
    return verdict


def _blank(options: _Options, episode: str | PathLike[str]) -> Verdict:
    name, versions = storable(str(episode)), {"core": VERSION}
    return Verdict(episode=name, track=options.track, policy=options.policy, versions=versions)


def _described(verdict: Verdict, manifest: Manifest, digest: str) -> Verdict:
    turn = manifest.trajectory or Trajectory()
    return replace(
        verdict,
        task=manifest.task,
        seed=manifest.seed,
        labels=manifest.labels,
        replay=any(record.replayed for record in manifest.records),
        unconfined=manifest.unconfined,
        imported=manifest.imported,
        steps=len(turn.steps) if turn.screens else None,
        duration=turn.duration,
        evidence=digest,
    )
