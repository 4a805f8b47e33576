"""`collect`: recording a machine's state in an episode."""

from __future__ import annotations

import time
from collections.abc import Iterable
from datetime import timedelta
from functools import partial
from os import PathLike
from pathlib import Path
from typing import Any, Literal, cast

from msgspec import Struct
from msgspec.structs import replace

from deskcheck._episodes.collector import Collector
from deskcheck._episodes.episode import Episode
from deskcheck._episodes.journal import Journal
from deskcheck._episodes.manifest import Evidence, Gap, Manifest, Record, storable
from deskcheck._episodes.placed import record_placed
from deskcheck._episodes.run import Run
from deskcheck._episodes.saved import ReplayExtras, require_room, save_run
from deskcheck._episodes.trajectory import Trajectory, relocated
from deskcheck._errors import BadEvidence, GraderError, UsageError, log
from deskcheck._machines.base import Machine
from deskcheck._machines.recordings import Recorder
from deskcheck._operations.connect import MachineLike, open_machine, specify
from deskcheck._plugins.registry import Registry, default_registry
from deskcheck._tasks.attached import AttachedRule


class Collected(Struct, frozen=True):
    """What was recorded.

    Attributes:
        episode: The episode's folder.
        phase: Which state it was.
        items: How many files, commands and other items were recorded.
        gaps: For each thing that could not be, the reason.
    """

    episode: str
    phase: Literal["before", "after"]
    items: int
    gaps: dict[str, str]


def collect(
    episode: str | PathLike[str],
    *,
    machine: MachineLike = "",
    before: bool = False,
    message: str | bytes | None = None,
    transcript: str | bytes | None = None,
    audit: str | PathLike[str] | None = None,
    force: bool = False,
    record: str | PathLike[str] | None = None,
    ending: str | None = None,
    duration: float | None = None,
    registry: Registry | None = None,
) -> Collected:
    """Record the state that the agent left. If this fails, the episode stays as it was.

    Args:
        episode: The episode's folder.
        machine: Where the machine is now, if it has moved since setup.
        before: Record the start again instead, after a harness's own set-up.
        message: The agent's final message.
        transcript: The record of its steps.
        audit: A process log of the run, for a plugin that reads them.
        force: Replace an end state that was already recorded.
        record: A folder in which to save the run too, for `proofs.recorded` to replay.
        ending: How the agent's turn ended, for its `Trajectory`.
        duration: The seconds that it took, likewise.
        registry: The plugins to use.
    """
    registry, folder = registry or default_registry(), Episode(episode)
    folder.require()
    if before and (message, transcript, audit) != (None, None, None):
        raise UsageError("a message, transcript or log belongs to the end: leave out --before")
    if audit is not None and not Path(audit).is_file():
        raise UsageError(f"there is no file {audit}: check --audit")
    phase: Literal["before", "after"] = "before" if before else "after"
    with folder.changing():
        manifest = folder.load()[0]
        start = _open_start(folder, manifest, before=before, force=force)
        run = Run.resume(registry, folder, manifest)
        for name in () if before else start.plugins:
            registry.require(name)
        if record is not None:
            require_room(Path(record), manifest)
        with open_machine(specify(machine, manifest.machine), registry=registry) as target:
            target.begin(phase)
            recorder = Recorder(target)
            source = target if record is None else cast("Machine", recorder)
            audit_log = None if audit is None else Path(audit)
            state = record_state(run, source, phase, start.placed, audit_log)
            if before:
                manifest.before = state
            else:
                manifest.after = state
                manifest.trajectory = _kept(target.trajectory(), folder, ending, duration)
        if message is not None:
            manifest.message = folder.evidence.put(_encoded(message))
        if transcript is not None:
            manifest.transcript = folder.evidence.put(_encoded(transcript))
        folder.save(manifest)
        if record is not None:
            save_run(Path(record), manifest, folder.evidence, phase, recorder.recording)
    return _summary(storable(str(episode)), phase, state)


