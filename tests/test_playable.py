"""Each task with the footing `live` is done in its real app, by screen and input alone.

These play its first solution and an idle agent, at one seed. `deskcheck prove --live` plays all.
"""

import os
from functools import cache

import pytest

import deskcheck
from deskcheck._plugins.registry import default_registry
from deskcheck._proofs.bench import proofs_of
from deskcheck._proofs.live import IDLE, hold
from desktop import require, require_desktop

REGISTRY = default_registry()
ENTRIES = {entry.task.id: entry for entry in REGISTRY.catalog.select(())}
PLAYABLE = [name for name, entry in ENTRIES.items() if entry.task.footing == "live"]
TWINS = [name for name, entry in ENTRIES.items() if entry.task.labels.twin_of]
SEED = 4  # one that `prove --live --seeds 3` does not reach


@cache
def diagnoses():
    return {each.task: each for each in deskcheck.doctor(machine="desktop").tasks}


def test_only_a_live_solution_and_a_live_mistake_earn_the_footing():
    kinds = {name: {play.kind for play in proofs_of(each).live} for name, each in ENTRIES.items()}
    assert [name for name in kinds if kinds[name] >= {"solution", "near_miss"}] == PLAYABLE


@pytest.mark.parametrize("name", TWINS)
def test_a_twin_draws_what_its_original_does_and_asks_for_no_more(name):
    twin = ENTRIES[name].task
    original = ENTRIES[twin.labels.twin_of].task
    assert twin.draw(twin.dice(SEED)) == original.draw(original.dice(SEED))
    ours, theirs = ({each.id for each in task.criteria} for task in (twin, original))
    assert len(ours - theirs) <= len(theirs - ours)  # one may stand in for what the app cannot do


@pytest.mark.live
def test_a_desktop_is_ready_only_for_proven_tasks_or_an_app_that_no_registry_has():
    require_desktop()
    ready = {name for name, each in diagnoses().items() if each.status != "blocked"}
    assert {name for name in ready - {*PLAYABLE} if not name.startswith("obsidian/")} == set()
    assert len(ready) >= 25 or not os.environ.get("DESKCHECK_REQUIRE_APPS")


@pytest.mark.live
@pytest.mark.parametrize("works", [True, False], ids=["solved", "idle"])
@pytest.mark.parametrize("name", PLAYABLE)
def test_a_playable_task_gets_its_verdict(name, works, tmp_path):
    require_desktop()
    require(*(lack.what for lack in diagnoses()[name].missing))
    play = proofs_of(ENTRIES[name]).first_live_solution() if works else IDLE
    result = hold(REGISTRY, name, SEED, play, tmp_path)
    assert result.ok, f"{result.problem} [{result.episode}]"
