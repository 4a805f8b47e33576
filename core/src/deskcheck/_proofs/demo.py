"""`demo` and `solve`: having a task's own solution stand in for an agent."""

from __future__ import annotations

import os
import secrets
import subprocess
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from os import PathLike
from typing import Any

from msgspec import Struct

from deskcheck._episodes.episode import Episode
from deskcheck._episodes.run import Run
from deskcheck._errors import DeskcheckError, UsageError, log
from deskcheck._grading.verdict import Verdict
from deskcheck._machines.base import DESKTOP
from deskcheck._machines.folder import FolderMachine
from deskcheck._operations.doctor import doctor
from deskcheck._operations.listing import show
from deskcheck._plugins.catalog import CatalogEntry
from deskcheck._plugins.registry import Registry, default_registry
from deskcheck._proofs import live
from deskcheck._proofs.bench import Bench, proofs_of, systems_of
from deskcheck._proofs.prove import UNTOUCHED
from deskcheck._proofs.scene import Scene
from deskcheck.proofs import Play


class Demonstration(Struct, frozen=True):
    """One end state of the demo: the instruction, what was done about it, and the verdict."""

    instruction: str
    done: str
    verdict: Verdict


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
    proofs = proofs_of(entry)
    if agree is not None and (solution := proofs.first_live_solution()):
        try:
            _prepare_desktop(registry, entry.task.id, agree)
            return _on_desktops(registry, entry, solution)
        except DeskcheckError as error:
            log.warning("no desktop could start, so the demo goes on without one: %s", error)
    system = systems_of(entry, proofs)[0]
    bench = Bench(registry, entry.task.id, entry, proofs, 0, system)
    instruction = show(entry.task.id, os=system, registry=registry).instruction
    usable = [proof for proof in proofs.proofs if system in proof.systems and not proof.saved]
    firsts = (
        next((proof for proof in usable if proof.kind == kind), UNTOUCHED)
        for kind in ("solution", "near_miss")
    )
    return [Demonstration(instruction, p.name, bench.play(p.act, p.track)) for p in firsts]


def solve(
    episode: str | PathLike[str], *, task: str | None = None, registry: Registry | None = None
) -> str:
    """Play a task's first solution on the desktop or the folder that an episode was set up on.

    On a desktop it works the real app. In a folder only files change: what the solution scripts
    for commands and UI trees is dropped.

    Args:
        episode: The episode's folder.
        task: Its task, as `setup` was given it. A task file needs this, as no episode has its runs.
        registry: The plugins to use.

    Returns:
        The solution's final message.
    """
    folder = Episode(episode)
    manifest = folder.load()[0]
    if not (manifest.machine.is_folder or manifest.machine.kind == DESKTOP):
        raise UsageError(
            "a solution is played only on a desktop or a folder: set the task up on one"
        )
    run = Run.resume(registry or default_registry(), folder, manifest)
    own = CatalogEntry(run.instance.task, run.owner)
    proofs = proofs_of(own if task is None else run.registry.catalog.find(task))
    if manifest.machine.kind == DESKTOP:
        if (play := proofs.first_live_solution()) is None:
            raise UsageError(f"{manifest.task} has no live solution: add one to its proofs")
        return live.perform(run, play)
    if (proof := proofs.first_solution(manifest.os, manifest.seed)) is None:
        raise UsageError(
            f"{manifest.task} has no solution for {manifest.os}: add one to its proofs"
        )
    scene = Scene(
        run.instance, manifest.memo, FolderMachine(manifest.machine), manifest.instruction
    )
    with run.owner.blamed("proof"):
        proof.act(scene)
    return scene.message


def _prepare_desktop(registry: Registry, task: str, agree: Callable[[str], bool]) -> None:
    """Install what a desktop lacks, if that is agreed to."""
    checkup = doctor([task], machine=DESKTOP, registry=registry)
    if checkup.install and agree(checkup.install):
        quiet = os.environ | {"DEBIAN_FRONTEND": "noninteractive"}
        subprocess.run(checkup.install, shell=True, env=quiet, check=False)
        checkup = doctor([task], machine=DESKTOP, registry=registry)
    checkup.require_ready()


def _on_desktops(
    registry: Registry, entry: CatalogEntry, solution: Play[Any]
) -> list[Demonstration]:
    """Play the solution, and beside it an idle agent, at one secret seed."""
    seed, apps = secrets.randbits(48), " and ".join(entry.task.labels.apps)

    def demonstrate(play: Play[Any], agent: str) -> Demonstration:
        instruction, verdict = live.on_desktop(registry, entry.task.id, seed, play)
        return Demonstration(instruction, f"{agent} the real {apps}, on a private desktop", verdict)

    with ThreadPoolExecutor() as pool:
        agents = ("a scripted agent worked", "an idle agent sat at")
        return list(pool.map(demonstrate, (solution, live.IDLE), agents))
