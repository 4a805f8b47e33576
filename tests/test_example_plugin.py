"""The example plugin, installed outside the checkout with only the core."""

import os
import shutil
import subprocess
import sys
from pathlib import Path

import pytest
from uv import find_uv_bin

pytestmark = pytest.mark.install

ROOT = Path(__file__).parent.parent


def run(*command, cwd):
    ours = ("VIRTUAL_ENV", "PYTHONPATH", "DESKCHECK_PLUGINS")
    env = {name: value for name, value in os.environ.items() if name not in ours}
    done = subprocess.run(command, cwd=cwd, env=env, capture_output=True, text=True, check=False)
    assert done.returncode == 0, done.stdout + done.stderr
    return done.stdout


def test_the_example_passes_its_own_tests_on_the_bare_core(tmp_path):
    caches = shutil.ignore_patterns("__pycache__", ".*")
    core = shutil.copytree(ROOT / "core", tmp_path / "core", ignore=caches)
    example = shutil.copytree(ROOT / "examples/deskcheck-git", tmp_path / "example", ignore=caches)
    python = tmp_path / "env" / ("Scripts/python.exe" if os.name == "nt" else "bin/python")
    run(find_uv_bin(), "venv", "--python", sys.executable, "env", cwd=tmp_path)
    run(find_uv_bin(), "pip", "install", "--python", python, core, example, "pytest", cwd=tmp_path)

    report = run(python, "-m", "pytest", "-rs", "--deskcheck-seeds=1", cwd=example)
    if shutil.which("git") or os.environ.get("DESKCHECK_REQUIRE_APPS"):
        assert "SKIPPED" not in report
    run(sys.executable, "-m", "mypy", "--python-executable", python, cwd=example)
