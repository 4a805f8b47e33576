"""Playing live proofs: in the real apps, each on a private desktop."""

from __future__ import annotations

from collections.abc import Iterator, Mapping, Sequence
from concurrent.futures import ThreadPoolExecutor
from os import PathLike
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

from msgspec.structs import replace

from deskcheck._episodes.episode import Episode
from deskcheck._episodes.run import Run
from deskcheck._errors import DeskcheckError, UsageError
from deskcheck._grading.verdict import Verdict
from deskcheck._machines.base import DESKTOP
from deskcheck._operations.connect import system_for
from deskcheck._operations.doctor import doctor
from deskcheck._operations.grade import collect_and_grade
from deskcheck._operations.setup import setup
from deskcheck._plugins.backends import backend
from deskcheck._plugins.catalog import CatalogEntry
from deskcheck._plugins.registry import Registry
from deskcheck._proofs.bench import proofs_of
from deskcheck._proofs.player import Player
from deskcheck._proofs.results import ProofResult, objection, place_for
from deskcheck._tasks.task import Task
from deskcheck.proofs import Play, ProofKind

IDLE = Play[Any]("untouched", "nothing done", lambda _: None, score=0)

_OWED: dict[ProofKind, str] = {"solution": "a live solution", "near_miss": "a live mistake"}


def prove_live(
    registry: Registry,
    selected: Mapping[str, CatalogEntry],
    seeds: Sequence[int],
    keep: str | PathLike[str] | None,
    jobs: int,
) -> Iterator[ProofResult]:
    """Play the live proofs of those tasks that have some, or whose footing says so."""
    plays = {
        name: live
        for name, entry in selected.items()
        if (live := proofs_of(entry).live) or entry.task.footing == "live"
    }
    if not plays:
        raise UsageError("none of these tasks has a live proof: leave out --live")
    checkup = doctor(list(plays), machine=DESKTOP, registry=registry)
    lacks = {each.task: "; ".join(lack.what for lack in each.missing) for each in checkup.tasks}
    if all(lacks.values()):
        checkup.require_ready()
    pool = ThreadPoolExecutor(jobs)
    try:
        started = {
            name: [
                pool.submit(hold, registry, name, seed, play, keep)
                for seed in seeds
                for play in (IDLE, *live)
                if play.seed in {None, seed}
            ]
            for name, live in plays.items()
            if not lacks[selected[name].task.id]
        }
        for name, live in plays.items():
            task = selected[name].task
            owed = {"solution"} if proofs_of(selected[name]).minimal else {*_OWED}
            for kind in _OWED.keys() & (owed - {play.kind for play in live}):
                yield replace(_unplayed(task, kind, _OWED[kind]), problem="there is none")
            if lacks[task.id]:
                unrun = _unplayed(task, "solution", "any live proof")
                yield replace(unrun, ok=None, problem=f"it needs {lacks[task.id]}")
            yield from (each.result() for each in started.get(name, ()))
    finally:
        pool.shutdown(cancel_futures=True)


def hold(
    registry: Registry, name: str, seed: int, play: Play[Any], keep: str | PathLike[str] | None
) -> ProofResult:
    """Play one live proof, and hold its verdict to what it must be."""
    task = registry.catalog.find(name).task
    result = replace(_unplayed(task, play.kind, play.name), seed=seed)
    episode = None if keep is None else place_for(result, keep)
    try:
        verdict = on_desktop(registry, name, seed, play, episode)[1]
    except DeskcheckError as error:
        result = replace(result, problem=str(error))
    else:
        problem = objection(play, task.draw(task.dice(seed)), verdict)
        if problem is None and play.rule is None and verdict.route != "clean":
            said = "".join(f": {finding.message}" for finding in verdict.findings[:1])
            problem = f"its route is {verdict.route}{said}"
        result = replace(result, score=verdict.score, ok=problem is None, problem=problem)
    return replace(result, episode=str(episode)) if episode and episode.exists() else result


def on_desktop(
    registry: Registry, name: str, seed: int, play: Play[Any], episode: Path | None = None
) -> tuple[str, Verdict]:
    """Set a task up on a new desktop, play on it, and return the instruction and the verdict."""
    with TemporaryDirectory(prefix="deskcheck-") as scratch, _desktops().Desktop() as desktop:
        folder = Episode(episode or Path(scratch, "episode"))
        prepared = setup(name, desktop.address, folder.folder, seed=seed, registry=registry)
        message = ""
        try:
            message = perform(Run.resume(registry, folder, folder.load()[0]), play)
        finally:  # the episode of a proof that broke off shows how far it got
            verdict = collect_and_grade(folder.folder, message=message, registry=registry)
        return prepared.instruction, verdict


def perform(run: Run, play: Play[Any]) -> str:
    """Play on an episode's desktop, and return the final message."""
    computer = _desktops().connect(run.episode.folder)
    player = Player(run.manifest.instruction, run.instance.values, computer.step)
    with run.owner.blamed("live proof"):
        play.act(player)
    return player.message


def _desktops() -> Any:
    if (found := backend("desktop")) is None:
        raise UsageError("a desktop needs its plugin: install deskcheck-desktop")
    return found


def _unplayed(task: Task[Any], kind: ProofKind, name: str) -> ProofResult:
    return ProofResult(task=task.id, seed=0, os=system_for(task, None), kind=kind, name=name)
