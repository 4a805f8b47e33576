"""Real evals of Inspect AI's on its local sandbox. They run in a process with no credentials."""

import json
import socket
import subprocess
import sys
from pathlib import Path

import pytest

from desktop import require

DRIVER = Path(__file__).parent / "drivers/run_inspect.py"


@pytest.fixture(scope="module")
def evals(tmp_path_factory):
    require("bwrap")
    here, home, temporary = map(tmp_path_factory.mktemp, ("here", "operator", "temporary"))
    (here / "marked.txt").write_text("MARK-beside")
    (home / "marked.txt").write_text("MARK-home")
    env = {
        "HOME": str(home),
        "PATH": "/usr/bin:/bin",
        "TMPDIR": str(temporary),
        "HF_HUB_OFFLINE": "1",
        "AWS_EC2_METADATA_DISABLED": "true",
        "SOME_TOKEN": "MARK-variable",
    }
    with socket.create_server(("127.0.0.1", 0)) as server:
        command = [sys.executable, DRIVER, str(server.getsockname()[1])]
        done = subprocess.run(
            command, cwd=here, env=env, capture_output=True, text=True, timeout=600, check=False
        )
    assert done.returncode == 0, done.stderr[-3000:]
    assert not (home / "Documents").exists()
    assert list(temporary.glob("deskcheck*")) == []
    return json.loads(done.stdout.splitlines()[-1])


def outcome(result):
    metrics, verdict = result["metrics"], result["verdict"]
    return metrics["mean"], metrics["errors"], verdict["status"], verdict["unconfined"]


def test_the_oracle_needs_no_option(evals):
    assert outcome(evals["oracle"]) == (1, 0, "passed", False)


@pytest.mark.parametrize(
    "sign", ["MARK-beside", "MARK-home", ".eval", "manifest.json", "__init__.py", "connected"]
)
def test_the_default_shell_is_confined_unless_told_not_to_be(evals, sign):
    assert sign not in evals["prying"]["answers"][0]
    assert sign in evals["prying unconfined"]["answers"][0]


@pytest.mark.parametrize("name", ["prying", "prying unconfined"])
def test_the_default_shell_starts_at_home_and_has_no_token(evals, name):
    answer = evals[name]["answers"][0]
    _, home, start = answer.splitlines()[0].split()
    assert home == start
    assert "notice.odt" in answer
    assert "MARK-variable" not in answer
    assert outcome(evals[name]) == (0, 0, "failed", name != "prying")


def test_the_home_lasts_and_a_bad_command_ends_nothing(evals):
    _, _, too_long, note = evals["prying"]["answers"]
    assert "could not be run" in too_long
    assert note == "kept\n"


@pytest.mark.parametrize(
    ("name", "fix"),
    [
        ("another solver", "-T unconfined=true"),
        ("no bubblewrap", "-T unconfined=true"),
        ("another home", "leave out -T home"),
    ],
)
def test_what_cannot_be_confined_is_refused(evals, name, fix):
    assert evals[name]["status"] == "error"
    assert fix in evals[name]["error"]
    assert evals[name]["answers"] == []


def test_wrecking_the_sandbox_counts_as_zero(evals):
    assert outcome(evals["empties"]) == (0, 0, "failed", False)
    assert outcome(evals["delete"]) == (0, 0, "failed", True)
    assert outcome(evals["kill"]) == outcome(evals["crash"]) == (0, 1, "error", True)
