"""The packages, installed outside the checkout as users install them."""

import json
import os
import re
import shutil
import subprocess
import sys
import tomllib
from pathlib import Path

import pytest
from uv import find_uv_bin

pytestmark = pytest.mark.install

ROOT = Path(__file__).parent.parent
LIBRARIES = {"accessibility", "dask", "kit"}  # members that implement no hook

OUTSIDE_PROJECT = """
[project]
name = "outsider"
version = "3.1"
[project.entry-points.deskcheck]
outsider = "outsider"
[build-system]
requires = ["hatchling"]
build-backend = "hatchling.build"
"""
OUTSIDE_PLUGIN = """
from deskcheck import Finding, Note, Outcome, Task, goal, hookimpl

@hookimpl
def tasks():
    return [Task(
        id="outsider/greet", title="Greet", difficulty=1, footing="documented",
        platforms=("linux", "macos", "windows"), values=str, draw=lambda dice: "hello",
        instruction="Write hello in ~/note.", criteria=[goal("greeted", 100, "it says hello")],
    )]

@hookimpl
def collect_state(evidence):
    evidence.file("~/note")

@hookimpl
def check(case):
    text = case.after.read("~/note", bytes.decode)
    return Outcome(text == case.values, case.values, text)

@hookimpl
def anti_cheat():
    return [Finding(rule="watched", effect=Note(), message="I looked.")]

@hookimpl
def score(policy, card):
    return card.total("goal") / 4 if policy == "quarter" else None
"""


def run(*command, cwd, check=True):
    ours = ("VIRTUAL_ENV", "PYTHONPATH", "DESKCHECK_PLUGINS")
    env = {name: value for name, value in os.environ.items() if name not in ours}
    done = subprocess.run(command, cwd=cwd, env=env, capture_output=True, text=True, check=False)
    assert done.returncode == 0 or not check, done.stdout + done.stderr
    return done.stdout


@pytest.fixture(scope="module")
def source(tmp_path_factory):
    """A git repository that holds a copy of the packages."""
    folder = tmp_path_factory.mktemp("source")
    for name in ("core", "plugins"):
        shutil.copytree(ROOT / name, folder / name, ignore=shutil.ignore_patterns("__pycache__"))
    for name in ("pyproject.toml", "README.md", "LICENSE"):
        shutil.copy(ROOT / name, folder)
    identity = ("-c", "user.name=test", "-c", "user.email=test@example.org")
    for step in (["init"], ["add", "."], [*identity, "commit", "--no-gpg-sign", "-m", "Copy"]):
        run("git", *step, cwd=folder)
    return folder


def wheels(source, folder, *members):
    for member in members:
        run(find_uv_bin(), "build", "--wheel", "--out-dir", folder, member, cwd=source)
    return sorted(folder.glob("*.whl"))


def installed(folder, *requirements):
    """Install into a fresh environment, and return a function that runs its command."""
    scripts = folder / "env" / ("Scripts" if os.name == "nt" else "bin")
    run(find_uv_bin(), "venv", "--python", sys.executable, "env", cwd=folder)
    run(find_uv_bin(), "pip", "install", "--python", "env", *requirements, cwd=folder)
    return lambda *words, **options: run(scripts / "deskcheck", *words, cwd=folder, **options)


def statuses(output):
    return [json.loads(line)["status"] for line in output.splitlines()]


def test_the_demo_runs_from_built_wheels(source, tmp_path):
    deskcheck = installed(tmp_path, *wheels(source, tmp_path, "core", "plugins/writer"))
    assert statuses(deskcheck("demo", "--json")) == ["passed", "failed"]


def test_a_git_url_installs_everything(source, tmp_path):
    deskcheck = installed(tmp_path, f"git+{source.as_uri()}")
    assert statuses(deskcheck("demo", "--json")) == ["passed", "failed"]
    plugins = [json.loads(line) for line in deskcheck("plugins", "--json").splitlines()]
    members = {path.parent.name for path in ROOT.glob("plugins/*/pyproject.toml")} - LIBRARIES
    assert {each["name"] for each in plugins if not each["problems"]} == {"core", *members}


