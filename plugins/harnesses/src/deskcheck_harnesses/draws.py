"""Choosing the instances that a harness is given, and how they are graded."""

from __future__ import annotations

import logging
import secrets
import time
from collections.abc import Iterator, Mapping, Sequence
from importlib.util import find_spec
from pathlib import Path
from typing import Any

from msgspec import Struct
from msgspec.structs import asdict

import deskcheck
from deskcheck import Fault, MachineSpec, Prepared, Track, UsageError, Verdict

log = logging.getLogger("deskcheck.harnesses")

RETRY_SECONDS: tuple[float, ...] = (1, 4)
"""The pause before each new try at grading. The agent is never run again."""


class Terms(Struct, frozen=True):
    """How runs are graded. Most harnesses' agents have a shell and no screen, hence `open`."""

    track: Track = "open"
    policy: str = "gated"

    def check(self) -> None:
        """Raise `UsageError` now, rather than after an agent has worked."""
        if self.track not in {"gui", "open"}:
            raise UsageError(f"there is no track {self.track!r}: use gui or open")
        deskcheck.Registry().policy(self.policy)

    def grade(self, episode: Path, machine: MachineSpec, message: str | None) -> Verdict:
        """Collect and grade, again if that could help. Nothing that an agent did makes it raise."""
        for pause in (0, *RETRY_SECONDS):
            time.sleep(pause)
            try:
                verdict = deskcheck.collect_and_grade(
                    episode, machine=machine, message=message, force=True, **asdict(self)
                )
            except Exception as error:  # noqa: BLE001 - a harness would leave the run out
                return self.ungraded(error, str(episode))
            if not (verdict.error and verdict.error.retry):
                break
        return verdict

    def ungraded(self, error: Exception, episode: str = "") -> Verdict:
        """Return the verdict of a run that could not be graded."""
        fault = Fault(str(error) or repr(error), retry=False)
        return Verdict(episode=episode, error=fault, **asdict(self))


class Draw(Struct, frozen=True):
    """A task at a seed, on Linux.

    Attributes:
        name: What the harness calls it. An agent may see this, so it does not give the seed.
        task: The task's id, or the path of its file.
        instruction: What the agent is told, before setup adds to it.
    """

    name: str
    task: str
    seed: int
    parameters: dict[str, str]
    instruction: str

    def set_up(self, machine: MachineSpec, episode: Path, **options: Any) -> Prepared:
        """Place the starting state, with the options of `deskcheck.setup`."""
        options = {"open_apps": False, "seed": self.seed, "parameters": self.parameters, **options}
        return deskcheck.setup(self.task, machine, episode, **options)

    def episode_in(self, folder: str | Path) -> Path:
        """Return a new place for an episode of this instance."""
        return Path(folder, f"{self.name}-{secrets.token_hex(6)}").absolute()


def draws(
    names: Sequence[str],
    seeds: int | Sequence[int] = 1,
    parameters: Mapping[str, str] | None = None,
) -> list[Draw]:
    """Draw some tasks and families, leaving out a family's tasks that do not run on Linux.

    Args:
        names: Ids, task files and families.
        seeds: How many secret seeds to draw for each task; or known seeds.
        parameters: Given to the tasks that take them.
    """
    found = []
    for task in dict.fromkeys(task for name in names for task in _tasks(name)):
        info = deskcheck.show(task, os="linux")
        taken = {each.name for each in info.parameters}
        given = {name: value for name, value in (parameters or {}).items() if name in taken}
        chosen = [secrets.randbits(53) for _ in range(seeds)] if isinstance(seeds, int) else seeds
        stem = info.id.replace("/", "-").replace("_", "-")
        for number, seed in enumerate(chosen, start=1):
            wording = deskcheck.show(task, seed=seed, os="linux", parameters=given).instruction
            found.append(Draw(f"{stem}-{number}", task, seed, given, wording))
    if not found:
        raise UsageError("that names no task that runs on Linux: see `deskcheck tasks`")
    return found


def require_desktops() -> None:
    """Raise `UsageError` without the packages that make sandboxes, which a guest does not need."""
    if find_spec("deskcheck_runs") is None:
        raise UsageError("this needs the extra `desktop` of deskcheck-harnesses: install it")


def score_of(verdict: Verdict) -> float:
    """Return a verdict's score, or 0 for an error: left out, that would raise a harness's mean."""
    if verdict.error is not None:
        log.warning("a run counts as 0, since it could not be graded: %s", verdict.error.cause)
    return verdict.score or 0.0


def explain(verdict: Verdict) -> str:
    """Say in a few lines what a run lost."""
    lines = [verdict.status if verdict.error is None else f"could not grade: {verdict.error.cause}"]
    lines += [
        f"{each.id}: expected {each.expected}; found {each.observed} ({each.where})"
        for each in (*verdict.criteria, *verdict.vetoes)
        if each.earned != 1
    ]
    lines += [f"{each.rule}: {each.message}" for each in verdict.findings if not each.waived]
    return "\n".join(lines)


def _tasks(name: str) -> Iterator[str]:
    catalog = deskcheck.Registry().catalog
    is_family = catalog.is_group(name)
    for listing in catalog.select([name]):
        if not is_family or "linux" in listing.task.systems:
            yield listing.name
