"""The scripted GUI agent works the real apps on a private desktop, by screen and input alone."""

import shlex
import sys
from pathlib import Path

import pytest

from deskcheck import MachineSpec
from deskcheck_runs import Agent, Settings, run
from desktop import require

pytestmark = pytest.mark.live

SCRIPT = Path(__file__).parents[1] / "examples/scripted_gui_agent.py"
APPS = {
    "writer/move-delivery": "lowriter",
    "excel_charts/stock-candles": "localc",
    "installers/load-extension": "chromium",
}
SEED = 2  # its candles' colours are not Calc's own, and one has a doubled digit to type


def attempt(task, command, folder):
    require("bwrap", "Xvfb", "openbox", "dbus-daemon", "strace", APPS[task])
    settings = Settings(machines=[MachineSpec("desktop")], repeats=1, seeds=[SEED], time_limit=300)
    (verdict,) = run([task], [Agent(command)], folder, settings)
    return verdict


@pytest.mark.parametrize("task", APPS)
def test_the_scripted_agent_passes(task, tmp_path):
    verdict = attempt(task, shlex.join([sys.executable, str(SCRIPT)]), tmp_path)
    assert (verdict.status, verdict.route) == ("passed", "clean"), verdict
