"""The Gymnasium environment, on the real Writer."""

import json
import tempfile

import gymnasium
import pytest
from gymnasium.utils.env_checker import check_env

import deskcheck
from deskcheck import Unavailable
from deskcheck_runs import Rollout
from deskcheck_runs.gym import ID, DesktopEnv
from deskcheck_writer.tasks.move_delivery import task
from desktop import require
from keystrokes import retyping_the_date

pytestmark = pytest.mark.live


@pytest.fixture(autouse=True)
def _leaves_nothing(tmp_path_factory, monkeypatch):
    require("bwrap", "Xvfb", "openbox", "lowriter")
    temporary = tmp_path_factory.mktemp("temporary")
    monkeypatch.setattr(tempfile, "tempdir", str(temporary))
    yield
    assert list(temporary.glob("deskcheck*")) == []


def evidence_in(episodes):
    return [path for path in episodes.glob("*/*/**/*") if path.is_file()]


def test_it_passes_gymnasiums_checks():
    with DesktopEnv(task.id, render_mode="rgb_array") as env:
        check_env(env)


def test_finishing_pays_the_score(tmp_path):
    with gymnasium.make(f"deskcheck_runs.gym:{ID}", task=task.id, episodes=tmp_path) as env:
        observation, _ = env.reset(seed=7)
        assert observation["instruction"] == deskcheck.show(task.id, seed=7).instruction

        zoomed, *_ = env.step({"action": "zoom", "region": [0, 0, 100, 300]})
        assert zoomed in env.observation_space
        *outcome, info = env.step({"action": "finish", "text": "Done."})[1:]
        assert outcome == [0, False, False]
        assert '"message"' in info["error"]

        *typing, _ = retyping_the_date(observation["instruction"])
        for action in (typing, {"type": "keypress", "keys": ["CTRL", "S"]}):
            assert action in env.action_space
            assert env.step(action)[1:4] == (0, False, False)
        *outcome, info = env.step(json.dumps({"action": "finish", "message": "Moved it."}))[1:]
        assert outcome == [1, True, False]
        assert (info["verdict"].status, info["verdict"].seed) == ("passed", 7)
        with pytest.raises(gymnasium.error.ResetNeeded):
            env.step({"action": "screenshot"})
    assert any(b"Moved it." in path.read_bytes() for path in evidence_in(tmp_path))


def test_the_last_step_truncates_and_is_graded_at_a_secret_seed():
    with DesktopEnv(task.id, max_steps=4) as env:
        observation, _ = env.reset()
        steps = [env.step(action) for action in retyping_the_date(observation["instruction"])]
    assert [step[1:4] for step in steps] == [(0, False, False)] * 3 + [(1, False, True)]
    assert steps[-1][4]["verdict"].seed > 2**24


def test_a_verdict_with_no_score_pays_zero(tmp_path):
    with DesktopEnv(task.id, episodes=tmp_path) as env:
        observation, _ = env.reset()
        env.step(retyping_the_date(observation["instruction"]))
        for path in evidence_in(tmp_path):
            path.unlink()
        *outcome, info = env.step({"action": "finish"})[1:]
    assert (outcome, info["verdict"].status) == ([0, True, False], "error")
    assert "could not grade" in info["error"]


def test_a_desktop_that_stops_answering_truncates_and_is_graded(monkeypatch):
    def gone(*_):
        raise Unavailable("the desktop is gone")

    with DesktopEnv(task.id) as env:
        env.reset()
        monkeypatch.setattr(Rollout, "step", gone)
        *outcome, info = env.step({"action": "screenshot"})[1:]
    assert (outcome, info["verdict"].status) == ([0, False, True], "failed")
    assert info["error"] == "the desktop is gone"
