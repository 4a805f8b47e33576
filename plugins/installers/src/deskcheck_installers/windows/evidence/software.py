"""What is installed and what is running: each thing's collector, and beside it its reader."""

from __future__ import annotations

from collections.abc import Mapping
from typing import Any

from deskcheck import Collector, Snapshot
from deskcheck_installers.windows.evidence import commands, registry
from deskcheck_installers.windows.readers import features, packages, processes, programs
from deskcheck_installers.windows.readers.features import Feature
from deskcheck_installers.windows.readers.packages import Package
from deskcheck_installers.windows.readers.programs import Program

PROGRAMS = "the Uninstall keys"
PACKAGES = "the user's AppX packages"
FEATURES = "the optional features"
PROCESSES = "the running processes"


def collect_programs(evidence: Collector[Any]) -> None:
    """Record the desktop programs."""
    registry.collect(evidence, programs.BRANCHES)


def programs_in(state: Snapshot, name: str | None = None) -> list[Program]:
    """Return the desktop programs, or those of one name."""
    found = state.shared(_programs)
    return [each for each in found if name is None or each.name.lower() == name.lower()]


def _programs(state: Snapshot) -> list[Program]:
    return programs.programs(registry.read(state, *programs.BRANCHES))


def collect_packages(evidence: Collector[Any]) -> None:
    """Record the user's packages."""
    if not commands.ask(evidence, PACKAGES, packages.command(evidence.machine.facts().home)):
        registry.collect(evidence, [packages.REPOSITORY])


def packages_in(state: Snapshot) -> Mapping[str, Package]:
    """Return the user's packages, by name in lower case."""
    return state.shared(_packages)


def _packages(state: Snapshot) -> dict[str, Package]:
    found = commands.answer(state, PACKAGES, packages.read_packages)
    if found is None:
        found = packages.packages(registry.read(state, packages.REPOSITORY))
    if not found:
        raise registry.lack(
            state, "no AppX package is listed, though Windows has many", "check --home"
        )
    return {package.name.lower(): package for package in found}


def collect_features(evidence: Collector[Any]) -> None:
    """Record the optional features."""
    if not commands.ask(evidence, FEATURES, features.COMMAND):
        registry.collect(evidence, features.BRANCHES)


def feature_in(state: Snapshot, name: str) -> Feature:
    """Return one optional feature."""
    for feature in state.shared(_features):
        if feature.name.lower() == name.lower():
            return feature
    raise registry.lack(
        state, f"this Windows has no feature {name}", "use an edition and a build that do"
    )


def _features(state: Snapshot) -> list[Feature]:
    found = commands.answer(state, FEATURES, features.read_features)
    return features.features(registry.read(state, *features.BRANCHES)) if found is None else found


def collect_processes(evidence: Collector[Any]) -> None:
    """Record what is running."""
    commands.ask(evidence, PROCESSES, processes.COMMAND)


def running_in(state: Snapshot) -> set[str] | None:
    """Return the running programs' file names in lower case, or None for a disk at rest."""
    found = commands.answer(state, PROCESSES, processes.read_processes)
    return None if found is None else {process.name.lower() for process in found}
