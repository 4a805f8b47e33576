"""A rule that one plugin adds to the tasks of others."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from fnmatch import fnmatchcase
from typing import Any

from msgspec import Struct

import deskcheck  # for annotations that name what in turn imports this module
from deskcheck._tasks.rules import Rule


class AttachedRule(Struct, frozen=True, kw_only=True):
    """A rule for tasks that are not yours. Give it to a `Family`, as one of its `rules`.

    It binds the episodes that are set up while its plugin is installed, and those then need it.

    Attributes:
        rule: A `ForbiddenRun`, `SoleWriters` or `EvidenceRule`.
        to: Families, or tasks' ids, as `fnmatch` patterns.
        collect: Gathers what an `EvidenceRule` reads, if the task does not.
        cheats: Breaches, each made with `proofs.cheat`, for `prove` to add to a task's solution.
    """

    rule: Rule
    to: Sequence[str]
    collect: Callable[[deskcheck.Collector[Any]], object] | None = None
    cheats: Sequence[deskcheck.proofs.Proof[Any]] = ()

    def __post_init__(self) -> None:
        if isinstance(self.to, str):
            raise TypeError(f"the rule {self.rule.id} needs a list as `to`, such as [{self.to!r}]")

    @property
    def mark(self) -> str:
        """The item by which an episode notes that the rule binds it."""
        return f"rule {self.rule.id}"

    def binds(self, task_id: str) -> bool:
        """Whether it is for a task."""
        names = (task_id, task_id.partition("/")[0])
        return any(fnmatchcase(name, pattern) for name in names for pattern in self.to)
