"""`grade`: from an episode to its verdict."""

from __future__ import annotations

from contextlib import suppress
from os import PathLike, fspath

from msgspec import Struct
from msgspec.structs import replace

from deskcheck import limits
from deskcheck._episodes.episode import Episode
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


class Terms(Struct, frozen=True):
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
    return grade_by(Terms(track, policy, require_audit), episode, registry)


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
    registry, terms = registry or default_registry(), Terms(track, policy, require_audit)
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
        return ungraded(terms, episode, str(error), retry=error.retry)
    return grade_by(terms, episode, registry)


def grade_by(
    terms: Terms, episode: str | PathLike[str], registry: Registry | None = None
) -> Verdict:
    """Grade an episode in a worker. Nothing that is wrong with it raises."""
    registry = registry or default_registry()
    with suppress(GraderError):  # a policy that crashes does so again, into the verdict
        registry.policy(terms.policy)
    try:
        return limits.capped(_judge, terms, fspath(episode), registry)
    except limits.CutShort as error:
        if isinstance(error.so_far, Verdict):
            return _cut_short(error.so_far, Fault(str(error), error.retry))
        return ungraded(terms, episode, str(error), retry=error.retry)
    except GraderError as error:
        return ungraded(terms, episode, str(error), retry=error.retry)
    except (BadEvidence, UsageError) as error:
        return ungraded(terms, episode, str(error))


def ungraded(
    terms: Terms, episode: str | PathLike[str], cause: str, *, retry: bool = False
) -> Verdict:
    """Return an `error` verdict that says as much about its episode as can be read."""
    verdict = _blank(terms, episode)
    with suppress(GraderError, UsageError):
        verdict = _blank(terms, episode, *Episode(episode).load())
    return replace(verdict, error=Fault(storable(cause), retry))


def _cut_short(so_far: Verdict, fault: Fault) -> Verdict:
    """Say why the criteria are untold. A disqualification stands without them."""
    criteria, vetoes = (
        tuple(replace(result, observed=fault.cause) for result in results)
        for results in (so_far.criteria, so_far.vetoes)
    )
    return replace(so_far, criteria=criteria, vetoes=vetoes, error=so_far.error and fault)


def _judge(terms: Terms, folder: str, registry: Registry) -> Verdict:
    episode = Episode(folder)
    manifest, digest = episode.load()
    if manifest.before is None:
        raise GraderError("setup never finished: reset this episode, and run it again", retry=True)
    if manifest.after is None:
        raise GraderError(
            "the end state has not been collected: run `deskcheck collect`, or add --machine",
            retry=True,
        )
    run = Run.resume(episode, manifest, registry)
    collectors = [registry.require(name) for each in manifest.records for name in each.plugins]
    blank = _blank(terms, folder, manifest, digest)
    blank = replace(blank, versions=blank.versions | {p.name: p.version for p in collectors})
    trial = Trial(
        registry,
        run.owner,
        run.instance,
        manifest,
        episode.evidence,
        before=manifest.before,
        after=manifest.after,
        blank=blank,
        require_audit=terms.require_audit,
    )
    verdict = trial.run()
    with limits.untimed():
        for name in sorted(manifest.digests()):  # what no criterion read must be whole too
            episode.evidence.verify(name)
    return verdict


def _blank(
    terms: Terms,
    episode: str | PathLike[str],
    manifest: Manifest | None = None,
    digest: str | None = None,
) -> Verdict:
    name, versions = storable(str(episode)), {"core": VERSION}
    verdict = Verdict(episode=name, track=terms.track, policy=terms.policy, versions=versions)
    if manifest is None:
        return verdict
    return replace(
        verdict,
        task=manifest.task,
        seed=manifest.seed,
        labels=manifest.labels,
        replay=any(record.replayed for record in manifest.records),
        unconfined=manifest.unconfined,
        evidence=digest,
    )
