"""`prove`: running tasks' proofs."""

from __future__ import annotations

import shutil
from collections.abc import Iterable, Iterator, Sequence
from functools import partial
from itertools import product
from os import PathLike
from typing import Any

from msgspec.structs import replace

from deskcheck._episodes.saved import SavedRun
from deskcheck._errors import DeskcheckError, UsageError, log
from deskcheck._machines.paths import System
from deskcheck._plugins.catalog import CatalogEntry
from deskcheck._plugins.plugin import CORE
from deskcheck._plugins.registry import Registry, default_registry
from deskcheck._proofs.attacks import Attacks
from deskcheck._proofs.bench import Bench, NoLogWriter, proofs_of, systems_of
from deskcheck._proofs.live import prove_live
from deskcheck._proofs.results import PASSES, ProofResult, objection, place_for
from deskcheck.proofs import Proof, ProofKind, Proofs, in_turn

UNTOUCHED = Proof[Any]("untouched", "nothing done", lambda _: None, score=0)

_Keep = str | PathLike[str] | None


def prove(
    names: Sequence[str] = (),
    *,
    seeds: int | Iterable[int] = 1,
    keep: str | PathLike[str] | None = None,
    live: bool = False,
    jobs: int = 1,
    mutants: int = 24,
    registry: Registry | None = None,
) -> Iterator[ProofResult]:
    """Build each end state of some tasks, grade it, and hold the verdict to what it must be.

    A proof that a task should have and lacks is a result too, and is not ok.

    Args:
        names: Tasks, families, folders of task files, and plugins that attach rules; by default,
            all tasks but the imported ones.
        seeds: How many seeds to try, counting from 0; or the seeds themselves.
        keep: A folder to leave the episodes in.
        live: Play the tasks' live proofs instead, in the real apps, each on a private desktop.
        jobs: How many desktops to use at once.
        mutants: How many small changes to try in the files of each task's first solution.
        registry: The plugins to use.
    """
    registry = registry or default_registry()
    chosen = list(range(seeds) if isinstance(seeds, int) else seeds)
    selected = {entry.name: entry for name in names for entry in _own_tasks(registry, name)}
    if not names:
        entries = map(registry.catalog.find, registry.catalog.ids())
        selected = {each.name: each for each in entries if each.task.footing != "imported"}
    ruled = {name: None for each in names for name in _ruled_tasks(registry, each)}
    if live:
        selected |= {name: registry.catalog.find(name) for name in ruled}
        yield from prove_live(registry, selected, chosen, keep, jobs)
        return
    if jobs != 1:
        raise UsageError("only live proofs run side by side: add --live, or leave out --jobs")
    for entry in selected.values():
        yield from _prove_task(registry, entry, chosen, mutants, keep)
    for name in (name for name in ruled if name not in selected):
        yield from _prove_rules(registry, name, chosen, keep)


def _prove_task(
    registry: Registry, entry: CatalogEntry, seeds: Sequence[int], mutants: int, keep: _Keep
) -> Iterator[ProofResult]:
    proofs = proofs_of(entry)
    for kind, lacking in _lacking(entry, proofs):
        yield _missing(entry, systems_of(entry, proofs)[0], kind, lacking)
    for bench, proof in benches(registry, entry.name, seeds):
        yield _run(bench, proof, keep)
        if proof is bench.proofs.first_solution(bench.os, bench.seed):
            yield from _cheats(bench, proof, keep)
            yield from _attack(bench, proof, mutants, keep)
            mutants = 0  # once is enough


def _prove_rules(
    registry: Registry, name: str, seeds: Sequence[int], keep: _Keep
) -> Iterator[ProofResult]:
    """Show that attached rules cost a task's solutions nothing, and catch their cheats."""
    for bench, proof in benches(registry, name, seeds):
        if proof.kind == "solution":
            yield _run(bench, proof, keep)
        if proof is bench.proofs.first_solution(bench.os, bench.seed):
            yield from _cheats(bench, proof, keep)


def _own_tasks(registry: Registry, name: str) -> Iterable[CatalogEntry]:
    """Return the tasks that a name stands for. A plugin may have none, and only rules."""
    has_only_rules = not registry.catalog.is_group(name) and _ruled_tasks(registry, name)
    return () if has_only_rules else registry.catalog.select([name])


def _ruled_tasks(registry: Registry, name: str) -> list[str]:
    """Return the tasks that the plugin of some name attaches rules to."""
    found = []
    for plugin, attached in registry.rules:
        if plugin.name == name.replace("-", "_"):
            if not (bound := list(filter(attached.binds, registry.catalog.ids()))):
                raise UsageError(
                    f"the rule {attached.rule.id} is for {', '.join(attached.to)}, and no such "
                    "task is installed: mend its `to`, or install that family"
                )
            found += bound
    return found


def benches(
    registry: Registry, name: str, seeds: Sequence[int]
) -> Iterator[tuple[Bench, Proof[Any]]]:
    """Yield each proof of a task, on a bench for each seed and system that it runs at."""
    entry = registry.catalog.find(name)
    proofs = proofs_of(entry)
    bench = partial(Bench, registry, name, entry, proofs)
    for seed, os in product(seeds, systems_of(entry, proofs)):
        for proof in (UNTOUCHED, *proofs.proofs):
            if proof.fits(os, seed):
                yield bench(seed, os), proof
    for proof in proofs.proofs:
        if proof.saved is not None:
            run = SavedRun.load(proof.saved)
            yield bench(run.seed, run.os), proof


def _lacking(entry: CatalogEntry, given: Proofs[Any]) -> Iterator[tuple[ProofKind, str]]:
    """Yield each proof that is owed."""
    proofs = given.proofs
    solutions = sum(proof.kind == "solution" for proof in proofs)
    if given.minimal or (entry.file and entry.owner.name != CORE):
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


def _attack(bench: Bench, solution: Proof[Any], mutants: int, keep: _Keep) -> Iterator[ProofResult]:
    """Run a solution again with each harm. A task that infers its `changes` is only warned."""
    task, unnoticed = bench.entry.task, dict[str, str]()
    attacks = Attacks.on(bench, solution, reading=mutants > 0)
    for proof in attacks.damage():
        result = _run(bench, proof, keep)
        if result.problem == PASSES["damage"] and task.infers_changes:
            unnoticed.setdefault(proof.name.rpartition(" ")[0], proof.name)
        else:
            yield result
    for name in unnoticed.values():
        log.warning("%s passes with %s: have a criterion guard that file", task.id, name)
    for proof in attacks.mutants(mutants) if mutants else ():
        yield replace(_run(bench, proof, keep), ok=True)  # only its author can tell if it is wrong


def _cheats(bench: Bench, solution: Proof[Any], keep: _Keep) -> Iterator[ProofResult]:
    """Run a solution again with each breach of an attached rule."""
    for _, attached in bench.registry.attached(bench.entry.task.id):
        if not attached.cheats:
            yield _missing(
                bench.entry, bench.os, "cheat", f"a cheat on the rule {attached.rule.id}"
            )
        for cheat in (each for each in attached.cheats if each.fits(bench.os, bench.seed)):
            yield _run(bench, replace(cheat, act=in_turn(solution.act, cheat.act)), keep)


def _missing(entry: CatalogEntry, os: System, kind: ProofKind, name: str) -> ProofResult:
    task = entry.task.id
    return ProofResult(task=task, seed=0, os=os, kind=kind, name=name, problem="there is none")


def _run(bench: Bench, proof: Proof[Any], keep: _Keep) -> ProofResult:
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
