"""What is installed and what is running: collecting it, and reading it back."""

from __future__ import annotations

import re
from contextlib import suppress
from typing import Any

from deskcheck import Absent, BadEvidence, Case, Collector, Snapshot, Unavailable
from deskcheck_installers.windows import paths
from deskcheck_installers.windows.evidence import commands, registry
from deskcheck_installers.windows.readers import branches, installed, reports

PROGRAMS = "the Uninstall keys"
PACKAGES = "the user's AppX packages"
FEATURES = "the optional features"
PROCESSES = "the running processes"
PACKAGE_FOLDERS = "C:/Program Files/WindowsApps"


def collect(evidence: Collector[Any]) -> None:
    """Record the programs, the user's packages, the optional features and the services."""
    collect_programs(evidence)
    if not commands.ask(evidence, PACKAGES, reports.list_packages(evidence.machine.facts().home)):
        registry.collect(evidence, [branches.PACKAGES])
        if not evidence.machine.live:
            evidence.tree(PACKAGE_FOLDERS, depth=1, content=False)
    if not commands.ask(evidence, FEATURES, reports.LIST_FEATURES):
        registry.collect(evidence, [branches.FEATURES, branches.RESTART_OWED])
    registry.collect(evidence, [branches.SERVICES])


def collect_programs(evidence: Collector[Any]) -> None:
    """Record the desktop programs."""
    registry.collect(evidence, branches.UNINSTALL)


def collect_processes(evidence: Collector[Any]) -> None:
    """Record what is running."""
    commands.ask(evidence, PROCESSES, reports.LIST_PROCESSES)


def programs_in(state: Snapshot, name: str | re.Pattern[str] = "") -> list[installed.Program]:
    """Return the desktop programs, or those whose name is `name` in any case or matches it."""
    found = state.shared(_programs)
    if isinstance(name, re.Pattern):
        return [each for each in found if name.fullmatch(each.name)]
    return [each for each in found if not name or each.name.lower() == name.lower()]


def locations(state: Snapshot, name: str | re.Pattern[str]) -> list[str]:
    """Return the folders that such programs' entries name, if the entries can be read."""
    with suppress(BadEvidence, Unavailable):  # the judge meets the same, and reports it
        named = (paths.machine_path(each.location) for each in programs_in(state, name))
        return list(filter(None, named))
    return []


def _programs(state: Snapshot) -> list[installed.Program]:
    return installed.programs(registry.read(state, *branches.UNINSTALL))


def packages_in(state: Snapshot) -> dict[str, installed.Package]:
    """Return the user's packages, by name in lower case."""
    return state.shared(_packages)


def _packages(state: Snapshot) -> dict[str, installed.Package]:
    found = commands.answer(state, PACKAGES, reports.read_packages)
    if found is None:
        found = installed.packages(registry.read(state, branches.PACKAGES))
    if not found:
        raise registry.missing(state, "no AppX package is listed, though Windows has many")
    return {package.name.lower(): package for package in found}


def package_folders(state: Snapshot) -> set[str]:
    """Name, in lower case, the packages that have a folder. Only a disk shows any."""
    folders = state.entries(PACKAGE_FOLDERS) if state.collected(PACKAGE_FOLDERS) else {}
    return {path.rpartition("/")[2].partition("_")[0].lower() for path in folders}


def features_in(state: Snapshot) -> dict[str, installed.Feature]:
    """Return the optional features, by name in lower case."""
    found = commands.answer(state, FEATURES, reports.read_features)
    if found is None:
        found = installed.features(registry.read(state, branches.FEATURES, branches.RESTART_OWED))
    return {feature.name.lower(): feature for feature in found}


def feature_in(case: Case[Any], name: str) -> installed.Feature:
    """Return an optional feature as it was left. If it was there at the start, it must still be."""
    old, new = features_in(case.before), features_in(case.after)
    if name.lower() in new:
        return new[name.lower()]
    if new and name.lower() in old:
        raise Absent(f"{name} is no longer listed at all", where=FEATURES)
    advice = "use an edition and a build that do"
    raise registry.missing(case.after, f"this Windows has no feature {name}", advice)


def running_in(state: Snapshot) -> set[str] | None:
    """Return the running programs' file names in lower case, or None for a disk at rest."""
    found = commands.answer(state, PROCESSES, reports.read_processes)
    return None if found is None else {process.name.lower() for process in found}
