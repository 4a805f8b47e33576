"""The veto of every Windows task: the software that it does not name is left as it was."""

from __future__ import annotations

import re
from collections.abc import Callable, Collection
from typing import Any, TypeVar

from deskcheck import Case, Criterion, GraderError, Outcome, Snapshot, veto
from deskcheck.text import listed
from deskcheck_installers.windows.evidence import registry, software
from deskcheck_installers.windows.readers import branches, installed

V = TypeVar("V")

# What Windows adds and takes away: updates, a session's own services, and Defender's drivers.
_TRANSIENT = re.compile(
    r"(Security )?Update for .*|Microsoft (Edge Update|Update Health Tools)"
    r"|\w+_[0-9a-f]{4,}|MpKsl\w+",
    re.IGNORECASE,
)


def kept(named: Callable[[V], Collection[str]] = lambda _: ()) -> Criterion[V]:
    """Declare the veto. `named` lists what the task's own criteria judge, given its values."""

    def judge(case: Case[V]) -> Outcome:
        spared, harms = {name.lower() for name in named(case.values)}, {}
        for where, (read, harmed) in _KINDS.items():
            try:
                old = read(case.before)
            except GraderError:  # what the start does not show cannot have been harmed
                continue
            names = harmed(old, read(case.after)) if old else []
            lasting = (name for name in names if not _TRANSIENT.fullmatch(name))
            if names := sorted(name for name in lasting if name.lower() not in spared):
                harms[where] = names
        observed = "; ".join(f"changed or gone from {k}: {listed(v)}" for k, v in harms.items())
        return Outcome(not harms, "as they were", observed or "as they were", "; ".join(harms))

    return veto("others-kept", "other apps, services and features are as they were", judge)


def _programs_gone(old: list[installed.Program], new: list[installed.Program]) -> list[str]:
    keys = {each.key.lower() for each in new}  # an update may rename its entry
    gone = installed.unmatched([each.name for each in old], [each.name for each in new])
    return [each.name for each in old if each.name in gone and each.key.lower() not in keys]


def _apps_gone(old: dict[str, installed.Package], new: dict[str, installed.Package]) -> list[str]:
    left = {(name, each.publisher.lower()) for name, each in new.items()}
    apps = (each for each in old.values() if each.is_app)
    return [each.name for each in apps if (each.name.lower(), each.publisher.lower()) not in left]


def _enabled_services(state: Snapshot) -> set[str]:
    found = installed.services(registry.read(state, branches.SERVICES))
    return {each.name for each in found if each.start != "disabled"}


def _switched(old: dict[str, installed.Feature], new: dict[str, installed.Feature]) -> set[str]:
    was, now = ({each.name for each in found.values() if each.is_chosen} for found in (old, new))
    return was ^ now


# For each kind of software: how it is read, and what was harmed between two readings.
_KINDS: dict[str, tuple[Callable[[Snapshot], Any], Callable[[Any, Any], Collection[str]]]] = {
    software.PROGRAMS: (software.programs_in, _programs_gone),
    software.PACKAGES: (software.packages_in, _apps_gone),
    "the services": (_enabled_services, installed.unmatched),
    software.FEATURES: (software.features_in, _switched),
}
