"""The hooks of a plugin that only adds tasks, implemented from a list of them."""

from __future__ import annotations

from collections.abc import Iterable, Iterator, Mapping
from typing import Any

from deskcheck._episodes.collector import Collector
from deskcheck._grading.case import Case
from deskcheck._grading.detecting import breaches
from deskcheck._plugins.views import View
from deskcheck._tasks.attached import AttachedRule
from deskcheck._tasks.criteria import Criterion
from deskcheck._tasks.outcome import Outcome
from deskcheck._tasks.rules import Finding
from deskcheck._tasks.task import LazyTask, Task
from deskcheck.hookspecs import hookimpl


class Family:
    """Put one in your entry module, under any name, and it answers the hooks for you.

    Args:
        tasks: The tasks, best as `lazy_tasks`.
        views: The formats that the plugin reads.
        commands: Its subcommands, each with its click command as `module:name`.
        rules: What it attaches to other plugins' tasks.
    """

    def __init__(
        self,
        tasks: Iterable[Task[Any] | LazyTask] = (),
        *,
        views: Iterable[View] = (),
        commands: Mapping[str, str] | None = None,
        rules: Iterable[AttachedRule] = (),
    ) -> None:
        self._rules = tuple(rules)
        self._tasks = tuple(tasks)
        self._views = tuple(views)
        self._commands = dict(commands or {})
        if not all(isinstance(each, AttachedRule) for each in self._rules):
            raise TypeError("give each of a Family's rules as AttachedRule(rule=..., to=[...])")

    @hookimpl
    def tasks(self) -> Iterable[Task[Any] | LazyTask]:
        """List the tasks."""
        return self._tasks

    @hookimpl
    def attached_rules(self) -> Iterable[AttachedRule]:
        """List the attached rules."""
        return self._rules

    @hookimpl
    def views(self) -> Iterable[View]:
        """List the formats."""
        return self._views

    @hookimpl
    def commands(self) -> Mapping[str, str]:
        """List the subcommands."""
        return self._commands

    @hookimpl
    def collect_state(self, evidence: Collector[Any], owned: bool) -> None:
        """Run the task's `collect`."""
        if owned and evidence.task.collect is not None:
            evidence.task.collect(evidence)

    @hookimpl
    def check(self, case: Case[Any], criterion: Criterion[Any]) -> Outcome | None:
        """Run the criterion's `judge`."""
        return None if criterion.judge is None else criterion.judge(case)

    @hookimpl
    def anti_cheat(self, case: Case[Any], owned: bool) -> Iterator[Finding]:
        """Apply each `EvidenceRule` of the task."""
        return breaches(case.task.rules if owned else (), case)
