"""Playing one end state through the real setup, collect and grade."""

from __future__ import annotations

import shutil
from contextlib import nullcontext
from datetime import timedelta
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

import msgspec
from msgspec import Struct

from deskcheck._episodes.episode import Episode
from deskcheck._episodes.run import Run
from deskcheck._episodes.saved import SavedRun
from deskcheck._errors import DeskcheckError, GraderError
from deskcheck._grading.case import Track
from deskcheck._grading.verdict import Verdict
from deskcheck._machines.base import MachineSpec
from deskcheck._machines.folder import FolderMachine
from deskcheck._machines.paths import System
from deskcheck._machines.recordings import Recording
from deskcheck._operations.collect import record_state
from deskcheck._operations.connect import system_for
from deskcheck._operations.grade import collect_and_grade
from deskcheck._operations.setup import setup
from deskcheck._plugins.catalog import CatalogEntry
from deskcheck._plugins.registry import Registry
from deskcheck._proofs.scene import Scene
from deskcheck._tasks.task import import_named
from deskcheck.proofs import Act, Proofs

_WORKING_TIME = timedelta(minutes=10)


class NoLogWriter(DeskcheckError):
    """A proof calls for a process log, and no installed plugin writes one."""


class Bench(Struct, frozen=True):
    """One instance of a task, on which end states are played.

    Attributes:
        registry: The plugins to use.
        name: What the task was asked for as, which may be a file.
        entry: The task.
        proofs: Its proofs.
        seed: The instance's seed.
        os: The system that the folder stands for.
    """

    registry: Registry
    name: str
    entry: CatalogEntry
    proofs: Proofs[Any]
    seed: int
    os: System

    def play(self, act: Act[Any], track: Track, episode: Path | None = None) -> Verdict:
        """Set up a fresh folder, let `act` work on it, and grade it into `episode` if given."""
        with (
            TemporaryDirectory(prefix="deskcheck-", ignore_cleanup_errors=True) as scratch,
            self.entry.owner.blamed("proof"),
            self.proofs.world() if self.proofs.world else nullcontext({}) as parameters,
        ):
            root, recordings = Path(scratch, "machine"), Path(scratch, "recordings")
            episode = episode or Path(scratch, "episode")
            # A path with a drive is none that Linux or macOS could have logged.
            home = "/home" if root.drive and self.os != "windows" else None
            spec = MachineSpec(str(root), self.os, home=home, recordings=str(recordings))
            recordings.mkdir()
            machine = FolderMachine(spec)
            machine.make_folder("~")
            instance = self.entry.task.at(self.seed, self.os, parameters)

            opening = Scene(instance, {}, machine, instance.instruction)
            if self.proofs.start is not None:
                self.proofs.start(opening)
            opening.recording.save(recordings, "before")
            machine.begin("before")
            prepared = setup(
                self.name,
                spec,
                episode,
                seed=self.seed,
                parameters=parameters,
                registry=self.registry,
            )

            manifest = Episode(episode).load()[0]
            began = manifest.records[0].finished
            scene = Scene(instance, manifest.memo, machine, manifest.instruction)
            scene.placed = prepared.files
            scene.set_facts(now=began + _WORKING_TIME)
            act(scene)
            _continued(opening.recording, scene.recording).save(recordings, "after")
            log = scene.audit_log
            if scene.processes:
                written = self.registry.first(
                    "write_process_log", os=self.os, processes=scene.processes, start=began
                )
                if written is None:
                    raise NoLogWriter("it needs a plugin that reads process logs")
                log = written[1]
            if log is not None:
                Path(scratch, "audit.log").write_bytes(log)
            return collect_and_grade(
                episode,
                message=scene.message,
                transcript=scene.transcript,
                audit=None if log is None else Path(scratch, "audit.log"),
                track=track,
                registry=self.registry,
            )

    def replay(self, saved: Path, track: Track, episode: Path | None = None) -> Verdict:
        """Collect a saved run's two states from their folders, and grade them."""
        about = SavedRun.load(saved)
        with TemporaryDirectory(prefix="deskcheck-", ignore_cleanup_errors=True) as scratch:
            folder = Episode(episode or Path(scratch, "episode"))
            saved = shutil.copytree(saved, Path(scratch, "saved"), symlinks=True)
            for phase in ("before", "after"):  # git keeps no empty folder
                (saved / phase / "home").mkdir(parents=True, exist_ok=True)
            instance = self.entry.task.at(about.seed, about.os, about.parameters)
            before, after = (
                MachineSpec(str(saved / phase), about.os, recordings=str(saved / "recordings"))
                for phase in ("before", "after")
            )
            run = Run.begin(self.registry, folder, self.entry.owner, instance, before)
            run.manifest.memo = about.memo
            with folder.creating():
                machine = FolderMachine(before)
                machine.begin("before")
                run.manifest.before = record_state(run, machine, "before", about.placed)
                folder.save(run.manifest)
            return collect_and_grade(
                folder.folder,
                machine=after,
                message=about.message,
                track=track,
                registry=self.registry,
            )


def proofs_of(entry: CatalogEntry) -> Proofs[Any]:
    """Load a task's proofs."""
    if (source := entry.task.proofs) is None:
        return Proofs(())
    with entry.owner.blamed(f"proofs of {entry.task.id}"):
        proofs = import_named(source) if isinstance(source, str) else source
    if not isinstance(proofs, Proofs):
        raise GraderError(f"{source} is not a Proofs: mend the task {entry.task.id}")
    return proofs


def systems_of(entry: CatalogEntry, proofs: Proofs[Any]) -> tuple[System, ...]:
    """Return the systems that a folder stands for in a task's proofs."""
    task = entry.task
    named = tuple(system for system in task.systems if system in task.platforms)
    return proofs.systems or named or (system_for(task, None),)


def _continued(start: Recording, end: Recording) -> Recording:
    """Return the end's answers, and for anything else the start's."""
    scripted = {reply.argv for reply in end.commands}
    commands = [reply for reply in start.commands if reply.argv not in scripted] + end.commands
    return msgspec.structs.replace(
        end, facts=start.facts | end.facts, commands=commands, ui=start.ui | end.ui
    )
