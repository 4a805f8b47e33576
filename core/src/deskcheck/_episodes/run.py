"""An episode together with its task, and what the task's code can ask of it at every step."""

from __future__ import annotations

from collections.abc import Mapping
from typing import TYPE_CHECKING, Any, Generic, TypeVar

import msgspec
from msgspec import Struct
from msgspec.structs import replace

from deskcheck._episodes.episode import Episode
from deskcheck._episodes.manifest import FORMAT, Manifest
from deskcheck._errors import GraderError
from deskcheck._machines.base import MachineSpec
from deskcheck._machines.paths import System
from deskcheck._tasks.attached import AttachedRule
from deskcheck._tasks.rules import EvidenceRule
from deskcheck._tasks.task import Instance, Task
from deskcheck._version import VERSION

if TYPE_CHECKING:
    from deskcheck._plugins.plugin import Plugin
    from deskcheck._plugins.registry import Registry

T = TypeVar("T")
V = TypeVar("V")


class Run(Struct, frozen=True):
    """An open episode: its folder and manifest, its task's instance, and that task's plugin."""

    registry: Registry
    episode: Episode
    manifest: Manifest
    owner: Plugin
    instance: Instance[Any]

    @classmethod
    def begin(
        cls,
        registry: Registry,
        episode: Episode,
        owner: Plugin,
        instance: Instance[Any],
        machine: MachineSpec,
    ) -> Run:
        """Make the run of a new episode. Nothing is written yet."""
        values = msgspec.json.encode(instance.values)
        msgspec.json.decode(values, type=instance.task.values)  # or it could never be graded
        manifest = Manifest(
            format=FORMAT,
            core=VERSION,
            task=instance.task.id,
            revision=instance.task.revision,
            plugin=owner.name,
            seed=instance.seed,
            os=instance.os,
            instruction=instance.instruction,
            values=msgspec.Raw(values),
            parameters=dict(instance.parameters),
            machine=machine,
            imported=instance.task.footing == "imported",
        )
        return cls(registry, episode, manifest, owner, instance)

    @classmethod
    def resume(cls, registry: Registry, episode: Episode, manifest: Manifest) -> Run:
        """Find the task that an episode was set up with."""
        owner = registry.require(manifest.plugin)
        source = episode.evidence.get(manifest.task_file) if manifest.task_file else None
        task = registry.catalog.of_episode(manifest.task, owner, source)
        run = cls(registry, episode, manifest, owner, _recorded_instance(task, manifest))
        # Whichever plugin reads process logs finds the rules on them among the task's.
        logged = [each.rule for _, each in run.attached if not isinstance(each.rule, EvidenceRule)]
        ruled = replace(task, rules=[*task.rules, *logged]) if logged else task
        return replace(run, instance=replace(run.instance, task=ruled))

    @property
    def attached(self) -> list[tuple[Plugin, AttachedRule]]:
        """The rules that plugins attach to the task; once it has a start, those noted there."""
        offered, start = self.registry.attached(self.manifest.task), self.manifest.before
        if start is None:
            return offered
        notes = {name: each.items for name, each in start.others.items()} | {
            self.owner.name: start.items
        }
        return [(p, rule) for p, rule in offered if rule.mark in notes.get(p.name, ())]


class Context(Generic[V]):
    """The base of `Stage`, `Collector`, `Case` and `Scene`.

    Attributes:
        task: The task.
        seed: Its seed.
        os: The machine's system.
        values: What the seed drew.
        parameters: What the operator supplied.
    """

    def __init__(self, instance: Instance[V], memo: dict[str, msgspec.Raw]) -> None:
        self.task: Task[V] = instance.task
        self.seed: int = instance.seed
        self.os: System = instance.os
        self.values: V = instance.values
        self.parameters: Mapping[str, str] = instance.parameters
        self._memo = memo

    def recall(self, name: str, kind: type[T]) -> T:
        """Return what setup noted with `Stage.remember`."""
        if name not in self._memo:
            raise GraderError(f"setup noted nothing as {name!r}: set the task up again")
        return msgspec.json.decode(self._memo[name], type=kind)


def _recorded_instance(task: Task[V], manifest: Manifest) -> Instance[V]:
    """Return the instance that an episode was set up with, without drawing it again."""
    oldest = task.oldest_revision or task.revision
    if not oldest <= manifest.revision <= task.revision:
        step = "upgrade it" if manifest.revision > task.revision else "use an earlier release"
        raise GraderError(
            f"the episode is of revision {manifest.revision} of {task.id}, and the plugin "
            f"{manifest.plugin} grades revisions {oldest} to {task.revision}: {step}"
        )
    try:
        values = msgspec.json.decode(manifest.values, type=task.values)
    except ValueError as error:
        raise GraderError(f"the episode's values do not fit {task.id}: {error}") from error
    return Instance(
        task=task, seed=manifest.seed, os=manifest.os, values=values, parameters=manifest.parameters
    )
