"""From what a user calls a machine to the machine itself."""

from __future__ import annotations

import os
from contextlib import closing
from pathlib import Path
from typing import Any

from msgspec.structs import replace

from deskcheck._errors import UsageError
from deskcheck._machines.base import DESKTOP, LOCAL, Machine, MachineSpec
from deskcheck._machines.folder import FolderMachine
from deskcheck._machines.local import LocalMachine, host_system
from deskcheck._machines.paths import SYSTEMS, System
from deskcheck._plugins.registry import Registry, default_registry
from deskcheck._tasks.task import Task

MachineLike = MachineSpec | str | os.PathLike[str]


def specify(machine: MachineLike, stored: MachineSpec | None = None) -> MachineSpec:
    """Return a spec that works from any directory, taking what it lacks from a stored one.

    An empty address stands for the stored one, as `desktop` does for the episode's own desktop.
    """
    if isinstance(machine, MachineSpec):
        spec = machine
    else:  # as a path object, even `local` is a folder
        spec = MachineSpec(machine if isinstance(machine, str) else _absolute(machine))
    if stored is not None:
        if spec.os not in {None, stored.os}:
            raise UsageError(
                f"the episode was set up on {stored.os}, not {spec.os}: leave out --os"
            )
        if spec.address == DESKTOP and stored.kind != DESKTOP:
            raise UsageError(
                "the episode was not set up on a desktop: leave out --machine, "
                "or give ./desktop for a folder of that name"
            )
        address = stored.address if spec.address in {"", DESKTOP} else spec.address
        spec = replace(spec, address=address, os=stored.os, home=spec.home or stored.home)
        if address == stored.address:
            spec = replace(spec, disposable=stored.disposable)
        if spec.is_folder:
            spec = replace(spec, recordings=spec.recordings or stored.recordings)
    if not spec.address:
        raise UsageError("--machine is empty: give 'local' or a folder")
    if spec.os not in {None, *SYSTEMS}:
        raise UsageError(f"there is no system {spec.os!r}: use {', '.join(SYSTEMS)}")
    if spec.is_folder and spec.address.isalpha() and not Path(spec.address).exists():
        _refuse_a_slip(spec.address)
    address = _absolute(spec.address) if spec.is_folder else spec.address
    return replace(spec, address=address, recordings=spec.recordings and _absolute(spec.recordings))


def system_for(task: Task[Any], wanted: System | None) -> System:
    """Return the system that a folder stands for: by default the grader's, if the task lists it."""
    if wanted is None:
        return host_system() if host_system() in task.systems else task.systems[0]
    if wanted not in task.systems:
        raise UsageError(
            f"{task.id} does not run on {wanted}: use --os {' or '.join(task.systems)}"
        )
    return wanted


def system_on_desktop(task: Task[Any]) -> System:
    """Return the system that a desktop stands for.

    It is Windows for a task that lists it and not Linux, and says how its apps first start there.
    """
    starts = any(each.first_start and "windows" in each.systems for each in task.launch)
    needs_wine = "windows" in task.systems and "linux" not in task.systems
    return "windows" if starts and needs_wine else "linux"


def suited(spec: MachineSpec, task: Task[Any]) -> MachineSpec:
    """Give a folder or a desktop the system that it stands for in a task, unless it has one."""
    if spec.os is None and spec.is_folder:
        return replace(spec, os=system_for(task, None))
    if spec.os is None and spec.kind == DESKTOP:
        return replace(spec, os=system_on_desktop(task))
    return spec


def open_machine(machine: MachineLike, *, registry: Registry | None = None) -> closing[Machine]:
    """Open `local`, a folder or a plugin's address, for the length of a `with` block."""
    spec = specify(machine)
    if spec.address == LOCAL:
        return closing(LocalMachine(spec))
    if spec.is_folder:
        return closing(FolderMachine(spec))
    if found := (registry or default_registry()).first("open_machine", spec=spec):
        return closing(found[1])
    if spec.kind == DESKTOP:
        raise UsageError("a desktop needs its plugin: install deskcheck-desktop")
    raise UsageError(
        f"no installed plugin opens {spec.kind}:// machines: "
        "install one, or give 'local' or a folder"
    )


def _refuse_a_slip(name: str) -> None:
    """Refuse a mistyped kind, which would pass for a new folder that no GUI agent can work."""
    from difflib import get_close_matches

    if meant := get_close_matches(name.lower(), (DESKTOP, LOCAL), cutoff=0.8):
        raise UsageError(f"there is no machine {name}: give {meant[0]}, or ./{name} for a folder")


def _absolute(path: str | os.PathLike[str]) -> str:
    return str(Path(path).expanduser().absolute())
