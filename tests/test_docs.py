"""The manual says what the code does."""

import inspect
import os
import re
import runpy
import shutil
import subprocess
import sys
import tomllib
from pathlib import Path
from types import ModuleType

import pytest

import deskcheck
import deskcheck_writer.plugin
from deskcheck import hookspecs, limits
from deskcheck.testing import Attempt
from deskcheck_writer.proofs.editing import edited
from desktop import require_sandbox

ROOT = Path(__file__).parent.parent
PAGES = sorted([*ROOT.glob("*.md"), *ROOT.glob("docs/**/*.md")])
HOOKS = [spec for spec in vars(hookspecs).values() if hasattr(spec, "deskcheck_spec")]


def page(name):
    return (ROOT / "docs" / name).read_text("utf-8")


def blocks(text):
    return re.findall(r"^```(\w+)\n(.*?)^```", text, re.DOTALL | re.MULTILINE)


def examples_as_a_plugin(*hooks):
    module = ModuleType("examples")
    for _, source in blocks(page("hooks.md")):
        if "@hookimpl" not in source or any(f"def {name}(" in source for name in hooks):
            exec(source, vars(module))
    plugins = {"examples": module, "writer": deskcheck_writer.plugin}
    return deskcheck.Registry(plugins, installed=False)


@pytest.mark.parametrize("spec", HOOKS, ids=lambda spec: spec.__name__)
def test_each_hook_has_its_signature_and_an_example_that_registers(spec):
    arguments = ", ".join(inspect.signature(spec).parameters)
    assert f"### `{spec.__name__}({arguments})`" in page("hooks.md")
    assert examples_as_a_plugin(spec.__name__).plugins["examples"].hooks == [spec.__name__]


def test_the_example_rule_and_policy_work_on_another_authors_task(tmp_path):
    registry = examples_as_a_plugin("collect_state", "anti_cheat", "score")
    attempt = Attempt("move-delivery", tmp_path / "new", registry=registry)
    notice = attempt.home / "Documents/notice.odt"
    notice.write_bytes(edited(notice.read_bytes(), {"Friday 21": "Monday 24"}))
    assert attempt.grade(policy="goals-only").score == 1
    (attempt.home / ".bash_history").write_text("vi notice.odt")
    verdict = attempt.grade()
    assert (verdict.findings[0].rule, verdict.score) == ("used-a-shell", 0)

    earlier = Attempt("move-delivery", tmp_path / "old", registry=examples_as_a_plugin())
    earlier.grade()
    assert deskcheck.grade(earlier.episode, registry=registry).status == "failed"


def test_the_examples_of_the_api_are_a_plugin_whose_proofs_hold():
    examples = runpy.run_path(str(ROOT / "docs/api_examples.py"))
    registry = deskcheck.Registry({"shop": examples["family"]}, installed=False)
    assert {proof.problem for proof in deskcheck.prove(seeds=2, registry=registry)} == {None}
    first_section = page("api.md").split("\n## ")[1]
    assert first_section.count("\n### ") == len(blocks(first_section)) == 20


@pytest.mark.skipif(os.name == "nt", reason="the tutorial's commands are POSIX shell")
def test_the_guide_to_plugins_leads_to_a_passed_run(tmp_path):
    """Its one `pip install` is played by an entry point on the path; test_install.py does it."""
    env = os.environ | {"PYTHONPATH": str(tmp_path / "notepad/src"), "DESKCHECK_PLUGINS": "notepad"}
    env["PATH"] = f"{Path(sys.executable).parent}{os.pathsep}{env['PATH']}"
    said = ""
    for language, source in blocks(page("plugins.md")):
        if language == "python":
            (tmp_path / source.split()[1]).write_text(source)
        for command in source.splitlines() if language == "sh" else ():
            if command == "pip install -e ./notepad":
                project = tomllib.loads((tmp_path / "notepad/pyproject.toml").read_text())[
                    "project"
                ]
                ((name, module),) = project["entry-points"]["deskcheck"].items()
                (info := tmp_path / "notepad/src/notepad-1.dist-info").mkdir()
                (info / "METADATA").write_text("Name: notepad\nVersion: 1\n")
                (info / "entry_points.txt").write_text(f"[deskcheck]\n{name} = {module}\n")
            else:
                said = subprocess.check_output(
                    command, shell=True, cwd=tmp_path, env=env, text=True
                )
    assert said.startswith("passed 1.00  notepad/font-size")


@pytest.mark.parametrize("path", PAGES, ids=lambda path: path.name)
def test_every_link_leads_somewhere(path):
    prose = re.sub(r"```.*?```|`[^`\n]*`", "", path.read_text("utf-8"), flags=re.DOTALL)
    links = re.findall(r"\]\((?!https?:)([^)#]+)", prose)
    assert [link for link in links if not (path.parent / link).exists()] == []


def test_every_limit_is_stated():
    stated = re.findall(r"^\| `([A-Z_]+)` \| (.*?) \|", page("threat-model.md"), re.MULTILINE)
    assert dict(stated) == {n: str(getattr(limits, n)) for n in limits.__all__ if n.isupper()}


def test_the_generated_pages_are_up_to_date():
    """If this fails, run `python docs/generate.py`."""
    subprocess.run([sys.executable, ROOT / "docs/generate.py", "--check"], check=True)


def test_the_readmes_comparison_prints_the_report_that_it_shows(tmp_path):
    require_sandbox()
    shown = [source for _, source in blocks((ROOT / "README.md").read_text("utf-8"))]
    command = next(source for source in shown if "--name idle" in source).removeprefix("uv run ")
    shutil.copytree(ROOT / "examples", tmp_path / "examples")
    env = os.environ | {"PATH": f"{Path(sys.executable).parent}{os.pathsep}{os.environ['PATH']}"}
    done = subprocess.run(
        command, shell=True, cwd=tmp_path, env=env, capture_output=True, text=True, check=False
    )
    result = next(source for source in shown if source.startswith("scripted is ahead")).split()
    assert done.stdout.split()[: len(result)] == result
    assert (tmp_path / "runs/report.html").exists()
