"""The veto of every Windows task: the software that it does not name is left as it was."""

from __future__ import annotations

import re
from collections.abc import Callable, Collection, Iterator, Mapping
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


def kept(named: Callable[[V], Collection[str]]) -> Criterion[V]:
    """Declare the veto. `named` lists what the task's own criteria judge, given its values."""

    def judge(case: Case[V]) -> Outcome:
        spared = {name.lower() for name in named(case.values)}
        harms = {
            where: names
            for where, find in _HARMS.items()
            if (names := sorted(each for each in find(case) if not _is_spared(each, spared)))
        }
        observed = "; ".join(f"changed or gone from {k}: {listed(v)}" for k, v in harms.items())
        return Outcome(not harms, "as they were", observed or "as they were", "; ".join(harms))

    return veto("others-kept", "other apps, services and features are as they were", judge)


def _is_spared(name: str, spared: Collection[str]) -> bool:
    return name.lower() in spared or _TRANSIENT.fullmatch(name) is not None


def _both(case: Case[Any], read: Callable[[Snapshot], list[V]]) -> tuple[list[V], list[V]]:
    """Read the start and the end. What the start does not show cannot have been harmed."""
    try:
        before = read(case.before)
    except GraderError:
        return [], []
    return before, read(case.after) if before else []


def _programs(case: Case[Any]) -> Iterator[str]:
    old, new = _both(case, software.programs_in)
    keys = {each.key.lower() for each in new}  # an update may rename its entry
    gone = installed.unmatched([each.name for each in old], [each.name for each in new])
    return (each.name for each in old if each.name in gone and each.key.lower() not in keys)


def _packages(case: Case[Any]) -> Iterator[str]:
    old, new = _both(case, lambda state: [*software.packages_in(state).values()])
    left = {(each.name.lower(), each.publisher.lower()) for each in new}
    return (p.name for p in old if p.is_app and (p.name.lower(), p.publisher.lower()) not in left)


def _services(case: Case[Any]) -> Iterator[str]:
    old, new = _both(
        case, lambda state: installed.services(registry.read(state, branches.SERVICES))
    )
    was, now = ({each.name for each in found if each.start != "disabled"} for found in (old, new))
    yield from installed.unmatched(was, now)


def _features(case: Case[Any]) -> Iterator[str]:
    old, new = _both(case, lambda state: [*software.features_in(state).values()])
    yield from {f.name for f in old if f.is_chosen} ^ {f.name for f in new if f.is_chosen}


_HARMS: Mapping[str, Callable[[Case[Any]], Iterator[str]]] = {
    software.PROGRAMS: _programs,
    software.PACKAGES: _packages,
    "the services": _services,
    software.FEATURES: _features,
}
