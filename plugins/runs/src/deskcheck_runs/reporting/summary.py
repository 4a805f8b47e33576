"""The figures of a report. None of them mixes tracks or policies, and none gains by an error."""

from __future__ import annotations

import os
from collections import defaultdict
from collections.abc import Callable, Hashable, Iterable, Iterator, Mapping, Sequence
from functools import cached_property
from itertools import combinations
from os import PathLike
from statistics import fmean
from typing import TypeVar

from msgspec import Struct
from msgspec.structs import asdict

import deskcheck
from deskcheck import TaskInfo
from deskcheck_runs.reporting import estimates
from deskcheck_runs.reporting.estimates import Estimate
from deskcheck_runs.reporting.rows import Row, read_rows

K = TypeVar("K", bound=Hashable)
Source = str | PathLike[str]

_USUAL_K = 3
_NOT_GROUPED = {"agent", "run", "attempt", "control_pair", "twin_of"}
_UNKNOWN = "unknown"


class Cohort(Struct, frozen=True, order=True):
    """The runs that may be averaged together."""

    track: str
    policy: str
    agent: str


class Group(Struct, frozen=True, kw_only=True):
    """A cohort's runs whose `by` is `value`. Each figure gives every task the same weight.

    A run with no score counts as 0, unless it was followed by another attempt.

    Attributes:
        cohort: Whose runs they are.
        by: `agent` for the whole cohort, else `family`, `difficulty`, `task` or a label's name.
        value: The value that they share.
        runs: How many there are, errors included.
        errors: How many have no score.
        disqualified: How many were; they score 0.
        unverified: How many scored runs had no complete process log.
        replays: How many came from recordings.
        unconfined: How many left the agent free to reach the answer.
        mean: The mean score: the low end of its range, by which agents are ranked.
        most: The high end, with each error as 1.
        solved: The share that passed.
        pass_at_k: The chance that one of k runs passes, over the tasks with k runs.
        pass_all_k: The chance that all k do.
    """

    cohort: Cohort
    by: str
    value: str
    runs: int
    errors: int
    disqualified: int
    unverified: int
    replays: int
    unconfined: int
    mean: Estimate | None
    most: float | None
    solved: Estimate | None
    pass_at_k: Estimate | None
    pass_all_k: Estimate | None


class Comparison(Struct, frozen=True):
    """One agent's score less another's, on the instances that both attempted."""

    cohort: Cohort
    other: str
    instances: int
    difference: Estimate


class ControlGap(Struct, frozen=True):
    """The mean score on a task done by GUI, and on its twin that is done by script."""

    cohort: Cohort
    gui_task: str
    script_task: str
    gui: float
    script: float
    gap: float


class Loss(Struct, frozen=True):
    """How much of a criterion a cohort lost on average, and in how many of its runs."""

    cohort: Cohort
    task: str
    criterion: str
    lost: float
    runs: int
    of: int


class Change(Struct, frozen=True):
    """An episode whose verdict differs between two gradings, or that only one of them has."""

    old: Row | None
    new: Row | None


class Report(Struct, frozen=True, dict=True):
    """All the figures, and the verdicts behind them. `changes` is None without an old grading."""

    k: int
    groups: list[Group]
    comparisons: list[Comparison]
    control_gaps: list[ControlGap]
    losses: list[Loss]
    changes: list[Change] | None
    verdicts: list[Row]

    @cached_property
    def has_several_terms(self) -> bool:
        """Whether its runs differ in track or policy."""
        return len({(row.track, row.policy) for row in self.verdicts}) > 1


def report(
    sources: Iterable[Source],
    *,
    k: int | None = None,
    against: Source | None = None,
    regrade: bool = False,
) -> Report:
    """Summarise verdicts.

    Args:
        sources: Files of verdicts as JSON Lines, and folders of runs or episodes.
        k: For pass@k and pass^k; by default 3, or fewer if no task was run as often.
        against: An earlier grading of the same episodes.
        regrade: Grade a run's episodes again, instead of reading the verdicts that it stored.
    """
    rows = read_rows(sources, regrade=regrade)
    tasks = {task.id: task for task in deskcheck.tasks()}
    attempts = dict(sorted(_split(rows, lambda r: [Cohort(r.track, r.policy, r.agent)]).items()))
    cohorts = {cohort: _standing(each) for cohort, each in attempts.items()}
    most = max(
        (len(runs) for each in cohorts.values() for runs in _by_task(each).values()), default=1
    )
    k = k or min(_USUAL_K, most)
    standing = {id(row) for each in cohorts.values() for row in each}
    groups = [
        _group(cohort, by, value, members, standing, k)
        for cohort, each in attempts.items()
        for (by, value), members in _split(each, lambda row: _traits(row, tasks)).items()
    ]
    losses = (loss for cohort, each in cohorts.items() for loss in _losses(cohort, each))
    return Report(
        k,
        sorted(groups, key=_rank),
        list(_comparisons(cohorts)),
        [gap for cohort, each in cohorts.items() for gap in _control_gaps(cohort, each, tasks)],
        sorted(losses, key=lambda loss: (-loss.lost, -loss.runs)),
        None if against is None else list(_changes(read_rows([against]), rows)),
        rows,
    )


def _split(rows: Iterable[Row], keys: Callable[[Row], Iterable[K]]) -> dict[K, list[Row]]:
    parts = defaultdict(list)
    for row in rows:
        for key in dict.fromkeys(keys(row)):
            parts[key].append(row)
    return parts


def _by_task(rows: Iterable[Row]) -> dict[str, list[Row]]:
    return _split(rows, lambda row: [row.task or _UNKNOWN])