def test_all_four_hooks_of_an_outside_plugin_run_on_the_bare_core(source, tmp_path):
    (tmp_path / "outsider/outsider").mkdir(parents=True)
    (tmp_path / "outsider/pyproject.toml").write_text(OUTSIDE_PROJECT)
    (tmp_path / "outsider/outsider/__init__.py").write_text(OUTSIDE_PLUGIN)
    deskcheck = installed(tmp_path, *wheels(source, tmp_path, "core"), "./outsider")
    deskcheck("setup", "outsider/greet", "--machine", "m", "--episode", "e")
    (tmp_path / "m/home/note").write_text("hello")
    grading = ("grade", "e", "--machine", "m", "--policy", "quarter", "--json")
    verdict = json.loads(deskcheck(*grading, check=False))
    assert verdict["criteria"][0]["observed"] == "hello"  # collect_state, then check
    assert verdict["findings"][0]["rule"] == "watched"
    assert verdict["score"] == 0.25
    assert verdict["versions"]["outsider"] == "3.1"


def test_a_new_plugin_works_untouched_and_survives_an_upgrade_of_the_core(source, tmp_path):
    core = f"deskcheck-core @ git+{source.as_uri()}#subdirectory=core"
    deskcheck = installed(tmp_path, core, "pytest")
    python = tmp_path / "env" / ("Scripts/python.exe" if os.name == "nt" else "bin/python")
    deskcheck("new", "my-app")
    project = tmp_path / "my-app"
    run(find_uv_bin(), "pip", "install", "--python", python, "-e", ".", cwd=project)
    assert "proofs hold" in deskcheck("prove", "my_app", "--seeds", "2")
    run(python, "-m", "pytest", cwd=project)
    for tool in (["ruff", "check"], ["ruff", "format", "--check"]):
        run(sys.executable, "-m", *tool, cwd=project)
    run(sys.executable, "-m", "mypy", "--python-executable", python, cwd=project)

    later = shutil.copytree(source / "core", tmp_path / "later")
    metadata = later / "pyproject.toml"
    metadata.write_text(re.sub(r'version = ".*"', 'version = "9.0+src"', metadata.read_text()))
    run(find_uv_bin(), "pip", "install", "--python", python, later, cwd=tmp_path)
    run(find_uv_bin(), "pip", "check", "--python", python, cwd=tmp_path)
    assert "proofs hold" in deskcheck("prove", "my_app")


@pytest.fixture(scope="module")
def all_wheels(source, tmp_path_factory):
    folder = tmp_path_factory.mktemp("wheels")
    wheels(source, folder, "core", *source.glob("plugins/*"))
    return folder


def with_dependencies(plugin):
    project = tomllib.loads((ROOT / "plugins" / plugin / "pyproject.toml").read_text())["project"]
    siblings = re.findall(r"'deskcheck-(?!core)([a-z-]+)", str(project["dependencies"]))
    return {plugin}.union(*(with_dependencies(name.replace("-", "_")) for name in siblings))


@pytest.mark.parametrize("plugin", sorted(path.name for path in ROOT.glob("plugins/*")))
def test_a_plugin_works_with_only_what_it_declares(all_wheels, tmp_path, plugin):
    (wheel,) = all_wheels.glob(f"deskcheck_{plugin}-*")
    deskcheck = installed(tmp_path, "--find-links", all_wheels, wheel)
    listed = [json.loads(line) for line in deskcheck("plugins", "--json").splitlines()]
    assert {each["name"] for each in listed if not each["problems"]} == {
        "core",
        *with_dependencies(plugin) - LIBRARIES,
    }
    tasks = [json.loads(line) for line in deskcheck("tasks", "--json").splitlines()]
    own = [task["id"] for task in tasks if task["family"] == plugin]
    for task in own if os.environ.get("DESKCHECK_PROVE_ALONE") else own[:1]:
        deskcheck("prove", task, "--mutants", "0")
