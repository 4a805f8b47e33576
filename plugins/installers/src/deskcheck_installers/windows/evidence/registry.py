"""Collecting branches of the registry from wherever a machine keeps them, and reading them back.

A running Windows exports them. A folder has the first of these that is there: Wine's files at
its root, the hives of a Windows disk, or exports in `/registry`, taken in the order of their names.
"""

from __future__ import annotations

from collections.abc import Iterable, Sequence
from contextlib import nullcontext
from functools import partial
from typing import Any, Literal

from deskcheck import Absent, BadEvidence, Collector, Machine, Snapshot, Unavailable, limits
from deskcheck_installers.windows.evidence.commands import Exporter
from deskcheck_installers.windows.readers import hive_log
from deskcheck_installers.windows.readers.branches import BRANCHES
from deskcheck_installers.windows.readers.regfile import excerpt_regfile, read_regfiles
from deskcheck_installers.windows.readers.registry import HIVES, Keys, is_within

Source = Literal["live", "wine", "hives", "exports"]

EXPORTS = "/registry"
WINE_FILES = {"HKCU": "/user.reg", "HKLM": "/system.reg"}

_SOURCE = "registry source"
_MADE_FOR_AGENT = "the machine was made for the agent"
_LOGS = (".LOG1", ".LOG2")


def source_of(machine: Machine) -> Source:
    """Say where a machine's registry is to be found."""
    if machine.live:
        return "live"
    if any(map(machine.info, WINE_FILES.values())):
        return "wine"
    return "hives" if any(map(machine.info, HIVES.values())) else "exports"


def collect(evidence: Collector[Any], branches: Sequence[str]) -> None:
    """Record what holds these branches, with only the keys and values that criteria read."""
    machine = evidence.machine
    if not machine.live and {*branches} <= {*evidence.so_far.names()}:
        evidence.add(_SOURCE, b"live")  # a saved run, which has brought its exports
        return
    if evidence.before and _is_made_for_agent(machine):
        evidence.add(_MADE_FOR_AGENT, b"")
    source = _record_source(evidence)
    if source == "exports":
        evidence.tree(EXPORTS, include=["*.reg"], depth=1, keep=excerpt_regfile)
        return
    exporter = Exporter(machine)
    for branch in branches if source else ():
        if source == "live":
            with evidence.attempt(branch):
                evidence.add(branch, exporter.export(branch), keep=_excerpt_export)
        elif source == "wine":
            evidence.file(WINE_FILES[branch[:4]], keep=excerpt_regfile)
        elif not evidence.so_far.collected(HIVES[_mount(branch)]):
            _collect_hive(evidence, _mount(branch))


def _is_made_for_agent(machine: Machine) -> bool:
    """Whether only the agent can have harmed the registry. A bad copy has no place for exports."""
    if machine.live:
        return machine.is_desktop
    return machine.disposable or machine.info(EXPORTS) is not None


def _record_source(evidence: Collector[Any]) -> Source | None:
    machine, before = evidence.machine, evidence.before
    with evidence.attempt(_SOURCE) if before else nullcontext():
        source = source_of(machine)
        if source == "exports" and before and _has_vanished(machine, before):
            raise Unavailable("the folder no longer has the registry that it had: check --machine")
        evidence.add(_SOURCE, source.encode())
        return source
    return None


def _collect_hive(evidence: Collector[Any], mount: str) -> None:
    path = HIVES[mount]
    names = [path + ending for ending in _LOGS if evidence.file(path + ending, content=False)]
    logs: list[bytes] | Exception
    try:
        logs = [evidence.peek(name) or b"" for name in names] or _no_logs(path)
    except (Unavailable, BadEvidence) as error:
        logs = error
    evidence.file(path, keep=partial(_excerpt_hive, mount, logs))


def _excerpt_hive(mount: str, logs: list[bytes] | Exception, hive: bytes) -> bytes:
    from deskcheck_installers.windows.readers.hive import excerpt_hive

    return excerpt_hive(_up_to_date(hive, logs), mount)


def _excerpt_export(data: bytes) -> bytes:
    return data and excerpt_regfile(data)


def read(state: Snapshot, *branches: str) -> Keys:
    """Return keys that include those of some collected branches, which `BRANCHES` must cover."""
    parts = [state.shared(partial(_source_keys, branch)) for branch in branches]
    return Keys(key for part in parts for key in part)


def is_exported(state: Snapshot) -> bool:
    """Whether the registry is a folder's exports, which need have no disk behind them."""
    return state.item(_SOURCE, bytes) == b"exports"


def missing(state: Snapshot, what: str, advice: str = "check --home") -> Absent | Unavailable:
    """Return the error for a lost part of Windows: the agent's if the folder was made for it."""
    return Absent(what) if state.names(_MADE_FOR_AGENT) else Unavailable(f"{what}: {advice}")


def _has_vanished(machine: Machine, before: Snapshot) -> bool:
    """Whether a folder with no registry had one at the start, so that all would seem removed."""
    if machine.names(EXPORTS) or not before.names(_SOURCE):
        return False
    return before.item(_SOURCE, bytes) != b"exports" or bool(before.files(EXPORTS))


def _source_keys(branch: str, state: Snapshot) -> Keys:
    """Read the export, file or hive that a branch lies in."""
    try:
        if (source := state.item(_SOURCE, bytes)) == b"live":
            return state.item(branch, _read_export)
    except Unavailable as error:
        if state.names(_MADE_FOR_AGENT) and not error.retry:
            raise Absent("the registry is gone, or was left unreadable") from None
        raise
    match source:
        case b"wine":
            return state.read(_required(state, WINE_FILES[branch[:4]]), _read_wine)
        case b"exports":
            return state.shared(_exports)
        case _:
            return _read_hive(state, _mount(branch))


def _read_hive(state: Snapshot, mount: str) -> Keys:
    """Read a hive's excerpt, or in an episode that kept it whole, the hive with its logs."""
    from deskcheck_installers.windows.readers.hive import read_hive

    path = _required(state, HIVES[mount])
    names = [path + ending for ending in _LOGS if state.exists(path + ending)]
    logs = map(state.data, names) if names else _no_logs(path)
    return state.read(path, lambda hive: read_hive(_up_to_date(hive, logs), mount, BRANCHES))


def _up_to_date(hive: bytes, logs: Iterable[bytes] | Exception) -> bytes:
    """Replay a stale hive's logs, or raise what kept them from being had."""
    if not hive_log.is_stale(hive):
        return hive
    if isinstance(logs, Exception):
        raise logs
    return hive_log.replayed(hive, logs)


def _no_logs(path: str) -> Unavailable:
    return Unavailable(f"{path} was copied while in use: copy its .LOG1 and .LOG2 too")


def _read_export(data: bytes) -> Keys:
    return read_regfiles([data]) if data else Keys()


def _read_wine(data: bytes) -> Keys:
    return read_regfiles([data], BRANCHES)


def _exports(state: Snapshot) -> Keys:
    sizes = (info.size for info in state.entries(EXPORTS).values() if info.kind == "file")
    limits.DOCUMENT_SIZE.check(sum(sizes), "the registry's text")
    return read_regfiles(map(state.data, state.files(EXPORTS)), BRANCHES)


def _required(state: Snapshot, path: str) -> str:
    """Never take a missing part of the registry for an empty one."""
    if not state.exists(path):
        raise missing(state, f"the machine has part of a registry, but no {path}")
    return path


def _mount(branch: str) -> str:
    return next(mount for mount in HIVES if is_within(branch, mount))
