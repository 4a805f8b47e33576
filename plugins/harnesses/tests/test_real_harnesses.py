"""The harnesses that conflict with each other, pinned, each in an environment of its own.

uv builds those from Python 3.12. Set DESKCHECK_HARNESS_ENVS to a folder to keep them there.
"""

import json
import os
import subprocess
from pathlib import Path

import pytest

import guests
from deskcheck_harnesses.draws import draws
from deskcheck_harnesses.exports import agentenv, harbor
from deskcheck_harnesses.exports.frozen import Export
from desktop import require, wait_for

pytestmark = pytest.mark.slow

ROOT, DRIVERS = Path(__file__).parents[3], Path(__file__).parent / "drivers"
PLUGINS = ("audit", "desktop", "harnesses", "kit", "obsidian", "runs", "writer")
MEMBERS = ("core", *(f"plugins/{name}" for name in PLUGINS))
TASKS = ["writer/move-delivery", "obsidian/merge-duplicates"]
PINS = {
    "agentenv-framework": "0.9.1364",
    "harbor": "0.26.0",
    "verifiers": "0.4.0",
}


@pytest.fixture(scope="session")
def programs_of(tmp_path_factory):
    require("uv")
    kept = Path(os.environ.get("DESKCHECK_HARNESS_ENVS") or tmp_path_factory.mktemp("envs"))

    def build(name):
        if not (venv := kept / name).exists():
            subprocess.run(["uv", "venv", "-q", "-p", "3.12", venv], check=True)
        ours = [f"--editable={ROOT / member}" for member in MEMBERS]
        install = ["uv", "pip", "install", "-q", "-p", venv, f"{name}=={PINS[name]}", *ours]
        subprocess.run(install, check=True)
        return venv / "bin"

    return build


@pytest.fixture
def env(tmp_path):
    """No credential, no telemetry, no download, and no Docker but a socket that is not there."""
    (tmp_path / "operator").mkdir()
    return {
        "HOME": str(tmp_path / "operator"),
        "PATH": "/usr/bin:/bin",
        "PYTHONPATH": str(DRIVERS),
        "HARBOR_TELEMETRY": "0",
        "LITELLM_LOCAL_MODEL_COST_MAP": "True",
        "AWS_EC2_METADATA_DISABLED": "true",
        "HF_HUB_OFFLINE": "1",
        "DOCKER_HOST": f"unix://{tmp_path}/no-docker",
    }


@pytest.fixture
def run(tmp_path, env):
    def call(*argv):
        done = subprocess.run(
            argv, cwd=tmp_path, env=env, capture_output=True, text=True, timeout=600, check=False
        )
        assert done.returncode == 0, done.stdout[-3000:] + done.stderr[-3000:]
        return done.stdout

    return call


@pytest.mark.parametrize(
    ("agent", "environment", "verifier", "outcome"),
    [
        ("oracle", "Folder", True, {"reward": 1}),
        ("nop", "Folder", True, {"reward": 0}),
        ("nop", "Lost", True, {"reward": 0}),
        ("oracle", "Dead", True, {"reward": 0, "error": 1}),
        ("oracle", "Jammed", True, {"reward": 0, "error": 1}),
        ("oracle", "Folder", False, "RewardFileNotFoundError"),
    ],
)
def test_a_harbor_job(programs_of, run, tmp_path, agent, environment, verifier, outcome):
    harbor.export(draws(TASKS), Export(tmp_path / "tasks", home=str(tmp_path / "home")))
    if environment == "Jammed":
        for settings in tmp_path.glob("tasks/*/task.toml"):
            settings.write_text(f"{settings.read_text()}\n[verifier]\ntimeout_sec = 20\n")
    options = ["-a", agent, "--env", f"folder_environment:{environment}", "-n", "1", "-y"]
    options += ["--verifier", harbor.VERIFIER] if verifier else []
    run(programs_of("harbor") / "harbor", "run", "-p", "tasks", *options)
    trials = [json.loads(path.read_text()) for path in tmp_path.glob("jobs/*/*/result.json")]
    outcomes = [
        (trial["verifier_result"] or {}).get("rewards") or trial["exception_info"]["exception_type"]
        for trial in trials
    ]
    assert outcomes == [outcome] * len(TASKS)


def test_vf_validate(programs_of, run, tmp_path):
    options = ["--runtime.type", "subprocess", "--taskset.tasks", json.dumps(TASKS), "--no-rich"]
    run(programs_of("verifiers") / "vf-validate", "deskcheck-harnesses", *options)
    (results,) = tmp_path.glob("outputs/*/results.jsonl")
    rows = map(json.loads, results.read_text().splitlines())
    assert [(row["gold"]["valid"], row["noop"]["reward"]) for row in rows] == [(True, 0)] * 2
    assert not (tmp_path / "operator/Documents").exists()


def test_verifiers_rollouts(programs_of, run):
    printed = run(programs_of("verifiers") / "python", DRIVERS / "run_verifiers.py")
    results = json.loads(printed.splitlines()[-1])
    refused = results.pop("refused")
    assert refused["outcome"] == [False, 0, None]
    assert "task.unconfined true" in refused["error"]
    assert {name: each["outcome"] for name, each in results.items()} == {
        "idle": [True, 0, 0],
        "empties": [True, 0, 0],
        "deletes": [True, 0, 1],
        "dies": [True, 0, 1],
    }
    assert [each["verdict"] for each in results.values()] == [
        *[["failed", True]] * 2,
        *[["error", True]] * 2,
    ]


def test_an_agentenv_server(programs_of, run, env, tmp_path):
    python, port = programs_of("agentenv-framework") / "python", guests.free_port()
    bundle, home, chosen = tmp_path / "bundle", str(tmp_path / "home"), draws(TASKS[:1])
    (task,) = agentenv.export(chosen, Export(bundle, home=home))
    (twin,) = harbor.export(chosen, Export(tmp_path / "twin", home=home))
    loopback = env | {"MCP_HOST": "127.0.0.1", "MCP_PORT": str(port)}
    command = [python, bundle / "envs" / task.name / "server.py", home]
    with subprocess.Popen(command, env=loopback, cwd=tmp_path) as server:
        try:
            wait_for(lambda: server.poll() is not None or guests.listening(port), "the env")
            url, solve = f"http://127.0.0.1:{port}", f"{twin.path}/solution/solve.sh"
            printed = run(python, DRIVERS / "run_agentenv.py", bundle, task.name, url, solve)
        finally:
            server.terminate()
    scores = json.loads(printed.splitlines()[-1])
    assert scores == {"idle": 0, "solution": 1, "reset": 0, "lost": 0}
