"""Testing a family with pytest: its proofs, what every task must do, and hand-made end states."""

from __future__ import annotations

import os
import subprocess
import sys
from collections.abc import Sequence
from pathlib import Path
from typing import Any, ClassVar

import pytest

import deskcheck
from deskcheck import MachineSpec, ProofResult, Registry, System, Verdict
from deskcheck._plugins.registry import default_registry

__all__ = ["Attempt", "FamilyTests", "lost"]

_SEEDS_DRAWN = 12
_PRINT_DRAWS = """
import hashlib, sys, deskcheck, msgspec
catalog = deskcheck.Registry().catalog
for task in (catalog.find(name).task for name in catalog.ids(sys.argv[1])):
    draws = (task.draw(task.dice(seed)) for seed in range(int(sys.argv[2])))
    print(task.id, *(hashlib.sha256(msgspec.json.encode(draw)).hexdigest() for draw in draws))
"""
_PRINT_IMPORTS = """
import sys, deskcheck, importlib_metadata
(entry,) = importlib_metadata.entry_points(group="deskcheck", name=sys.argv[1])
before = set(sys.modules)
entry.load()
packages = {name.partition(".")[0] for name in set(sys.modules) - before}
print(*packages - {entry.module.partition(".")[0]})
"""


class Attempt:
    """A task that has been set up on a folder, for a test to play the agent in.

    Args:
        task: Its id.
        folder: An empty folder, such as `tmp_path`.
        os: The system that the folder stands for.
        registry: The plugins to use.
        **options: Further arguments of `deskcheck.setup`.

    Attributes:
        root: The folder machine.
        home: Its `~`.
        episode: The episode's folder.
        prepared: What setup returned.
    """

    def __init__(
        self,
        task: str,
        folder: Path,
        *,
        os: System | None = None,
        registry: Registry | None = None,
        **options: Any,
    ) -> None:
        self.root = folder / "machine"
        self.home = self.root / "home"
        self.episode = folder / "episode"
        self.registry = registry
        machine = MachineSpec(str(self.root), os)
        self.prepared = deskcheck.setup(task, machine, self.episode, registry=registry, **options)

    def restart(self) -> None:
        """Record the machine's present state as the start."""
        deskcheck.collect(self.episode, before=True, registry=self.registry)

    def grade(self, **options: Any) -> Verdict:
        """Collect and grade, with `collect_and_grade`'s options. It may be done again."""
        return deskcheck.collect_and_grade(
            self.episode, force=True, registry=self.registry, **options
        )


def lost(verdict: Verdict) -> set[str]:
    """Return the ids of the criteria and vetoes that did not earn in full."""
    return {each.id for each in (*verdict.criteria, *verdict.vetoes) if each.earned != 1}


class FamilyTests:
    """Subclass this as `TestSomething`, and name the family.

    Attributes:
        family: The family to test.
        seeds: The seeds to prove it at, unless pytest is given `--deskcheck-seeds`.
        fixed: The slugs of tasks that have nothing for a seed to vary.
    """

    family: ClassVar[str]
    seeds: ClassVar[Sequence[int]] = (0, 1)
    fixed: ClassVar[Sequence[str]] = ()

    def pytest_generate_tests(self, metafunc: pytest.Metafunc) -> None:
        """Give each task a test of its own."""
        if "task_id" in metafunc.fixturenames:
            metafunc.parametrize("task_id", default_registry().catalog.ids(self.family))

    def test_every_task_loads_and_its_weights_add_up_to_100(self) -> None:
        """A task that cannot be imported, or whose plugin is not installed, fails here."""
        for task in deskcheck.tasks(families=[self.family]):
            assert sum(criterion.weight for criterion in task.criteria) == 100, task.id

    def test_proofs_hold_and_regrade_alike(
        self, task_id: str, tmp_path: Path, pytestconfig: pytest.Config
    ) -> None:
        """The proofs include that idle scores 0 and that every criterion can fail."""
        seeds = pytestconfig.getoption("--deskcheck-seeds", None) or self.seeds
        results = list(deskcheck.prove([task_id], seeds=seeds, keep=tmp_path, mutants=0))
        assert [_described(result) for result in results if result.ok is False] == []
        # One of each kind, now that the machines are gone and the others have been graded.
        for result in {each.kind: each for each in reversed(results) if each.episode}.values():
            first, second = (deskcheck.grade(str(result.episode), track=result.track) for _ in "12")
            assert first == second, _described(result)
            assert first.score == result.score, _described(result)
        if unrun := [result for result in results if result.ok is None]:
            pytest.skip(f"the rest hold, but not run: {_described(unrun[0])}")

    def test_seeds_differ_and_repeat(self) -> None:
        """Two processes that hash differently must draw alike, which catches a set's order."""
        first, second = (
            _python(_PRINT_DRAWS, self.family, str(_SEEDS_DRAWN), PYTHONHASHSEED=salt)
            for salt in "12"
        )
        assert first == second
        rows = [line.split() for line in first.splitlines()]
        unvaried = {task_id.partition("/")[2] for task_id, *draws in rows if len(set(draws)) == 1}
        assert unvaried == set(self.fixed)

    def test_the_entry_module_imports_nothing_heavy(self) -> None:
        """Every command imports it, whichever family is wanted."""
        catalog = default_registry().catalog
        for plugin in {entry.owner.name for entry in catalog.select([self.family])}:
            loaded = set(_python(_PRINT_IMPORTS, plugin).split()) - sys.stdlib_module_names
            assert {name for name in loaded if not name.startswith(("deskcheck", "_"))} == set()


def _described(result: ProofResult) -> str:
    return f"{result.kind} {result.name!r}, seed {result.seed}, {result.os}: {result.problem}"


def _python(script: str, *arguments: str, **env: str) -> str:
    command = [sys.executable, "-c", script, *arguments]
    return subprocess.check_output(command, env=os.environ | env, encoding="utf-8")
