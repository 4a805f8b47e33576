"""An episode together with its task, as every command after `setup` needs them."""

from __future__ import annotations

import time
from collections.abc import Callable, Iterable
from datetime import timedelta
from functools import partial
from pathlib import Path
from typing import Any, Literal

from msgspec import Struct

from deskcheck._episodes.collector import Collector
from deskcheck._episodes.context import recorded_instance
from deskcheck._episodes.episode import Episode
from deskcheck._episodes.journal import Journal
from deskcheck._episodes.manifest import Evidence, Manifest, Record
from deskcheck._episodes.placed import record_placed
from deskcheck._episodes.saved import Remainder
from deskcheck._errors import BadEvidence, GraderError, log
from deskcheck._machines.base import Machine
from deskcheck._plugins.plugin import Plugin
from deskcheck._plugins.registry import Registry
from deskcheck._tasks.task import Instance


class Run(Struct, frozen=True):
    """An open episode."""

    registry: Registry
    episode: Episode
    manifest: Manifest
    owner: Plugin
    instance: Instance[Any]

    @classmethod
    def resume(cls, episode: Episode, manifest: Manifest, registry: Registry) -> Run:
        """Find the task that an episode was set up with."""
        owner = registry.require(manifest.plugin)
        source = episode.evidence.get(manifest.task_file) if manifest.task_file else None
        task = registry.catalog.of_episode(manifest.task, owner, source)
        return cls(registry, episode, manifest, owner, recorded_instance(task, manifest))

    def record(
        self,
        machine: Machine,
        phase: Literal["before", "after"],
        audit_log: Path | None = None,
        *,
        placed: Iterable[str] | None = None,
    ) -> Record:
        """Have every plugin collect, and look at what setup `placed`. The caller saves it."""
        began, facts = time.monotonic(), machine.facts()
        record = Record(
            facts=facts, finished=facts.now, plugins={self.owner.name: self.owner.version}
        )
        saved = Remainder.restored(machine, record, self.episode.evidence)
        collector = partial(
            Collector,
            self.instance,
            self.manifest,
            machine,
            self.episode.evidence,
            saved=saved,
            phase=phase,
        )
        # The task's own goes last: the others should not see it quit an app or open a panel.
        for plugin in sorted(self.registry.implementing("collect_state"), key=self._is_owner):
            if not plugin.attends("collect_state", self.owner):
                continue
            owned = self._is_owner(plugin)
            evidence = collector(record, plugin=None if owned else plugin.name, audit_log=audit_log)
            try:
                with plugin.blamed("collect_state"):
                    plugin.call("collect_state", evidence=evidence, owned=owned)
            except BadEvidence as error:
                raise GraderError(f"the plugin {plugin.name} could not collect: {error}") from error
            audit_log = evidence.take_audit_log()
            if record.others.get(plugin.name) == Evidence():
                del record.others[plugin.name]
            else:
                record.plugins[plugin.name] = plugin.version
        if placed is not None:
            earlier = {path: self._as_placed(path) for path in placed}
            record.placed = record_placed(earlier, record, collector)
        for reader, _ in map(self.registry.view, self.instance.task.views):
            record.plugins[reader.name] = reader.version
        if audit_log is not None:
            log.warning("no installed plugin reads process logs, so --audit was not recorded")
        machine.facts()  # had it gone away meanwhile, its files would have seemed absent
        record.finished = facts.now + timedelta(seconds=time.monotonic() - began)
        record.replayed = machine.replayed
        if machine.disposable and phase == "after":
            record.blame_the_agent()
        return record

    def unwind(self, machine: Machine, journal: Journal) -> tuple[list[str], list[Path]]:
        """Reverse what setup did."""

        def undo(data: object) -> None:
            if (reverse := self.instance.task.undo) is None:
                raise GraderError(f"{self.manifest.task} has no undo: install the plugin that had")
            with self.owner.blamed("undo"):
                reverse(machine, self.instance, data)

        machine.begin("reset")
        return journal.unwind(machine, undo)

    def _as_placed(self, path: str) -> Callable[[], bytes] | None:
        start = self.manifest.before
        file = start.placed.get(path) if start and start.placed else None
        return partial(self.episode.evidence.get, file.content) if file and file.content else None

    def _is_owner(self, plugin: Plugin) -> bool:
        return plugin is self.owner
