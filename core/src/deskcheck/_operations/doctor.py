"""`doctor`: which tasks a machine can run, and what the rest are missing."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Sequence
from typing import Any, Literal

from msgspec import Struct

from deskcheck._errors import DeskcheckError, UsageError
from deskcheck._machines.base import Machine, MachineSpec
from deskcheck._operations.connect import (
    MachineLike,
    open_machine,
    specify,
    suited,
    system_on_desktop,
)
from deskcheck._plugins.catalog import CatalogEntry
from deskcheck._plugins.plugin import Plugin
from deskcheck._plugins.registry import Registry, default_registry
from deskcheck._tasks.task import Task
from deskcheck.needs import Need, install_command


class Lack(Struct, frozen=True):
    """A prerequisite that is missing or could not be confirmed, and how to provide it."""

    what: str
    fix: str
    packages: tuple[str, ...] = ()


_BY_SCREEN = {"desktop", "browser", "touch"}
_NO_APP = Lack("an app that starts on a desktop", "Use another machine: the task opens none.")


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

    @property
    def install(self) -> str | None:
        """The shell command that installs, on Debian or Ubuntu, all that a package would mend."""
        lacks = (lack for each in self.tasks for lack in each.missing)
        packages = [name for lack in lacks for name in lack.packages]
        return install_command(packages) if packages else None

    def require_ready(self) -> None:
        """Raise `UsageError`, with the next step, if any of the tasks is blocked."""
        if (blocked := next((each for each in self.tasks if each.missing), None)) is None:
            return
        wanted = "; ".join(lack.what for lack in blocked.missing)
        steps = [lack.fix for lack in blocked.missing if not lack.packages]
        steps += [f"Run: {self.install}"] if self.install else []
        raise UsageError("\n".join([f"{blocked.task} needs {wanted}.", *steps]))


def doctor(
    names: Sequence[str] = (), *, machine: MachineLike = "local", registry: Registry | None = None
) -> Checkup:
    """Look for the prerequisites of some tasks or families, or of all. Nothing is changed."""
    registry = registry or default_registry()

    def look(target: Machine, entries: Sequence[CatalogEntry]) -> Checkup:
        target.begin("before")
        target.facts()
        return examine(target, entries, registry.gather("advice"))

    return _survey(names, machine, registry, look)


def fit(
    names: Sequence[str] = (), *, machine: MachineLike = "local", registry: Registry | None = None
) -> Checkup:
    """Say which tasks `setup` refuses on a machine: they are `blocked`, and the rest are not.

    It is the part of `doctor` that binds. A task must list the machine's system. Only on a
    desktop, which nobody can mend once it has started, must its needs be met too.
    """
    return _survey(names, machine, registry or default_registry(), admit)


def admit(machine: Machine, entries: Iterable[CatalogEntry]) -> Checkup:
    """As `fit`, for a machine that is open already."""
    if machine.is_desktop:
        return examine(machine, entries)
    return Checkup(tuple(_by_system(machine, entry.task) for entry in entries), ())


def examine(
    machine: Machine,
    entries: Iterable[CatalogEntry],
    advice: Iterable[tuple[Plugin, Iterable[Need]]] = (),
) -> Checkup:
    """Probe a machine that is open already."""
    probes = _Probes(machine)
    diagnoses = [probes.diagnose(entry.task, entry.owner) for entry in entries]
    advised = [
        probes.probe(need, plugin)
        for plugin, needs in advice
        for need in needs
        if machine.os in need.systems
    ]
    return Checkup(tuple(diagnoses), tuple(lack for met, lack in advised if not met))


def _survey(
    names: Sequence[str],
    machine: MachineLike,
    registry: Registry,
    look: Callable[[Machine, Sequence[CatalogEntry]], Checkup],
) -> Checkup:
    """Open a machine as `setup` would for each task, and put together what is seen there."""
    spec, entries = specify(machine), list(registry.catalog.select(names))
    groups: dict[MachineSpec, list[CatalogEntry]] = {} if entries else {spec: []}
    for entry in entries:
        groups.setdefault(suited(spec, entry.task), []).append(entry)
    found: dict[Task[Any], Diagnosis] = {}
    advice: dict[Lack, None] = {}
    for each, group in groups.items():
        with open_machine(each, registry=registry) as target:
            checkup = look(target, group)
        found |= zip((entry.task for entry in group), checkup.tasks, strict=True)
        advice |= dict.fromkeys(checkup.advice)
    return Checkup(tuple(found[entry.task] for entry in entries), tuple(advice))


def _by_system(machine: Machine, task: Task[Any]) -> Diagnosis:
    if (obstacle := _obstacle(machine, task)) is None:
        return Diagnosis(task.id, "ready", (), ())
    return Diagnosis(task.id, "blocked", (obstacle,), ())


def _obstacle(machine: Machine, task: Task[Any]) -> Lack | None:
    """Return what rules a machine out for a task, whatever is installed on it."""
    system, systems = machine.os, " or ".join(task.systems)
    usual = system_on_desktop(task) if machine.is_desktop else system
    if system != usual and usual in task.systems:
        return Lack(f"a {usual} desktop", f"This one stands for {system}: leave out --os.")
    if system not in task.systems:
        if not machine.live:
            return Lack(systems, f"This folder stands for {system}: use --os {systems}.")
        is_for_wine = machine.is_desktop and "windows" in task.systems
        wine = ", and Wine cannot carry the task" if is_for_wine else ""
        return Lack(systems, f"Use a {systems} machine: this one runs {system}{wine}.")
    if not machine.is_desktop:
        return None
    is_opened = any(system in each.systems for each in task.launch)
    is_by_screen = _BY_SCREEN & {*task.labels.interfaces}
    if system != usual or (is_by_screen and not is_opened):
        return _NO_APP
    return None


class _Probes:
    """Probes each need once, however many tasks share it."""

    def __init__(self, machine: Machine) -> None:
        self._machine = machine
        self._known: dict[Need, tuple[bool | None, Lack]] = {}

    def diagnose(self, task: Task[Any], owner: Plugin) -> Diagnosis:
        if (fitting := _by_system(self._machine, task)).missing:
            return fitting
        system = self._machine.os
        needs = (*self._machine.needs, *task.needs)
        probed = [self.probe(need, owner) for need in needs if system in need.systems]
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
                has_apt = self._machine.os == "linux" or self._machine.is_desktop
                lack = Lack(need.what, need.fix, need.packages if has_apt else ())
                self._known[need] = met if met is None else bool(met), lack
            except DeskcheckError as error:
                self._known[need] = None, Lack(need.what, f"{need.fix} (Not checked: {error}.)")
        return self._known[need]
