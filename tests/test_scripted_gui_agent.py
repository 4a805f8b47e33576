"""The scripted GUI agent works the real Writer on a private desktop, by input alone."""

import shlex
import sys
from pathlib import Path

import pytest

from deskcheck import MachineSpec
from deskcheck_runs import Agent, Settings, run
from desktop import require_desktop

SCRIPT = Path(__file__).parents[1] / "examples/scripted_gui_agent.py"


@pytest.mark.live
def test_the_scripted_agent_passes(tmp_path):
    require_desktop("lowriter")
    agent = Agent(shlex.join([sys.executable, str(SCRIPT)]))
    settings = Settings(machines=[MachineSpec("desktop")], repeats=1, seeds=[2], time_limit=300)
    (verdict,) = run(["writer/move-delivery"], [agent], tmp_path, settings)
    assert (verdict.status, verdict.route) == ("passed", "clean"), verdict
