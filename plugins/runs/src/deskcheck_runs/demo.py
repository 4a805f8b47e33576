"""The demo on a real app: a scripted agent and an idle one, each on a private desktop."""

from __future__ import annotations

import os
import secrets
import subprocess
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from functools import partial
from typing import Any

import deskcheck
from deskcheck import Demonstration, Task
from deskcheck_runs.rollout import Rollout


def demonstrate(task: Task[Any], agree: Callable[[str], bool]) -> list[Demonstration]:
    """Install what is missing if that is agreed to, and play both agents at a secret seed."""
    checkup = deskcheck.doctor([task.id], machine="desktop")
    if checkup.install and agree(checkup.install):
        quiet = os.environ | {"DEBIAN_FRONTEND": "noninteractive"}
        subprocess.run(checkup.install, shell=True, env=quiet, check=False)
        checkup = deskcheck.doctor([task.id], machine="desktop")
    checkup.require_ready()
    with ThreadPoolExecutor() as pool:
        return list(pool.map(partial(_play, task, secrets.randbits(48)), (True, False)))


def _play(task: Task[Any], seed: int, works: bool) -> Demonstration:
    assert task.gui_solution is not None
    with Rollout(task.id, machine="desktop", seed=seed) as rollout:
        for action in task.gui_solution(rollout.instruction) if works else ():
            rollout.step(action)
        agent = "a scripted agent worked" if works else "an idle agent sat at"
        done = f"{agent} the real {' and '.join(task.labels.apps)}, on a private desktop"
        return Demonstration(rollout.instruction, done, rollout.reward())
