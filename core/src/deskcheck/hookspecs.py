"""The hooks that a plugin may implement. An implementation takes only the arguments it needs.

The first four are the pipeline. The rest register things. A plugin that only adds tasks
implements none of them: it makes a `Family`.
"""

# mypy: disable-error-code="empty-body"

from __future__ import annotations

from collections.abc import Iterable, Mapping, Sequence
from typing import TYPE_CHECKING, Any

import pluggy

if TYPE_CHECKING:
    from datetime import datetime
    from pathlib import Path

    from deskcheck import (
        AttachedRule,
        Case,
        Collector,
        Criterion,
        Finding,
        LazyTask,
        Machine,
        MachineSpec,
        Outcome,
        RouteSeen,
        Scorecard,
        System,
        Task,
        View,
    )
    from deskcheck.needs import Need
    from deskcheck.proofs import Process

API_VERSION = 1
"""The version of this contract. A plugin's entry module states its own under the same name."""

hookspec = pluggy.HookspecMarker("deskcheck")
hookimpl = pluggy.HookimplMarker("deskcheck")


@hookspec
def collect_state(evidence: Collector[Any], owned: bool) -> None:
    """Record raw evidence, never a conclusion. Every plugin is asked, before and after.

    A plugin that records anything is named in the episode, and is then needed to grade it.

    Args:
        evidence: Where to record, with the machine and the task.
        owned: Whether the task is this plugin's own.
    """


@hookspec(firstresult=True)
def check(case: Case[Any], criterion: Criterion[Any]) -> Outcome | None:
    """Judge one criterion from the episode alone. Only the task's own plugin is asked.

    Raise `BadEvidence` to fail it, and `Unavailable` to leave it untold. Goals are also
    judged on the starting state, where each must earn 0.
    """


@hookspec
def anti_cheat(case: Case[Any], owned: bool) -> Iterable[Finding | RouteSeen] | None:
    """Report how the work was done. Every plugin is asked; the core applies the track.

    Raise `Unavailable` if a breach cannot be ruled out: a score above 0 is then an `error`.
    """


@hookspec(firstresult=True)
def score(policy: str, card: Scorecard) -> float | None:
    """Return a score from 0 to 1, or None for a policy that is not yours."""


@hookspec
def tasks() -> Iterable[Task[Any] | LazyTask]:
    """List the plugin's tasks. Most commands ask, so import nothing heavy here."""


@hookspec
def attached_rules() -> Iterable[AttachedRule]:
    """List the rules that the plugin attaches to other plugins' tasks."""


@hookspec(firstresult=True)
def load_task(source: bytes, path: Path | None) -> Task[Any] | None:
    """Make a task of a file that was given in place of an id, or return None.

    Args:
        source: The file's bytes. The episode keeps them.
        path: Where the file is; None when they come from an episode.
    """


@hookspec
def views() -> Iterable[View]:
    """List the formats that `deskcheck view` can show through this plugin."""


@hookspec(firstresult=True)
def open_machine(spec: MachineSpec) -> Machine | None:
    """Connect to an address of the form `kind://...`, or return None if it is not yours."""


@hookspec
def commands() -> Mapping[str, str]:
    """Name the plugin's subcommands, each with its click command as `module:name`."""


@hookspec
def advice() -> Iterable[Need]:
    """List what `doctor` should recommend for a machine, though no task requires it."""


@hookspec
def credentials() -> Iterable[str | Path]:
    """Name the variables and files that hold the grader's credentials, which no agent may get.

    Variables that start with `DESKCHECK_` need no naming.
    """


@hookspec(firstresult=True)
def write_process_log(os: System, processes: Sequence[Process], start: datetime) -> bytes | None:
    """For a proof, write the log that `os` would keep if an agent ran these after `start`."""
