"""What is to be run, and where in the output folder each run is kept.

seeds.key                      the secret that seeds are derived from
AGENT/agent.json               what the name stands for
AGENT/TASK/SEED-RUN/ATTEMPT/   episode/ and verdict.json
"""

from __future__ import annotations

import hashlib
import logging
import re
import secrets
from collections.abc import Mapping, Sequence
from os import PathLike
from pathlib import Path

import msgspec
from msgspec import Struct

import deskcheck
from deskcheck import Checkup, Diagnosis, MachineSpec, TaskInfo, Track, Unavailable, UsageError
from deskcheck.writing import write_whole
from deskcheck_desktop.wire import SIZE
from deskcheck_runs.running.secrecy import program_name

log = logging.getLogger("deskcheck.runs")

_LEFT_OUT = "%d tasks of %s are left out, for lack of %s. `deskcheck doctor` says how to mend that"
_KEY = "seeds.key"
_KEY_BYTES = 16
_SEED_BYTES = 6  # few enough for any reader of JSON to keep the number exact


class Agent(Struct, frozen=True):
    """A shell command that attempts a task, and its name in reports."""

    command: str
    name: str = ""

    @property
    def label(self) -> str:
        """Its name, or else one made from its command, which may hold a key and is not kept."""
        return self.name or f"{program_name(self.command)}-{_hashed(self.command)[:6]}"


class Settings(Struct, frozen=True, kw_only=True):
    """How agents are run.

    Attributes:
        repeats: How many times each instance is run.
        seeds: How many secret seeds to use for each task, or the seeds themselves.
        machines: Each takes one episode at a time, of the tasks that fit it. With none, temporary
            folders are used.
        jobs: How many temporary folders, or desktops, are in use at once.
        restore: A shell command that restores a machine before each attempt.
        time_limit: The seconds that an agent may take.
        patience: The seconds to wait for a remote machine that does not answer.
        strace: Whether to record the agent's processes for the audit, on Linux.
        track: As for `deskcheck.grade`.
        policy: As for `deskcheck.grade`.
        parameters: Each is given to the tasks that take it.
        labels: Copied into every verdict.
        force: As for `deskcheck.setup`.
        max_steps: On a desktop, how many actions an agent may take.
        screen: On a desktop, the screen's width and height.
        shared: More paths that the agent may read and change.
        unconfined: Run the agent with no sandbox, so that it can reach the answers.
    """

    repeats: int = 3
    seeds: int | Sequence[int] = 1
    machines: Sequence[MachineSpec] = ()
    jobs: int = 1
    restore: str | None = None
    time_limit: float = 900
    patience: float = 300
    strace: bool = False
    track: Track = "gui"
    policy: str = "gated"
    parameters: Mapping[str, str] = {}
    labels: Mapping[str, str] = {}
    force: bool = False
    max_steps: int | None = None
    screen: tuple[int, int] = SIZE
    shared: Sequence[str | PathLike[str]] = ()
    unconfined: bool = False

    def has(self, kind: str) -> bool:
        """Whether any machine is of a kind, such as `desktop`."""
        return any(machine.kind == kind for machine in self.machines)


class Job(Struct, frozen=True):
    """One run of one agent on one instance.

    `task` is what was asked for, which may be a file. `machines` are those that it fits.
    """

    agent: Agent
    task: str
    info: TaskInfo
    seed: int
    repeat: int
    folder: Path
    settings: Settings
    machines: tuple[MachineSpec, ...]


def plan(names: Sequence[str], agents: Sequence[Agent], out: Path, settings: Settings) -> list[Job]:
    """List every run, finished or not, having refused what could only fail later."""
    named = {name: _resolved(name) for name in names or _ready(settings)}
    places = _placed(named, settings.machines)
    tasks = {key: info for group in named.values() for key, info in group.items() if key in places}
    _check_parameters(list(tasks.values()), settings.parameters)
    if len({agent.label for agent in agents}) < len(agents):
        raise UsageError("two agents have the same name: give each its own with --name")
    secret = _key(out)
    homes = {agent: out / _slug(agent.label) for agent in agents}
    for agent, home in homes.items():
        _introduce(agent, home, settings)
    return [
        Job(agent, key, info, seed, n, home / _slug(info.id) / f"{seed}-{n}", settings, places[key])
        for key, info in tasks.items()
        for seed in _seeds(secret, info.id, settings.seeds)
        for n in range(1, settings.repeats + 1)
        for agent, home in homes.items()
    ]


def _ready(settings: Settings) -> list[str]:
    """Return what is run if no task is named: those that a desktop is ready for, if proven."""
    if not settings.has("desktop"):
        raise UsageError("name the tasks or families to run, or add --machine desktop")
    proven = [task.id for task in deskcheck.tasks() if task.footing != "imported"]
    checkup = deskcheck.doctor(proven, machine="desktop") if proven else Checkup((), ())
    if not (ready := [each.task for each in checkup.tasks if each.status == "ready"]):
        raise UsageError(
            "no task is ready: `deskcheck doctor --machine desktop` says what to install"
        )
    if checkup.install:
        log.warning("%d tasks are ready. For more, run: %s", len(ready), checkup.install)
    return ready


