"""What a task's code can ask at every step, from setup to grading."""

from __future__ import annotations

from collections.abc import Mapping
from typing import Generic, TypeVar

import msgspec

from deskcheck._episodes.manifest import Manifest
from deskcheck._errors import GraderError
from deskcheck._machines.paths import System
from deskcheck._tasks.task import Instance, Task

T = TypeVar("T")
V = TypeVar("V")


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


def recorded_instance(task: Task[V], manifest: Manifest) -> Instance[V]:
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
