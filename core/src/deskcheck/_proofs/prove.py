"""`prove`, `demo` and `solve`: running tasks' proofs."""

from __future__ import annotations

import math
import re
import shutil
from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import suppress
from functools import partial
from itertools import product
from os import PathLike
from pathlib import Path, PurePosixPath
from typing import Any

from msgspec import Struct
from msgspec.structs import replace

from deskcheck._episodes.episode import Episode
from deskcheck._episodes.run import Run
from deskcheck._episodes.saved import SavedRun
from deskcheck._errors import DeskcheckError, GraderError, UsageError, log
from deskcheck._grading.case import Track
from deskcheck._grading.verdict import Verdict
from deskcheck._machines.folder import FolderMachine
from deskcheck._machines.paths import System
from deskcheck._operations.connect import system_for
from deskcheck._operations.listing import show
from deskcheck._plugins.catalog import CatalogEntry
from deskcheck._plugins.registry import Registry, default_registry
from deskcheck._proofs.bench import Bench, NoLogWriter
from deskcheck._proofs.scene import Scene
from deskcheck._tasks.dice import Dice
from deskcheck._tasks.rules import Cap, Disqualify, Note, Scale
from deskcheck._tasks.task import import_named
from deskcheck.proofs import Proof, ProofKind, Proofs, in_turn

_UNTOUCHED = Proof[Any]("untouched", "nothing done", lambda _: None, score=0)
_PASSES_DAMAGED = "it passes: have a criterion guard this file, or take it out of `changes`"
_TOLERANCE = 0.0005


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
        entry.task.id if entry.source is None else name: entry
        for name in names or registry.catalog.ids()
        for entry in registry.catalog.select([name])
    }
    for name, entry in selected.items():
        proofs = _proofs_of(entry)
        os = _systems(entry, proofs)[0]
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
    proofs = _proofs_of(entry)
    bench = partial(Bench, registry, name, entry, proofs)
    for seed, os in product(seeds, _systems(entry, proofs)):
        for proof in (_UNTOUCHED, *proofs.proofs):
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
    entries = [entry for entry in registry.catalog.select(()) if entry.task.proofs]
    if not entries:
        raise UsageError("no task with proofs is installed: install deskcheck-writer")
    entry = min(entries, key=lambda each: (not each.task.demo, each.task.difficulty))
    if agree is not None and entry.task.gui_solution is not None:
        try:
            if not (live := registry.first("demonstrate", task=entry.task, agree=agree)):
                raise UsageError("that needs the plugin deskcheck-runs: install it")
            return list(live[1])
        except DeskcheckError as error:
            log.warning("no desktop could start, so the demo goes on without one: %s", error)
    proofs = _proofs_of(entry)
    os = _systems(entry, proofs)[0]
    bench = Bench(registry, entry.task.id, entry, proofs, 0, os)
    instruction = show(entry.task.id, os=os, registry=registry).instruction
    usable = [proof for proof in proofs.proofs if os in proof.systems and not proof.saved]
    firsts = (
        next((proof for proof in usable if proof.kind == kind), _UNTOUCHED)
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
    run = Run.resume(registry or default_registry(), folder, manifest)
    proof = _proofs_of(CatalogEntry(run.instance.task, run.owner)).first_solution(manifest.os)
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


def _proofs_of(entry: CatalogEntry) -> Proofs[Any]:
    if (source := entry.task.proofs) is None:
        return Proofs(())
    with entry.owner.blamed(f"proofs of {entry.task.id}"):
        proofs = import_named(source) if isinstance(source, str) else source
    if not isinstance(proofs, Proofs):
        raise GraderError(f"{source} is not a Proofs: mend the task {entry.task.id}")
    return proofs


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


def _systems(entry: CatalogEntry, proofs: Proofs[Any]) -> tuple[System, ...]:
    task = entry.task
    named = tuple(system for system in task.systems if system in task.platforms)
    return proofs.systems or named or (system_for(task, None),)


def _place(keep: str | PathLike[str], bench: Bench, proof: Proof[Any]) -> Path:
    """Return a folder for a proof's episode that nothing uses yet."""
    words = f"{bench.entry.task.id} {bench.seed} {bench.os} {proof.kind} {proof.name[:60]}"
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
            if result.problem == _PASSES_DAMAGED and task.infers_changes:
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
    problem = _objection(proof, values, verdict, alone)
    kept = None if episode is None else str(episode)
    return replace(result, score=verdict.score, ok=problem is None, problem=problem, episode=kept)


def _objection(
    proof: Proof[Any], values: Any, verdict: Verdict, alone: Sequence[Verdict]
) -> str | None:
    """Say how a verdict falls short of what a proof demands, if it does.

    Args:
        proof: The proof.
        values: The seed's values.
        verdict: What its end state got.
        alone: What each of a hedge's candidates got.
    """
    if fault := next((each.error for each in (verdict, *alone) if each.error), None):
        return f"error: {fault.cause}"
    score = verdict.score or 0.0
    losses = [each for each in (*verdict.criteria, *verdict.vetoes) if each.earned != 1]
    reasons = [f"{each.id} found {each.observed}" for each in losses]
    reasons += [each.message for each in verdict.findings if not each.waived]
    why = f" ({'; '.join(reasons)})" if reasons else ""
    if proof.kind == "near_miss" and {each.id for each in losses} != {*proof.loses}:
        return f"should lose exactly {', '.join(proof.loses)}{why}"
    if proof.kind == "hedge":
        worst = min(each.score or 0.0 for each in alone)
        if worst == 1:
            return "each candidate passes alone, so this is no hedge"
        if score > worst:
            return f"scored {score:g}, above the {worst:g} of its worst candidate"
    if proof.kind == "damage" and score == 1:
        return _PASSES_DAMAGED
    if proof.rule is not None and not _took_effect(proof.rule, verdict):
        return f"{proof.rule} did not take effect{why}"
    stated = proof.score(values) if callable(proof.score) else proof.score
    if stated is not None and not math.isclose(
        score, stated, abs_tol=_TOLERANCE * (0 < stated < 1)
    ):
        return f"scored {score:g}, not {stated:g}{why}"
    return None


def _took_effect(rule: str, verdict: Verdict) -> bool:
    score = verdict.score or 0.0
    if any(veto.id == rule and veto.earned != 1 for veto in verdict.vetoes):
        return score == 0
    match next((f.effect for f in verdict.findings if f.rule == rule and not f.waived), None):
        case Disqualify():
            return verdict.status == "disqualified"
        case Cap(score=cap):
            return score <= cap
        case Scale():
            return score < 1
        case effect:
            return effect == Note()