def _standing(rows: Sequence[Row]) -> list[Row]:
    """Leave out each error that `run` followed with another attempt, such as a failed setup."""

    def attempt(row: Row, later: int = 0) -> object:
        number = row.labels.get("attempt", "")
        folder = os.path.dirname(os.path.dirname(row.episode))  # noqa: PTH120
        return folder, row.task, row.seed, number.isdecimal() and int(number[:9]) + later

    made = {attempt(row) for row in rows if "attempt" in row.labels}
    return [row for row in rows if row.score is not None or attempt(row, 1) not in made]


def _mean(rows: Iterable[Row], *, error: float = 0) -> float:
    return fmean(error if row.score is None else row.score for row in rows)


def _rank(group: Group) -> tuple[object, ...]:
    cohort, value = group.cohort, "" if group.by == "agent" else group.value
    score = group.mean.value if group.mean else 0
    return group.by, value, cohort.track, cohort.policy, -score, cohort.agent


def _traits(row: Row, tasks: Mapping[str, TaskInfo]) -> Iterator[tuple[str, str]]:
    name = row.task or _UNKNOWN
    task = tasks.get(name)
    yield from (("agent", row.agent), ("task", name), ("family", name.partition("/")[0]))
    yield "difficulty", str(task.difficulty) if task else _UNKNOWN
    for label, values in ((asdict(task.labels) if task else {}) | row.labels).items():
        if label not in _NOT_GROUPED and values:
            yield from ((label, v) for v in (values if isinstance(values, tuple) else [values]))


def _group(
    cohort: Cohort, by: str, value: str, rows: Sequence[Row], standing: set[int], k: int
) -> Group:
    tasks = _by_task(row for row in rows if id(row) in standing).values()
    counts = [(len(runs), sum(row.status == "passed" for row in runs)) for runs in tasks]
    enough = [(runs, passes) for runs, passes in counts if runs >= k]
    made, draws = sum(runs for runs, _ in counts), sum(runs // k for runs, _ in enough)
    return Group(
        cohort=cohort,
        by=by,
        value=value,
        runs=len(rows),
        errors=sum(row.score is None for row in rows),
        disqualified=sum(row.status == "disqualified" for row in rows),
        unverified=sum(row.route == "unverified" and row.score is not None for row in rows),
        replays=sum(row.replay for row in rows),
        unconfined=sum(row.unconfined for row in rows),
        mean=estimates.share([_mean(runs) for runs in tasks], made),
        most=fmean(_mean(runs, error=1) for runs in tasks) if tasks else None,
        solved=estimates.share([passes / runs for runs, passes in counts], made),
        pass_at_k=estimates.share([estimates.pass_at_k(*each, k) for each in enough], draws),
        pass_all_k=estimates.share([estimates.pass_all_k(*each, k) for each in enough], draws),
    )


def _comparisons(cohorts: Mapping[Cohort, Sequence[Row]]) -> Iterator[Comparison]:
    instances = {
        cohort: _split(rows, lambda row: [(row.task, row.seed)]) for cohort, rows in cohorts.items()
    }
    for (one, ours), (other, theirs) in combinations(instances.items(), 2):
        shared = [instance for instance in ours if instance in theirs]
        if shared and (one.track, one.policy) == (other.track, other.policy):
            by_task = defaultdict(list)
            for instance in shared:
                by_task[instance[0]].append(_mean(ours[instance]) - _mean(theirs[instance]))
            estimate = estimates.difference([fmean(each) for each in by_task.values()])
            yield Comparison(one, other.agent, len(shared), estimate)


def _control_gaps(
    cohort: Cohort, rows: Sequence[Row], tasks: Mapping[str, TaskInfo]
) -> Iterator[ControlGap]:
    runs = _by_task(rows)
    named = {name: task for task in tasks.values() for name in (task.id, task.catalog_id)}
    pairs = set()
    for task in tasks.values():
        twin = task.labels.control_pair and named.get(task.labels.control_pair)
        if twin and task.id in runs and twin.id in runs:
            gui, script = sorted((task, twin), key=_scriptedness)
            pairs.add((gui.id, script.id))
    for gui_task, script_task in sorted(pairs):
        by_gui, by_script = _mean(runs[gui_task]), _mean(runs[script_task])
        yield ControlGap(cohort, gui_task, script_task, by_gui, by_script, by_gui - by_script)


def _scriptedness(task: TaskInfo) -> tuple[int, str]:
    return ["G3", "G2", "HY", None, "CL", "AP"].index(task.labels.gui_need), task.id


def _losses(cohort: Cohort, rows: Sequence[Row]) -> Iterator[Loss]:
    for task, runs in _by_task(row for row in rows if row.score is not None).items():
        shortfalls = defaultdict(list)
        for each in (each for row in runs for each in row.losses if each.earned is not None):
            shortfalls[each.id].append(1 - (each.earned or 0))
        for criterion, lost in shortfalls.items():
            yield Loss(cohort, task, criterion, sum(lost) / len(runs), len(lost), len(runs))


def _changes(old: Sequence[Row], new: Sequence[Row]) -> Iterator[Change]:
    """Match verdicts by their evidence, so that episodes may have been moved in between."""

    def identity(row: Row) -> list[tuple[str, str, str]]:
        return [(row.evidence or row.episode, row.track, row.policy)]

    def essence(row: Row) -> object:
        return row.status, row.score, {each.id: each.earned for each in row.losses}

    unmatched = _split(old, identity)
    for row in new:
        earlier = unmatched.get(identity(row)[0], [])
        match = next((each for each in earlier if each.episode == row.episode), None)
        if (match := match or next(iter(earlier), None)) is not None:
            earlier.remove(match)
        if match is None or essence(match) != essence(row):
            yield Change(match, row)
    yield from (Change(row, None) for rows in unmatched.values() for row in rows)
