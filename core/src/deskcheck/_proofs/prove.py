"""`prove`, `demo` and `solve`: running tasks' proofs."""

from __future__ import annotations

import re
import shutil
from collections.abc import Callable, Iterable, Iterator, Sequence
from functools import partial
from itertools import product
from os import PathLike
from pathlib import Path
from typing import Any

from msgspec import Struct
from msgspec.structs import replace

from deskcheck._episodes.episode import Episode
from deskcheck._episodes.saved import SavedRun
from deskcheck._errors import DeskcheckError, GraderError, UsageError, log
from deskcheck._grading.case import Track
from deskcheck._grading.verdict import Verdict
from deskcheck._machines.folder import FolderMachine
from deskcheck._machines.paths import System
from deskcheck._operations.connect import system_for
from deskcheck._operations.listing import show
from deskcheck._operations.run import Run
from deskcheck._plugins.catalog import Listing
from deskcheck._plugins.registry import Registry, default_registry
from deskcheck._proofs.bench import Bench, NoLogWriter
from deskcheck._proofs.damage import damaged
from deskcheck._proofs.kinds import (
    PASSES_DAMAGED,
    Proof,
    ProofKind,
    Proofs,
    objection,
    shortfalls,
    untouched,
)
from deskcheck._proofs.scene import Scene
from deskcheck._tasks.dice import Dice
from deskcheck._tasks.task import import_named


class ProofResult(Struct, frozen=True, kw_only=True):
    """How one proof went.

    Attributes:
        task: The task's id.
        seed: The instance's seed.
        os: The system that the folder stood for.
        kind: The kind of proof.
        name: What its end state is.
        track: The track that it was graded on.
        score: What it got; None if it got none.
        ok: Whether that is what it must get; None if it cannot run without another plugin.
        problem: If it is not ok, why.
        episode: Where its episode was kept, if anywhere.
    """

    task: str
    seed: int
    os: System
    kind: ProofKind
    name: str
    track: Track = "gui"
    score: float | None = None
    ok: bool | None = False
    problem: str | None = None
    episode: str | None = None


class Demonstration(Struct, frozen=True):
    """One end state of the demo: the instruction, what was done about it, and the verdict."""

    instruction: str
    done: str
    verdict: Verdict


def prove(
    names: Sequence[str] = (),
    *,
    seeds: int | Iterable[int] = 1,
    keep: str | PathLike[str] | None = None,
    registry: Registry | None = None,
) -> Iterator[ProofResult]:
    """Build each end state of some tasks, grade it, and hold the verdict to what it must be.

    A proof that a task should have and lacks is a result too, and is not ok.

    Args:
        names: Tasks and families; by default, all.
        seeds: How many seeds to try, counting from 0; or the seeds themselves.
        keep: A folder to leave the episodes in.
        registry: The plugins to use.
    """
    registry = registry or default_registry()
    chosen = list(range(seeds) if isinstance(seeds, int) else seeds)
    selected = {
        listing.task.id if listing.source is None else name: listing
        for name in names or registry.catalog.ids()
        for listing in registry.catalog.select([name])
    }
    for name, listing in selected.items():
        proofs = _proofs_of(listing)
        os = _systems(listing, proofs)[0]
        for kind, lacking in _lacking(listing, proofs):
            yield ProofResult(
                task=listing.task.id,
                seed=0,
                os=os,
                kind=kind,
                name=lacking,
                problem="there is none",
            )
        for bench, proof in benches(registry, name, chosen):
            yield _run(bench, proof, keep)
            if proof is bench.proofs.first_solution(bench.os):
                yield from _run_damaged(bench, proof, keep)


def benches(
    registry: Registry, name: str, seeds: Sequence[int]
) -> Iterator[tuple[Bench, Proof[Any]]]:
    """Yield each proof of a task, on a bench for each seed and system that it runs at."""
    listing = registry.catalog.find(name)
    proofs = _proofs_of(listing)
    bench = partial(Bench, registry, name, listing, proofs)
    for seed, os in product(seeds, _systems(listing, proofs)):
        for proof in (untouched(), *proofs.proofs):
            if proof.saved is None and os in proof.systems:
                yield bench(seed, os), proof
    for proof in proofs.proofs:
        if proof.saved is not None:
            run = SavedRun.load(proof.saved)
            yield bench(run.seed, run.os), proof