def _resolved(name: str) -> dict[str, TaskInfo]:
    """Return the tasks that a name stands for."""
    try:
        tasks = {info.file or info.id: info for info in deskcheck.tasks(families=[name])}
    except UsageError:
        info = deskcheck.show(name)
        tasks = {info.file or info.id: info}
    return tasks


def _placed(
    named: Mapping[str, Mapping[str, TaskInfo]], machines: Sequence[MachineSpec]
) -> dict[str, tuple[MachineSpec, ...]]:
    """Return each task that can be run, with the machines that it fits.

    Those of a family that fit none are left out. A name with no task left is refused.
    """
    tasks = list(dict.fromkeys(task for group in named.values() for task in group))
    if not machines:  # a temporary folder stands for any system
        return dict.fromkeys(tasks, ())
    refusals = {machine: _refusals(tasks, machine) for machine in machines}
    places = {task: tuple(m for m in machines if task not in refusals[m]) for task in tasks}
    for name, group in named.items():
        if left_out := tuple(refusals[machines[0]][task] for task in group if not places[task]):
            if len(left_out) == len(group):
                Checkup(left_out, ()).require_ready()
            wanted = "; ".join(dict.fromkeys(n.what for each in left_out for n in each.missing))
            log.warning(_LEFT_OUT, len(left_out), name, wanted)
    return {task: fitting for task, fitting in places.items() if fitting}


def _refusals(tasks: Sequence[str], machine: MachineSpec) -> dict[str, Diagnosis]:
    """Return why `setup` would refuse each task that it would."""
    try:
        found = deskcheck.fit(tasks, machine=machine).tasks
    except Unavailable:  # it may be up by its turn, as after --restore, and setup asks again
        return {}
    return {task: each for task, each in zip(tasks, found, strict=True) if each.missing}


def _check_parameters(tasks: Sequence[TaskInfo], given: Mapping[str, str]) -> None:
    taken = [(task, parameter) for task in tasks for parameter in task.parameters]
    if unknown := given.keys() - {parameter.name for _, parameter in taken}:
        raise UsageError(f"none of these tasks has the parameter {min(unknown)!r}: leave it out")
    for task, each in taken:
        if each.default is None and each.name not in given:
            raise UsageError(f"{task.id} needs --set {each.name}=VALUE: {each.description}")


def _key(out: Path) -> bytes:
    path = out / _KEY
    if not path.exists() or not path.stat().st_size:
        write_whole(path, secrets.token_hex(_KEY_BYTES).encode(), mode=0o600)
    return path.read_bytes()


def _seeds(key: bytes, task: str, wanted: int | Sequence[int]) -> list[int]:
    if not isinstance(wanted, int):
        return list(dict.fromkeys(wanted))
    digests = (hashlib.sha256(key + f"/{task}/{n}".encode()).digest() for n in range(wanted))
    return [int.from_bytes(digest[:_SEED_BYTES]) for digest in digests]


def _introduce(agent: Agent, folder: Path, settings: Settings) -> None:
    """Note what a name stands for, so that a resumed run does not mix two things under it."""
    path = folder / "agent.json"
    terms = {
        "command": _hashed(agent.command),
        "track": settings.track,
        "policy": settings.policy,
        "kind of machine": "desktop" if settings.has("desktop") else "other",
        "--max-steps": settings.max_steps,
        "--screen": list(settings.screen),
        "--share": sorted(map(str, settings.shared)),
        "--unconfined": settings.unconfined,
    }
    if any(folder.glob("*/*/*/verdict.json")) and path.is_file():
        try:
            earlier = msgspec.json.decode(path.read_bytes(), type=dict[str, object])
        except msgspec.DecodeError as error:
            raise UsageError(f"{path} is not usable ({error}): delete it") from error
        if changed := [name for name, value in terms.items() if earlier.get(name, value) != value]:
            raise UsageError(
                f"{folder} holds runs of {agent.label!r} with another {changed[0]}: "
                "give this agent another --name, or use another --out"
            )
    folder.mkdir(exist_ok=True)
    write_whole(path, msgspec.json.encode(terms))


def _slug(name: str) -> str:
    """Return a folder's name that no other name shares, on a disk that ignores case too."""
    if re.fullmatch("[a-z0-9_][a-z0-9_-]{0,60}(/[a-z0-9_-]{1,60})?", name):
        return name.replace("/", ".")
    return f"{re.sub('[^a-z0-9]+', '-', name.lower())[:40].strip('-')}+{_hashed(name)[:8]}"


def _hashed(text: str) -> str:
    return hashlib.sha256(text.encode(errors="replace")).hexdigest()
