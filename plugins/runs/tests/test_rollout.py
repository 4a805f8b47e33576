import asyncio
import os
import shutil
import threading
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import pytest

import deskcheck
from deskcheck_runs import Rollout
from deskcheck_writer.proofs.editing import edited
from desktop import wait_for

TASK = "writer/move-delivery"
CYCLES = 8 if os.name == "nt" else 200  # its files and processes are many times slower


def work(rollout, number):
    """Solve the even ones, so that a verdict from the wrong rollout would show."""
    notice = Path(rollout.machine, "home/Documents/notice.odt")
    if number % 2 == 0:
        notice.write_bytes(edited(notice.read_bytes(), {"Friday 21": "Monday 24"}))


def test_many_cycles_at_once_in_asyncio():
    async def cycle(number, all_ready):
        async with Rollout(TASK, seed=0) as rollout:
            await all_ready.wait()
            work(rollout, number)
            score = (await rollout.areward()).score
        return score, Path(rollout.machine).exists()

    async def everything():
        barrier = asyncio.Barrier(CYCLES)
        return await asyncio.gather(*(cycle(number, barrier) for number in range(CYCLES)))

    assert asyncio.run(everything()) == [(1, False), (0, False)] * (CYCLES // 2)


def test_many_cycles_at_once_in_threads():
    all_ready = threading.Barrier(CYCLES, timeout=120)

    def cycle(number):
        with Rollout(TASK, seed=0) as rollout:
            all_ready.wait()
            work(rollout, number)
            return rollout.reward().score

    with ThreadPoolExecutor(CYCLES) as pool:
        assert list(pool.map(cycle, range(CYCLES))) == [1, 0] * (CYCLES // 2)


def test_a_missed_deadline_is_an_error_and_is_cleaned_up_later(monkeypatch):
    stuck = threading.Event()
    monkeypatch.setattr(deskcheck, "collect_and_grade", lambda *_, **__: stuck.wait())
    try:
        with Rollout(TASK) as rollout:
            rollout._deadline = 0.05
            verdict = rollout.reward()
    finally:
        stuck.set()
    assert (verdict.status, verdict.score, verdict.error.retry) == ("error", None, True)
    wait_for(lambda: not Path(rollout.machine).exists(), "the clean-up")


def test_a_refused_setup_raises():
    with pytest.raises(deskcheck.UsageError, match="no task"), Rollout("no/such"):
        pass


def test_a_second_reward_is_the_same_verdict():
    with Rollout(TASK, seed=0) as rollout:
        first = rollout.reward()
        work(rollout, 0)
        assert rollout.reward() == asyncio.run(rollout.areward()) == first
    assert first.status == "failed"


@pytest.mark.parametrize("wrecked", ["home", ""])
def test_wrecking_the_machine_scores_0(wrecked):
    with Rollout(TASK) as rollout:
        shutil.rmtree(Path(rollout.machine, wrecked))
        assert rollout.reward().score == 0


def test_only_a_desktop_has_a_screen():
    with Rollout(TASK) as rollout, pytest.raises(deskcheck.UsageError, match="machine='desktop'"):
        rollout.observe()


def test_on_local_it_is_refused_and_when_forced_loses_no_file(tmp_path, monkeypatch, caplog):
    monkeypatch.setenv("XDG_STATE_HOME", str(tmp_path / "state"))
    (home := tmp_path / "home").mkdir()
    (thesis := home / "thesis.md").write_text("years of work")
    task = "obsidian/tag-inbox"
    options = {"machine": deskcheck.MachineSpec("local", home=str(home)), "seed": 0}
    with pytest.raises(deskcheck.UsageError, match="unconfined"), Rollout(task, **options):
        pass
    with Rollout(task, **options, unconfined=True) as rollout:
        thesis.rename(home / "input/vault_research/thesis.md")
        assert rollout.reward().unconfined
    (copy,) = (tmp_path / "state").rglob("thesis.md")
    assert copy.read_text() == "years of work"
    assert str(next(each for each in copy.parents if each.name == "set-aside")) in caplog.text
