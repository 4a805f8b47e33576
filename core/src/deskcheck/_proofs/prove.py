"""`prove`: running tasks' proofs."""

from __future__ import annotations

import shutil
from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from contextlib import suppress
from functools import partial
from itertools import product
from os import PathLike
from pathlib import PurePosixPath
from typing import Any

from msgspec.structs import replace

from deskcheck._episodes.saved import SavedRun
from deskcheck._errors import DeskcheckError, UsageError, log
from deskcheck._plugins.catalog import CatalogEntry
from deskcheck._plugins.registry import Registry, default_registry
from deskcheck._proofs.bench import Bench, NoLogWriter, proofs_of, systems_of
from deskcheck._proofs.live import prove_live
from deskcheck._proofs.results import PASSES_DAMAGED, ProofResult, objection, place_for
from deskcheck._proofs.scene import Scene
from deskcheck._tasks.dice import Dice
from deskcheck.proofs import Proof, ProofKind, in_turn

UNTOUCHED = Proof[Any]("untouched", "nothing done", lambda _: None, score=0)


def prove(
    names: Sequence[str] = (),
    *,
    seeds: int | Iterable[int] = 1,
    keep: str | PathLike[str] | None = None,
    live: bool = False,
    jobs: int = 1,
    registry: Registry | None = None,
) -> Iterator[ProofResult]:
    """Build each end state of some tasks, grade it, and hold the verdict to what it must be.

    A proof that a task should have and lacks is a result too, and is not ok.

    Args:
        names: Tasks and families; by default, all.
        seeds: How many seeds to try, counting from 0; or the seeds themselves.
        keep: A folder to leave the episodes in.
        live: Play the tasks' live proofs instead, in the real apps, each on a private desktop.
        jobs: How many desktops to use at once.
        registry: The plugins to use.
    """
    registry = registry or default_registry()
    chosen = list(range(seeds) if isinstance(seeds, int) else seeds)
    selected = {
        entry.task.id if entry.source is None else name: entry
        for name in names or registry.catalog.ids()
        for entry in registry.catalog.select([name])
    }
    if live:
        yield from prove_live(registry, selected, chosen, keep, jobs)
        return
    if jobs != 1:
        raise UsageError("only live proofs run side by side: add --live, or leave out --jobs")
    for name, entry in selected.items():
        proofs = proofs_of(entry)
        os = systems_of(entry, proofs)[0]
        missing = partial(ProofResult, task=entry.task.id, seed=0, os=os, problem="there is none")
        for kind, lacking in _lacking(entry, proofs.proofs):
            yield missing(kind=kind, name=lacking)
        for bench, proof in benches(registry, name, chosen):
            yield _run(bench, proof, keep)
            if proof is bench.proofs.first_solution(bench.os):
                yield from _run_damaged(bench, proof, keep)


def benches(
    registry: Registry, name: str, seeds: Sequence[int]
) -> Iterator[tuple[Bench, Proof[Any]]]:
    """Yield each proof of a task, on a bench for each seed and system that it runs at."""
    entry = registry.catalog.find(name)
    proofs = proofs_of(entry)
    bench = partial(Bench, registry, name, entry, proofs)
    for seed, os in product(seeds, systems_of(entry, proofs)):
        for proof in (UNTOUCHED, *proofs.proofs):
            if proof.saved is None and os in proof.systems:
                yield bench(seed, os), proof
    for proof in proofs.proofs:
        if proof.saved is not None:
            run = SavedRun.load(proof.saved)
            yield bench(run.seed, run.os), proof


def _lacking(entry: CatalogEntry, proofs: Sequence[Proof[Any]]) -> Iterator[tuple[ProofKind, str]]:
    """Yield each proof that is owed. A task file owes only an end state that passes."""
    solutions = sum(proof.kind == "solution" for proof in proofs)
    if entry.source is not None:
        if not solutions:
            yield "solution", "an end state"
        return
    if solutions < 2:
        yield "solution", "two solutions"
    lost = {name for proof in proofs for name in proof.loses}
    broken = {proof.rule for proof in proofs}
    for criterion in entry.task.criteria:
        if criterion.kind == "veto" and criterion.id not in broken:
            yield "cheat", f"a cheat on the veto {criterion.id}"
        if criterion.kind != "veto" and criterion.id not in lost:
            yield "near_miss", f"a near miss on {criterion.id}"
    for rule in entry.task.rules:
        if rule.id not in broken:
            yield "cheat", f"a cheat on the rule {rule.id}"


def _run_damaged(
    bench: Bench, solution: Proof[Any], keep: str | PathLike[str] | None
) -> Iterator[ProofResult]:
    """Run a solution again with each harm. A task that infers its `changes` is only warned."""
    task = bench.entry.task
    for path in _files_to_harm(bench, solution):
        harms = {
            "deleted": partial(Scene.remove, path=path),
            "emptied": partial(Scene.write, path=path, content=""),
            "replaced": partial(Scene.write, path=path, content="Something else is here now.\n"),
        }
        unnoticed = []
        for name, harm in harms.items():
            proof = Proof("damage", f"{path} {name}", in_turn(solution.act, harm), solution.track)
            result = _run(bench, proof, keep)
            if result.problem == PASSES_DAMAGED and task.infers_changes:
                unnoticed.append(proof.name)
            else:
                yield result
        if unnoticed:
            log.warning(
                "%s passes with %s: have a criterion guard that file", task.id, unnoticed[0]
            )


def _files_to_harm(bench: Bench, solution: Proof[Any]) -> list[str]:
    """Return placed files that the work leaves. Of like ones in a folder, the seed picks one."""
    alike: dict[tuple[PurePosixPath, str], list[str]] = defaultdict(list)

    def look(scene: Scene[Any]) -> None:
        for path in scene.placed:
            if (info := scene.machine.info(path)) and info.kind == "file" and info.size:
                alike[PurePosixPath(path).parent, PurePosixPath(path).suffix].append(path)

    with suppress(DeskcheckError):  # the solution's own result reports it
        bench.play(in_turn(solution.act, look), solution.track)
    dice = Dice(bench.entry.task.id, bench.seed)
    return [dice.choice(paths) for paths in alike.values()]


def _run(bench: Bench, proof: Proof[Any], keep: str | PathLike[str] | None) -> ProofResult:
    task = bench.entry.task
    result = ProofResult(
        task=task.id,
        seed=bench.seed,
        os=bench.os,
        kind=proof.kind,
        name=proof.name,
        track=proof.track,
    )
    episode = None if keep is None else place_for(result, keep)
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
    values = task.draw(task.dice(bench.seed)) if callable(proof.score) else None
    problem = objection(proof, values, verdict, alone)
    kept = None if episode is None else str(episode)
    return replace(result, score=verdict.score, ok=problem is None, problem=problem, episode=kept)
