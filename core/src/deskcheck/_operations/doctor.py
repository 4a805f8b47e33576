"""`doctor`: which tasks a machine can run, and what the rest are missing."""

from __future__ import annotations

from collections.abc import Sequence
from typing import Any, Literal

from msgspec import Struct

from deskcheck._errors import DeskcheckError
from deskcheck._machines.base import Machine
from deskcheck._operations.connect import MachineLike, connect, specify
from deskcheck._plugins.plugin import Plugin
from deskcheck._plugins.registry import Registry, default_registry
from deskcheck._tasks.task import Task
from deskcheck.needs import Need


class Lack(Struct, frozen=True):
    """A prerequisite that is missing or could not be confirmed, and how to provide it."""

    what: str
    fix: str


class Diagnosis(Struct, frozen=True):
    """Whether a machine can run one task.

    Attributes:
        task: The task's id.
        status: `ready`, `blocked` by something missing, or `unconfirmed`.
        missing: What the machine is known to lack.
        unconfirmed: What only the operator can tell.
    """

    task: str
    status: Literal["ready", "unconfirmed", "blocked"]
    missing: tuple[Lack, ...]
    unconfirmed: tuple[Lack, ...]


class Checkup(Struct, frozen=True):
    """A diagnosis for each task, and what plugins recommend though no task requires it."""

    tasks: tuple[Diagnosis, ...]
    advice: tuple[Lack, ...]


def doctor(
    names: Sequence[str] = (), *, machine: MachineLike = "local", registry: Registry | None = None
) -> Checkup:
    """Look for the prerequisites of some tasks or families, or of all. Nothing is changed."""
    registry = registry or default_registry()
    listings = list(registry.catalog.select(names))
    with connect(specify(machine), registry) as target:
        target.begin("before")
        target.facts()
        probes = _Probes(target)
        diagnoses = [probes.diagnose(listing.task, listing.owner) for listing in listings]
        advised = [
            probes.probe(need, plugin)
            for plugin, needs in registry.gather("advice")
            for need in needs
            if target.os in need.systems
        ]
    return Checkup(tuple(diagnoses), tuple(lack for met, lack in advised if not met))


class _Probes:
    """Probes each need once, however many tasks share it."""

    def __init__(self, machine: Machine) -> None:
        self._machine = machine
        self._known: dict[Need, tuple[bool | None, Lack]] = {}

    def diagnose(self, task: Task[Any], owner: Plugin) -> Diagnosis:
        if (os := self._machine.os) not in task.systems:
            systems = " or ".join(task.systems)
            lack = Lack(systems, f"Use a {systems} machine: this one runs {os}.")
            return Diagnosis(task.id, "blocked", (lack,), ())
        probed = [self.probe(need, owner) for need in task.needs if os in need.systems]
        missing = tuple(lack for met, lack in probed if met is False)
        unconfirmed = tuple(lack for met, lack in probed if met is None)
        if missing:
            return Diagnosis(task.id, "blocked", missing, unconfirmed)
        return Diagnosis(task.id, "unconfirmed" if unconfirmed else "ready", (), unconfirmed)

    def probe(self, need: Need, plugin: Plugin) -> tuple[bool | None, Lack]:
        if need not in self._known:
            try:
                with plugin.blamed(f"probe for {need.what}"):
                    met = need.probe(self._machine) if need.probe else None
                self._known[need] = met if met is None else bool(met), Lack(need.what, need.fix)
            except DeskcheckError as error:
                self._known[need] = None, Lack(need.what, f"{need.fix} (Not checked: {error}.)")
        return self._known[need]
