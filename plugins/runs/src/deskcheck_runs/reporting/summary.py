"""The figures of a report. None mixes tracks, policies, or imported tasks with the rest."""

from __future__ import annotations

from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator, Mapping, Sequence
from functools import cached_property
from os import PathLike

from msgspec import Struct

import deskcheck
from deskcheck import TaskInfo
from deskcheck_runs.reporting.comparisons import Comparison, compared
from deskcheck_runs.reporting.groups import Cohort, Group, grouped, mean_score, standing
from deskcheck_runs.reporting.rows import Row, read_rows, split, task_of

Source = str | PathLike[str]

_USUAL_K = 3


class ControlGap(Struct, frozen=True):
    """The mean score on a task done by GUI, and on its control that is done by script."""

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


class Report(Struct, frozen=True, dict=True, kw_only=True):
    """All the figures, and the verdicts behind them.

    Attributes:
        k: For pass@k and pass^k.
        ranking: The cohorts of each track and policy, the best first.
        groups: The figures of each agent, on the tasks that it ran.
        shared: Where agents ran different tasks, their figures on those that all of them ran.
        comparisons: The paired differences.
        control_gaps: What each agent lost by having to use the GUI.
        losses: Each criterion that an agent lost, the worst first.
        changes: What differs from an old grading, if one was given.
        verdicts: All that was read.
    """

    k: int
    ranking: list[Cohort]
    groups: list[Group]
    shared: list[Group]
    comparisons: list[Comparison]
    control_gaps: list[ControlGap]
    losses: list[Loss]
    changes: list[Change] | None
    verdicts: list[Row]

    @cached_property
    def terms(self) -> list[tuple[str, str]]:
        """Each track and policy that its runs were graded under."""
        return sorted({(cohort.track, cohort.policy) for cohort in self.ranking})

    @cached_property
    def traits(self) -> dict[str, list[Group]]:
        """Its groups, by what they are grouped by."""
        return split(self.groups, lambda group: group.by)

    @cached_property
    def shared_traits(self) -> dict[str, list[Group]]:
        """Likewise those on shared tasks."""
        return split(self.shared, lambda group: group.by)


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
        k: For pass@k and pass^k; by default 3, or fewer if no instance was run as often.
        against: An earlier grading of the same episodes.
        regrade: Grade a run's episodes again, instead of reading the verdicts that it stored.
    """
    rows = read_rows(sources, regrade=regrade)
    tasks = {task.id: task for task in deskcheck.tasks()}
    attempts = dict(sorted(split(rows, Cohort.of).items()))
    cohorts = {cohort: standing(each) for cohort, each in attempts.items()}
    k = k or min(_USUAL_K, max(map(_most_repeats, cohorts.values()), default=1))
    groups, shared = grouped(attempts, tasks, k)
    ranking, comparisons = compared(cohorts)
    pairs = _control_pairs(tasks)
    losses = (loss for cohort, each in cohorts.items() for loss in _losses(cohort, each))
    return Report(
        k=k,
        ranking=ranking,
        groups=groups,
        shared=shared,
        comparisons=comparisons,
        control_gaps=[gap for each in cohorts.items() for gap in _control_gaps(*each, pairs)],
        losses=sorted(losses, key=lambda loss: (-loss.lost, -loss.runs)),
        changes=None if against is None else list(_changes(read_rows([against]), rows)),
        verdicts=rows,
    )


def _most_repeats(rows: Iterable[Row]) -> int:
    return max(Counter((row.task, row.seed) for row in rows).values(), default=1)


def _control_pairs(tasks: Mapping[str, TaskInfo]) -> list[tuple[str, str]]:
    """Return each task that is done by GUI, with the one that reaches its end by script."""
    named = {name: task for task in tasks.values() for name in (task.id, task.catalog_id)}
    pairs = set()
    for task in tasks.values():
        if other := task.labels.control_pair and named.get(task.labels.control_pair):
            gui, script = sorted((task, other), key=_scriptedness)
            pairs.add((gui.id, script.id))
    return sorted(pairs)


def _control_gaps(
    cohort: Cohort, rows: Sequence[Row], pairs: Iterable[tuple[str, str]]
) -> Iterator[ControlGap]:
    runs = split(rows, task_of)
    for gui_task, script_task in pairs:
        if gui_task in runs and script_task in runs:
            by_gui, by_script = mean_score(runs[gui_task]), mean_score(runs[script_task])
            yield ControlGap(cohort, gui_task, script_task, by_gui, by_script, by_gui - by_script)


def _scriptedness(task: TaskInfo) -> tuple[int, str]:
    return ["G3", "G2", "HY", None, "CL", "AP"].index(task.labels.gui_need), task.id


def _losses(cohort: Cohort, rows: Sequence[Row]) -> Iterator[Loss]:
    for task, runs in split((row for row in rows if row.score is not None), task_of).items():
        shortfalls = defaultdict(list)
        for each in (each for row in runs for each in row.losses if each.earned is not None):
            shortfalls[each.id].append(1 - (each.earned or 0))
        for criterion, lost in shortfalls.items():
            yield Loss(cohort, task, criterion, sum(lost) / len(runs), len(lost), len(runs))


def _changes(old: Sequence[Row], new: Sequence[Row]) -> Iterator[Change]:
    """Match verdicts by their evidence, so that episodes may have been moved in between."""

    def identity(row: Row) -> tuple[str, str, str]:
        return row.evidence or row.episode, row.track, row.policy

    def essence(row: Row) -> object:
        return row.status, row.score, {each.id: each.earned for each in row.losses}

    unmatched = split(old, identity)
    for row in new:
        earlier = unmatched.get(identity(row), [])
        match = next((each for each in earlier if each.episode == row.episode), None)
        if (match := match or next(iter(earlier), None)) is not None:
            earlier.remove(match)
        if match is None or essence(match) != essence(row):
            yield Change(match, row)
    yield from (Change(row, None) for rows in unmatched.values() for row in rows)
