"""`setup` and `reset`: changing a machine for a task, and changing it back."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from os import PathLike
from pathlib import Path
from typing import Any

from msgspec import Struct
from msgspec.structs import replace

from deskcheck._episodes.episode import Episode
from deskcheck._episodes.journal import Journal
from deskcheck._episodes.manifest import storable
from deskcheck._episodes.run import Run
from deskcheck._episodes.stage import Stage
from deskcheck._errors import BadEvidence, DeskcheckError, GraderError, Unavailable, UsageError, log
from deskcheck._machines.base import Machine
from deskcheck._machines.paths import System
from deskcheck._operations.collect import record_state
from deskcheck._operations.connect import MachineLike, open_machine, specify, suited
from deskcheck._operations.doctor import admit
from deskcheck._plugins.registry import Registry, default_registry
from deskcheck._tasks.task import Launch


class Opening(Struct, frozen=True):
    """An app that should be open when the agent starts, and whether setup opened it."""

    app: str
    command: tuple[str, ...]
    opened: bool


class Prepared(Struct, frozen=True, kw_only=True):
    """A machine that is ready for an agent.

    Attributes:
        task: The task's id.
        seed: The instance's seed.
        os: The machine's system.
        episode: The episode's folder.
        instruction: What to tell the agent.
        files: The fixtures that were placed.
        launch: What should be open.
        machine: The machine's address. For `desktop`, that of the one made for this episode.
    """

    task: str
    seed: int
    os: System
    episode: str
    instruction: str
    files: tuple[str, ...]
    launch: tuple[Opening, ...]
    machine: str


class Restored(Struct, frozen=True):
    """What a reset did.

    Attributes:
        episode: The episode's folder.
        restored: The machine paths that are again as they were before setup.
        set_aside: Copies of all that it removed, apart from setup's own fixtures.
    """

    episode: str
    restored: tuple[str, ...]
    set_aside: tuple[str, ...]


def setup(
    task: str,
    machine: MachineLike,
    episode: str | PathLike[str],
    *,
    seed: int = 0,
    parameters: Mapping[str, str] | None = None,
    labels: Mapping[str, str] | None = None,
    force: bool = False,
    open_apps: bool = False,
    unconfined: bool = False,
    hidden: bool = False,
    registry: Registry | None = None,
) -> Prepared:
    """Place a task's starting state on a machine, and record it in a new episode.

    A task that does not `fit` the machine is refused. If setup fails, the machine is put back.

    Args:
        task: An id, a catalog id or a task file.
        machine: `local`, `desktop`, a folder, a plugin's address, or a `MachineSpec`.
        episode: A new or empty folder, out of the agent's reach.
        seed: Which instance.
        parameters: What only the operator knows.
        labels: Copied into the verdict, such as the agent's name.
        force: Replace what is in the way, keeping it for `reset` to put back.
        open_apps: Start the task's apps, on a machine that runs programs. A desktop always does.
        unconfined: Go on though the agent can reach the episode. The verdict will say so.
        hidden: Go on, because the caller confines the agent and hides the episode from it.
        registry: The plugins to use.
    """
    registry = registry or default_registry()
    entry, folder = registry.catalog.find(task), Episode(episode)
    spec = suited(specify(machine), entry.task)
    with open_machine(spec, registry=registry) as target:
        admit(target, [entry]).require_ready()
        if target.reaches(folder.folder) and not (unconfined or hidden):
            raise UsageError(
                f"the episode holds the answer, and an agent on this machine could read {episode}. "
                "Use --machine desktop, keep the episode outside the machine, or give the agent an "
                "account of its own and name its --home. To go on all the same, pass --unconfined"
            )
        with entry.owner.blamed("draw"):
            instance = entry.task.at(seed, target.os, parameters)
            run = Run.begin(registry, folder, entry.owner, instance, replace(spec, os=target.os))
        run.manifest.labels = {storable(k): storable(v) for k, v in (labels or {}).items()}
        run.manifest.unconfined = unconfined
        try:
            with folder.creating():
                if entry.source is not None:
                    run.manifest.task_file = folder.evidence.put(entry.source)
                files, openings = _stage(run, target, force=force, open_apps=open_apps)
        except DeskcheckError:
            folder.tidy()
            raise
    return Prepared(
        task=entry.task.id,
        seed=seed,
        os=target.os,
        episode=storable(str(episode)),
        instruction=run.manifest.instruction,
        files=tuple(dict.fromkeys(files)),
        launch=tuple(openings),
        machine=storable(run.manifest.machine.address),
    )


def reset(
    episode: str | PathLike[str], *, machine: MachineLike = "", registry: Registry | None = None
) -> Restored:
    """End the programs that setup started, and put back what it changed.

    The episode can still be graded, and no file is lost.

    Args:
        episode: The episode's folder.
        machine: Where the machine is now, if it has moved.
        registry: The plugins to use.
    """
    registry, folder = registry or default_registry(), Episode(episode)
    folder.require()
    with folder.changing():
        run = Run.resume(registry, folder, folder.load()[0])
        journal = Journal(folder.folder)
        if journal.was_reset and journal.is_empty:
            return Restored(storable(str(episode)), (), ())
        with open_machine(specify(machine, run.manifest.machine), registry=registry) as target:
            if not target.disposable:
                target.facts()  # a disk that is no longer mounted must not be given the only copies
            restored, set_aside = _unwind(run, target, journal)
    copies = tuple(storable(str(copy)) for copy in set_aside)
    return Restored(storable(str(episode)), tuple(restored), copies)


def _stage(
    run: Run, machine: Machine, *, force: bool, open_apps: bool
) -> tuple[list[str], list[Opening]]:
    """Set up, record "before" and open the apps, or leave no trace."""
    manifest, journal = run.manifest, Journal(run.episode.folder)
    stage: Stage[Any] = Stage(run, machine, journal, force=force)
    machine.track(journal.started)
    launches = _launches(run.instance.task.launch, machine)
    if address := machine.attach(run.episode.folder, launches):
        manifest.machine = replace(manifest.machine, address=address)
    run.episode.save(manifest)  # first, so that `reset` can follow a setup that was killed
    try:
        machine.begin("before")
        if not machine.live and manifest.machine.home is None:
            machine.make_folder("~")
        machine.facts()
        if (prepare := run.instance.task.setup) is not None:
            with run.owner.blamed("setup"):
                prepare(stage)
        journal.save()
        with run.owner.blamed("changes"):
            guarded = run.instance.guarded(stage.files)
        manifest.before = record_state(run, machine, "before", guarded)
        openings = [_open(each, machine, wanted=open_apps) for each in launches]
        run.episode.save(manifest)
    except BaseException as error:
        _roll_back(run, machine, journal, error)
        if isinstance(error, BadEvidence):
            raise UsageError(
                f"setup cannot use {error.where or 'what is on the machine'}: {error}"
            ) from error
        raise
    return stage.files, openings


def _unwind(run: Run, machine: Machine, journal: Journal) -> tuple[list[str], list[Path]]:
    """Reverse what setup did."""

    def undo(data: object) -> None:
        if (reverse := run.instance.task.undo) is None:
            raise GraderError(f"{run.manifest.task} has no undo: install the plugin that had")
        with run.owner.blamed("undo"):
            reverse(machine, run.instance, data)

    machine.begin("reset")
    return journal.unwind(machine, undo)


def _roll_back(run: Run, machine: Machine, journal: Journal, cause: BaseException) -> None:
    try:
        _unwind(run, machine, journal)
    except (DeskcheckError, OSError) as error:
        raise GraderError(
            f"setup stopped ({cause}), and could not undo its work ({error}): "
            f"mend that, then run `deskcheck reset {run.episode.folder}`"
        ) from cause
    journal.discard()
    run.episode.discard()


def _launches(launches: Sequence[Launch], machine: Machine) -> list[Launch]:
    here = (each for each in launches if machine.os in each.systems)
    return [each for each in here if machine.is_desktop or not each.desktop_only]


def _open(launch: Launch, machine: Machine, *, wanted: bool) -> Opening:
    if wanted or machine.is_desktop:
        try:
            machine.launch(launch)
        except Unavailable as error:
            if machine.is_desktop:
                raise
            log.warning("%s was not opened: %s", launch.app, error)
        else:
            return Opening(launch.app, launch.command, opened=True)
    return Opening(launch.app, launch.command, opened=False)
