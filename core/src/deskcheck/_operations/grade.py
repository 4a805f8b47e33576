"""`grade`: from episodes to verdicts."""

from __future__ import annotations

from collections import deque
from collections.abc import Iterable, Iterator
from contextlib import suppress
from functools import partial
from os import PathLike
from pathlib import Path

from msgspec.structs import replace

from deskcheck._episodes.episode import Episode, episodes_under
from deskcheck._episodes.manifest import Manifest, storable
from deskcheck._errors import BadEvidence, GraderError, UsageError
from deskcheck._grading.case import TRACKS, Track
from deskcheck._grading.trial import Trial
from deskcheck._grading.verdict import Fault, Verdict
from deskcheck._operations.collect import collect
from deskcheck._operations.connect import MachineLike
from deskcheck._operations.run import Run
from deskcheck._plugins.registry import Registry, default_registry
from deskcheck._version import VERSION

_QUEUED_PER_WORKER = 4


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
    registry, folder = registry or default_registry(), Episode(episode)
    folder.require()
    verdict = _blank(episode, track, policy)
    try:
        registry.policy(policy)
        manifest, digest = folder.load()
        verdict = replace(_about(verdict, manifest), evidence=digest)
        return _judge(folder, manifest, verdict, registry, require_audit=require_audit)
    except (GraderError, BadEvidence) as error:
        return _failed(verdict, error)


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
    registry = registry or default_registry()
    verdict = _blank(episode, track, policy)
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
        with suppress(GraderError):
            verdict = _about(verdict, Episode(episode).load()[0])
        return _failed(verdict, error)
    return grade(
        episode, track=track, policy=policy, require_audit=require_audit, registry=registry
    )


def grade_all(
    folders: Iterable[str | PathLike[str]],
    *,
    track: Track = "gui",
    policy: str = "gated",
    require_audit: bool = False,
    jobs: int = 1,
) -> Iterator[Verdict]:
    """Grade the episodes at or below some folders with the installed plugins, in a stable order.

    Args:
        folders: Episodes, or folders that hold them.
        track: As for `grade`.
        policy: As for `grade`.
        require_audit: As for `grade`.
        jobs: How many processes to grade in.
    """
    roots = [Path(folder) for folder in folders]
    for root in roots:
        if next(episodes_under(root), None) is None:
            Episode(root).require()
    episodes = (episode for root in roots for episode in episodes_under(root))
    grade_one = partial(grade, track=track, policy=policy, require_audit=require_audit)
    if jobs == 1:
        yield from map(grade_one, episodes)
        return

    from concurrent.futures import BrokenExecutor, Future, ProcessPoolExecutor
    from multiprocessing import get_context

    queued: deque[Future[Verdict]] = deque()
    with ProcessPoolExecutor(jobs, get_context("spawn")) as pool:
        try:
            for episode in episodes:
                queued.append(pool.submit(grade_one, episode))
                if len(queued) > jobs * _QUEUED_PER_WORKER:
                    yield queued.popleft().result()
            while queued:
                yield queued.popleft().result()
        except BrokenExecutor as error:
            message = "a grading process died: grade again with -j 1 to find the episode"
            raise GraderError(message, retry=True) from error


def _judge(
    episode: Episode, manifest: Manifest, blank: Verdict, registry: Registry, *, require_audit: bool
) -> Verdict:
    if manifest.before is None:
        raise GraderError("setup never finished: reset this episode, and run it again", retry=True)
    if manifest.after is None:
        raise GraderError(
            "the end state has not been collected: run `deskcheck collect`, or add --machine",
            retry=True,
        )
    run = Run.resume(episode, manifest, registry)
    collectors = [registry.require(name) for each in manifest.records for name in each.plugins]
    blank = replace(blank, versions=blank.versions | {p.name: p.version for p in collectors})
    trial = Trial(
        registry,
        run.owner,
        run.instance,
        manifest,
        episode.evidence,
        before=manifest.before,
        after=manifest.after,
        track=blank.track,
    )
    verdict = trial.run(blank, require_audit=require_audit)
    for name in sorted(manifest.digests()):  # what no criterion read must be whole too
        episode.evidence.verify(name)
    return verdict


def _blank(episode: str | PathLike[str], track: Track, policy: str) -> Verdict:
    if track not in TRACKS:
        raise UsageError(f"there is no track {track!r}: use {' or '.join(TRACKS)}")
    name = storable(str(episode))
    return Verdict(episode=name, track=track, policy=policy, versions={"core": VERSION})


def _about(verdict: Verdict, manifest: Manifest) -> Verdict:
    replay = any(record.replayed for record in manifest.records)
    return replace(
        verdict, task=manifest.task, seed=manifest.seed, labels=manifest.labels, replay=replay
    )


def _failed(verdict: Verdict, error: GraderError | BadEvidence) -> Verdict:
    retry = isinstance(error, GraderError) and error.retry
    return replace(verdict, error=Fault(storable(str(error)), retry))
