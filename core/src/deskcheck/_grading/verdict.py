"""What grading says of an episode. Its JSON has these fields as its keys."""

from __future__ import annotations

from typing import Literal

from msgspec import Struct

from deskcheck._grading.case import Track
from deskcheck._tasks.criteria import Kind
from deskcheck._tasks.rules import Finding

Status = Literal["passed", "partial", "failed", "disqualified", "error"]
Route = Literal["clean", "violated", "unverified"]


class CriterionResult(Struct, frozen=True, kw_only=True):
    """One criterion, as it was judged.

    Attributes:
        id: Its name.
        kind: How it bears on the score.
        weight: Its percentage.
        earned: From 0 to 1, before any finding's effect; None if it could not be told.
        expected: What was wanted.
        observed: What was found.
        where: The place in the evidence.
    """

    id: str
    kind: Kind
    weight: float
    earned: float | None
    expected: str
    observed: str
    where: str


class Fault(Struct, frozen=True):
    """Why there is no score, and whether running the episode again could give one."""

    cause: str
    retry: bool


class Verdict(Struct, frozen=True, kw_only=True):
    """The result of grading. The same episode and versions always give the same one.

    Attributes:
        format: The version of this structure.
        task: The task's id; None, like `seed`, if the manifest could not be read.
        seed: The instance's seed.
        episode: The episode's folder, as it was given.
        labels: What was given to setup as `--label`.
        track: Whether rules on the route bind (`gui`) or are waived (`open`).
        policy: How criteria were combined.
        status: The result in a word.
        score: From 0 to 1; None on `error`.
        bounds: The least and the most that the score could be, if the criteria were judged.
        route: What a process log shows. Without one it is `unverified`, whatever the findings.
        replay: Whether any evidence came from recordings.
        unconfined: Whether the agent was free to reach the answer, by `--unconfined`.
        imported: Whether the task's footing is `imported`.
        steps: How many actions the agent took, if its machine recorded them.
        duration: The seconds that its turn took, if they were recorded.
        findings: What `anti_cheat` saw.
        criteria: The goals and guards, in the task's order.
        vetoes: The vetoes.
        error: Why there is no score.
        versions: Of the core, and of each plugin that had a say.
        evidence: The SHA-256 of the manifest, which names all evidence by its own hash.
    """

    format: int = 1
    task: str | None = None
    seed: int | None = None
    episode: str
    labels: dict[str, str] = {}
    track: Track
    policy: str
    status: Status = "error"
    score: float | None = None
    bounds: tuple[float, float] | None = None
    route: Route = "unverified"
    replay: bool = False
    unconfined: bool = False
    imported: bool = False
    steps: int | None = None
    duration: float | None = None
    findings: tuple[Finding, ...] = ()
    criteria: tuple[CriterionResult, ...] = ()
    vetoes: tuple[CriterionResult, ...] = ()
    error: Fault | None = None
    versions: dict[str, str] = {}
    evidence: str | None = None
