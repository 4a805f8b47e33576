"""Grading in a pool and on a cluster gives what one process gives, whoever dies."""

import json
import os
import subprocess
import sys
from contextlib import ExitStack

import pytest

import deskcheck
from desktop import wait_for

# Kills the process that grades seed 5: every time, or only until a marker exists.
KILLER = """
import os, pathlib, deskcheck

@deskcheck.hookimpl
def anti_cheat(case):
    marker = pathlib.Path(__file__).with_name("killed")
    when = os.environ.get("KILL")
    if case.seed == 5 and (when == "always" or (when == "once" and not marker.exists())):
        marker.touch()
        os._exit(9)
"""


@pytest.fixture
def batch(tmp_path, monkeypatch):
    """Twelve episodes, of which one has lost its manifest's end."""
    for seed in range(12):
        episode = tmp_path / f"all/{seed:02}"
        deskcheck.setup("move-delivery", tmp_path / f"machine{seed}", episode, seed=seed)
        deskcheck.collect(episode)
    (tmp_path / "all/02/manifest.json").write_text("{")
    info = tmp_path / "site/killer-1.dist-info"
    info.mkdir(parents=True)
    (info / "METADATA").write_text("Name: killer\nVersion: 1\n")
    (info / "entry_points.txt").write_text("[deskcheck]\nkiller = killer\n")
    (info.parent / "killer.py").write_text(KILLER)
    monkeypatch.setenv("PYTHONPATH", str(info.parent))
    monkeypatch.setenv("DESKCHECK_PLUGINS", "writer,killer")

    def grade(*options, kill=""):
        command = [sys.executable, "-m", "deskcheck", "grade", "all", "--json", *options]
        env = os.environ | {"KILL": kill}
        done = subprocess.run(command, cwd=tmp_path, env=env, capture_output=True, check=False)
        assert done.returncode == 3, done.stderr
        return [json.loads(line) for line in done.stdout.splitlines()]

    return grade


def test_a_worker_that_dies_once_costs_nothing(batch, tmp_path):
    assert batch("-j", "2", kill="once") == batch()
    assert (tmp_path / "site/killed").exists()


def test_an_episode_that_kills_its_worker_costs_only_itself(batch):
    alone, pooled = batch(), batch("-j", "2", kill="always")
    assert [each["seed"] for each in pooled if each not in alone] == [5]
    assert "died" in pooled[5]["error"]["cause"]
    assert len(pooled) == 12


def test_a_dask_cluster_with_no_shared_folder_and_a_dying_worker_agrees(batch, tmp_path):
    elsewhere = tmp_path / "elsewhere"  # from here, the episodes' relative paths lead nowhere
    elsewhere.mkdir()
    about = elsewhere / "scheduler.json"
    with ExitStack() as stack:

        def start(role, *options):
            command = [sys.executable, "-m", f"distributed.cli.dask_{role}", *options]
            command += ["--host", "127.0.0.1", "--no-dashboard", "--scheduler-file", about]
            command += ["--dashboard-address", "127.0.0.1:0"]
            env = os.environ | {"KILL": "once"}
            process = subprocess.Popen(command, cwd=elsewhere, env=env, stderr=subprocess.DEVNULL)
            stack.enter_context(process)
            stack.callback(process.terminate)

        start("scheduler", "--port", "0")
        for _ in range(2):
            start("worker", "--nthreads", "1", "--no-nanny")
        wait_for(lambda: about.exists() and about.read_text().endswith("}"), "the scheduler")
        clustered = batch("--scheduler", json.loads(about.read_text())["address"])
    assert clustered == batch()
    assert (tmp_path / "site/killed").exists()
