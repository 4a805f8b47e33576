"""Choosing the instances that a harness is given, and how they are graded."""

from __future__ import annotations

import logging
import secrets
import time
from collections.abc import Iterator, Mapping, Sequence
from importlib.util import find_spec
from os import PathLike

from msgspec import Struct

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

    def grade(
        self, episode: str | PathLike[str], machine: MachineSpec, message: str | None
    ) -> Verdict:
        """Collect and grade, again if that could help. Nothing that an agent did makes it raise."""
        pauses = list(RETRY_SECONDS)
        while True:
            try:
                verdict = deskcheck.collect_and_grade(
                    episode,
                    machine=machine,
                    message=message,
                    force=True,
                    track=self.track,
                    policy=self.policy,
                )
            except Exception as error:  # noqa: BLE001 - a harness would leave the run out
                return self.ungraded(error, episode)
            if not (pauses and verdict.error and verdict.error.retry):
                return verdict
            time.sleep(pauses.pop(0))

    def ungraded(self, error: Exception, episode: str | PathLike[str] = "") -> Verdict:
        """Return the verdict of a run that could not be graded."""
        fault = Fault(str(error) or repr(error), retry=False)
        return Verdict(episode=str(episode), track=self.track, policy=self.policy, error=fault)


class Draw(Struct, frozen=True):
    """A task at a seed, on Linux.

    Attributes:
        name: What the harness calls it. An agent may see this, so it does not give the seed.
        task: The task's id, or the path of its file.
        seed: The instance's seed.
        parameters: What only the operator knows.
        instruction: What the agent is told, before setup adds to it.
    """

    name: str
    task: str
    seed: int
    parameters: dict[str, str]
    instruction: str

    def set_up(
        self,
        machine: MachineSpec,
        episode: str | PathLike[str],
        *,
        open_apps: bool = False,
        unconfined: bool = False,
    ) -> Prepared:
        """Place the starting state."""
        return deskcheck.setup(
            self.task,
            machine,
            episode,
            seed=self.seed,
            parameters=self.parameters,
            open_apps=open_apps,
            unconfined=unconfined,
        )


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
    is_family = bool(catalog.ids(name.replace("-", "_")))
    for listing in catalog.select([name]):
        if not is_family or "linux" in listing.task.systems:
            yield listing.task.id if listing.source is None else name