def record_state(
    run: Run,
    machine: Machine,
    phase: Literal["before", "after"],
    placed: Iterable[str] | None,
    audit_log: Path | None = None,
) -> Record:
    """Have every plugin collect, and look at what setup `placed`. The caller saves it."""
    began, facts, owner = time.monotonic(), machine.facts(), run.owner
    record = Record(facts=facts, finished=facts.now, plugins={owner.name: owner.version})
    saved = ReplayExtras.restored(machine, record, run.episode.evidence)
    collector = partial(Collector[Any], run, machine, saved=saved, phase=phase)
    # The task's own goes last: the others should not see it quit an app or open a panel.
    attached = run.attached
    for plugin in sorted(run.registry.plugins.values(), key=lambda each: each is owner):
        rules = [rule for attacher, rule in attached if attacher is plugin]
        if not (rules or plugin.attends("collect_state", owner)):
            continue
        owned = plugin is owner
        evidence = collector(record, plugin=None if owned else plugin.name, audit_log=audit_log)
        try:
            with plugin.blamed("collect_state"):
                _note(rules, evidence)
                plugin.call("collect_state", evidence=evidence, owned=owned)
        except BadEvidence as error:
            raise GraderError(f"the plugin {plugin.name} could not collect: {error}") from error
        audit_log = evidence.take_audit_log()
        if record.others.get(plugin.name) == Evidence():
            del record.others[plugin.name]
        else:
            record.plugins[plugin.name] = plugin.version
    if placed is not None:
        record.placed = record_placed(run, placed, record, collector)
    for reader, _ in map(run.registry.view, run.instance.task.views):
        record.plugins[reader.name] = reader.version
    if audit_log is not None:
        log.warning("no installed plugin reads process logs, so --audit was not recorded")
    machine.facts()  # had it gone away meanwhile, its files would have seemed absent
    record.finished = facts.now + timedelta(seconds=time.monotonic() - began)
    record.replayed = machine.replayed
    if machine.disposable and phase == "after":
        record.blame_the_agent()
    return record


def _note(rules: Iterable[AttachedRule], evidence: Collector[Any]) -> None:
    """Record that some attached rules bind the episode, with what they read."""
    for each in rules:
        evidence.add(each.mark, each.rule.reason.encode())
        if each.collect is not None:
            each.collect(evidence)


def _kept(
    seen: Trajectory | None, episode: Episode, ending: str | None, duration: float | None
) -> Trajectory | None:
    """Store the screens that a machine saw, and add what only the agent's runner knows."""
    if (seen, ending, duration) == (None, None, None):
        return None
    turn = relocated(seen or Trajectory(), lambda png: episode.evidence.put(Path(png).read_bytes()))
    duration = turn.duration if duration is None else round(duration, 3)
    return replace(turn, ending=ending or turn.ending or "finished", duration=duration)


def _open_start(episode: Episode, manifest: Manifest, *, before: bool, force: bool) -> Record:
    """Return the recorded start of an episode that can still be collected into."""
    where = episode.folder
    if manifest.before is None:
        raise UsageError(f"setup of {where} never finished: reset it, and set up a new episode")
    if manifest.after is not None and before:
        raise UsageError(f"{where} has its end state, so its start is fixed: set up a new episode")
    if manifest.after is not None and not force:
        raise UsageError(
            f"{where} already has its end state: grade it without --machine, "
            "or pass --force to replace it"
        )
    if Journal(where).was_reset:
        raise UsageError(f"{where} was reset, so the agent's work is gone: set up a new episode")
    return manifest.before


def _encoded(text: str | bytes) -> bytes:
    return storable(text).encode() if isinstance(text, str) else text


def _summary(episode: str, phase: Literal["before", "after"], record: Record) -> Collected:
    gaps: dict[str, Gap | None] = {}
    for part in record.parts:
        gaps |= {path: file.gap for path, file in part.files.items()}
        gaps |= {tree.folder: tree.gap for tree in part.trees if tree.gap} | part.gaps
    count = sum(
        sum(file.info is not None for file in part.files.values())
        + len(part.commands)
        + len(part.items)
        for part in (record, *record.others.values())
    )
    return Collected(episode, phase, count, {name: gap.reason for name, gap in gaps.items() if gap})
