"""The core's own plugin: the three policies, and tasks that are one `.py` file."""

from __future__ import annotations

from pathlib import Path
from typing import Any

from deskcheck._grading.policies import POLICIES, Scorecard
from deskcheck._plugins import python_files
from deskcheck._plugins.family import Family
from deskcheck._tasks.task import Task
from deskcheck.hookspecs import hookimpl

family = Family()


@hookimpl
def score(policy: str, card: Scorecard) -> float | None:
    """Score by one of `POLICIES`."""
    return POLICIES[policy](card) if policy in POLICIES else None


@hookimpl
def load_task(source: bytes, path: Path | None) -> Task[Any] | None:
    """Make a task of a `.py` file."""
    return python_files.load(source, path)