def demo(
    *, agree: Callable[[str], bool] | None = None, registry: Registry | None = None
) -> list[Demonstration]:
    """Grade a right and a wrong end state of one task.

    Args:
        agree: Asks whether a command that installs what is missing may be run. Given this, the real
            app is worked on a private desktop if one can start. Else it needs no app.
        registry: The plugins to use.
    """
    registry = registry or default_registry()
    listings = [listing for listing in registry.catalog.select(()) if listing.task.proofs]
    if not listings:
        raise UsageError("no task with proofs is installed: install deskcheck-writer")
    listing = min(listings, key=lambda each: (not each.task.demo, each.task.difficulty))
    if agree is not None and listing.task.gui_solution is not None:
        try:
            if not (live := registry.first("demonstrate", task=listing.task, agree=agree)):
                raise UsageError("that needs the plugin deskcheck-runs: install it")
            return list(live[1])
        except DeskcheckError as error:
            log.warning("no desktop could start, so the demo goes on without one: %s", error)
    proofs = _proofs_of(listing)
    os = _systems(listing, proofs)[0]
    bench = Bench(registry, listing.task.id, listing, proofs, 0, os)
    instruction = show(listing.task.id, os=os, registry=registry).instruction
    usable = [proof for proof in proofs.proofs if os in proof.systems and not proof.saved]
    firsts = (
        next((proof for proof in usable if proof.kind == kind), untouched())
        for kind in ("solution", "near_miss")
    )
    return [Demonstration(instruction, p.name, bench.play(p.act, p.track)) for p in firsts]


def solve(episode: str | PathLike[str], *, registry: Registry | None = None) -> str:
    """Play a task's first solution on the folder that an episode was set up on.

    Only files change: what the solution scripts for commands and UI trees is dropped.

    Returns:
        The solution's final message.
    """
    folder = Episode(episode)
    manifest = folder.load()[0]
    if not manifest.machine.is_folder:
        raise UsageError("a solution is played only on a folder: set the task up on one")
    run = Run.resume(folder, manifest, registry or default_registry())
    proof = _proofs_of(Listing(run.instance.task, run.owner)).first_solution(manifest.os)
    if proof is None:
        raise UsageError(
            f"{manifest.task} has no solution for {manifest.os}: add one to its proofs"
        )
    scene = Scene(
        run.instance, manifest.memo, FolderMachine(manifest.machine), manifest.instruction
    )
    with run.owner.blamed("proof"):
        proof.act(scene)
    return scene.message


def _proofs_of(listing: Listing) -> Proofs[Any]:
    if (source := listing.task.proofs) is None:
        return Proofs(())
    with listing.owner.blamed(f"proofs of {listing.task.id}"):
        proofs = import_named(source) if isinstance(source, str) else source
    if not isinstance(proofs, Proofs):
        raise GraderError(f"{source} is not a Proofs: mend the task {listing.task.id}")
    return proofs


def _lacking(listing: Listing, proofs: Proofs[Any]) -> Iterator[tuple[ProofKind, str]]:
    """Yield each proof that is owed. A task file owes only an end state that passes."""
    if listing.source is None:
        yield from shortfalls(listing.task, proofs.proofs)
    elif not any(proof.kind == "solution" for proof in proofs.proofs):
        yield "solution", "an end state"


def _systems(listing: Listing, proofs: Proofs[Any]) -> tuple[System, ...]:
    task = listing.task
    named = tuple(system for system in task.systems if system in task.platforms)
    return proofs.systems or named or (system_for(task, None),)


def _place(keep: str | PathLike[str], bench: Bench, proof: Proof[Any]) -> Path:
    """Return a folder for a proof's episode that nothing uses yet."""
    words = f"{bench.listing.task.id} {bench.seed} {bench.os} {proof.kind} {proof.name[:60]}"
    stem = re.sub(r"[^a-z0-9_]+", "-", words.lower()).strip("-")
    place, number = Path(keep, stem), 1
    while place.exists():
        number += 1
        place = Path(keep, f"{stem}-{number}")
    return place


def _run_damaged(
    bench: Bench, solution: Proof[Any], keep: str | PathLike[str] | None
) -> Iterator[ProofResult]:
    """Run a solution again with each harm. A task that infers its `changes` is only warned."""
    task, unguarded = bench.listing.task, set()
    for path, proof in damaged(bench, solution):
        result = _run(bench, proof, keep)
        if result.problem != PASSES_DAMAGED or not task.infers_changes:
            yield result
        elif path not in unguarded:
            unguarded.add(path)
            log.warning("%s passes with %s: have a criterion guard that file", task.id, proof.name)


def _run(bench: Bench, proof: Proof[Any], keep: str | PathLike[str] | None) -> ProofResult:
    task = bench.listing.task
    episode = None if keep is None else _place(keep, bench, proof)
    result = ProofResult(
        task=task.id,
        seed=bench.seed,
        os=bench.os,
        kind=proof.kind,
        name=proof.name,
        track=proof.track,
    )
    try:
        if proof.saved is None:
            verdict = bench.play(proof.act, proof.track, episode)
        else:
            verdict = bench.replay(proof.saved, proof.track, episode)
        alone = [bench.play(candidate, proof.track) for candidate in proof.candidates]
    except DeskcheckError as error:
        if episode is not None:
            shutil.rmtree(episode, ignore_errors=True)  # half an episode would grade as an error
        return replace(
            result, ok=None if isinstance(error, NoLogWriter) else False, problem=str(error)
        )
    values = task.draw(Dice(task.id, bench.seed)) if callable(proof.score) else None
    problem = objection(proof, values, verdict, alone)
    kept = None if episode is None else str(episode)
    return replace(result, score=verdict.score, ok=problem is None, problem=problem, episode=kept)
