"""Imports run from a plugin to the core's public API, and to its declared plugins only."""

import ast
import graphlib
import re
import subprocess
import sys
import tomllib
from pathlib import Path

import pytest

import deskcheck

ROOT = Path(__file__).parent.parent
PLUGINS = sorted(path.parent.name for path in ROOT.glob("plugins/*/pyproject.toml"))


def project(folder):
    return tomllib.loads((folder / "pyproject.toml").read_text())["project"]


def imports(folder):
    for path in folder.glob("src/**/*.py"):
        for node in ast.walk(ast.parse(path.read_bytes())):
            if isinstance(node, ast.Import):
                yield from (alias.name for alias in node.names)
            elif isinstance(node, ast.ImportFrom):
                yield from (f"{node.module}.{alias.name}" for alias in node.names)


def declared(plugin):
    table = project(ROOT / "plugins" / plugin)
    wanted = table["dependencies"], table.get("optional-dependencies")
    names = re.findall(r"'deskcheck-([a-z-]+)", str(wanted))
    return {name.replace("-", "_") for name in names} - {"core"}


def plugins_imported_by(folder):
    return {found[1] for name in imports(folder) if (found := re.match(r"deskcheck_(\w+)", name))}


@pytest.mark.parametrize("plugin", PLUGINS)
def test_a_plugin_uses_only_the_public_api_and_what_it_declares(plugin):
    folder = ROOT / "plugins" / plugin
    assert [name for name in imports(folder) if name.startswith("deskcheck._")] == []
    assert plugins_imported_by(folder) - {plugin} <= declared(plugin)


def test_the_core_imports_no_plugin():
    assert plugins_imported_by(ROOT / "core") == set()


def test_plugins_depend_on_each_other_in_no_circle():
    order = graphlib.TopologicalSorter({plugin: declared(plugin) for plugin in PLUGINS})
    assert sorted(order.static_order()) == PLUGINS


def test_every_member_has_one_version_and_the_root_installs_it():
    members = [project(ROOT / "core"), *(project(ROOT / "plugins" / name) for name in PLUGINS)]
    assert {member["version"] for member in [project(ROOT), *members]} == {deskcheck.__version__}
    lines = (line for line in project(ROOT)["dependencies"] if " @ " in line)
    named = {re.match(r"[a-z-]+", line)[0] for line in lines}
    assert named == {member["name"] for member in members}


def test_listing_tasks_imports_no_familys_libraries():
    script = (
        "import sys, deskcheck\n"
        "before = set(sys.modules)\n"
        "deskcheck.tasks()\n"
        "print(*{name.partition('.')[0] for name in set(sys.modules) - before})"
    )
    loaded = subprocess.check_output([sys.executable, "-c", script], text=True).split()
    libraries = {name for name in loaded if not name.startswith(("deskcheck", "_"))}
    assert libraries - sys.stdlib_module_names <= {"importlib_metadata", "msgspec", "zipp"}


def test_the_root_names_each_member_without_extras_too():
    """Or pip 23 would look for that member on an index."""
    names = [line.partition(" @ ")[0] for line in project(ROOT)["dependencies"]]
    assert {name.partition("[")[0] for name in names} <= set(names)
