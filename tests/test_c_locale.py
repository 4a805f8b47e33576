"""A locale that knows only ASCII changes nothing."""

import json
import os
import subprocess
import sys

import pytest

pytestmark = pytest.mark.skipif(os.name == "nt", reason="Windows has no such locale")

ASCII = {"LC_ALL": "C", "PYTHONUTF8": "0", "PYTHONCOERCECLOCALE": "0"}
TASK = {
    "instruction": "Write 5 € in ~/nöte.",
    "start": {"nöte": {"text": "3 €\n"}},
    "checks": [{"kind": "lines_present", "file": "nöte", "lines": ["5 €"]}],
}
FROM_PYTHON = r"""
import deskcheck
deskcheck.setup("obsidian/tag-inbox", "m", "e")
with deskcheck.open_machine("m") as machine:
    machine.write("~/input/vault_research/\u20ac/\xf6.md", b"mine")
    assert machine.names("~/input/vault_research/\u20ac") == ["\xf6.md"]
deskcheck.collect("e")
deskcheck.reset("e")
"""


@pytest.fixture
def python(tmp_path):
    def run(*arguments):
        env = os.environ | ASCII | {"HOME": str(tmp_path)}
        command = [sys.executable, *arguments]
        return subprocess.check_output(command, cwd=tmp_path, env=env, encoding="utf-8")

    return run


def test_the_commands_take_and_print_any_text(tmp_path, python):
    (tmp_path / "a.json").write_text(json.dumps(TASK))
    places = ["--machine", "mö", "--episode", "€", "--label", "agent=Zoë"]
    assert TASK["instruction"] in python("-m", "deskcheck", "setup", "a.json", *places)
    (tmp_path / "mö/home/nöte").write_text("5 €\n", "utf-8")
    python("-m", "deskcheck", "collect", "€")
    verdict = json.loads(python("-m", "deskcheck", "grade", "€", "-j", "2", "--json"))
    assert (verdict["score"], verdict["episode"], verdict["labels"]) == (1, "€", {"agent": "Zoë"})
    assert "€/set-aside/1/nöte" in python("-m", "deskcheck", "reset", "€")


def test_a_program_gets_the_same_names_on_the_machine(tmp_path, python):
    python("-c", FROM_PYTHON)
    assert "/€/ö.md" in (tmp_path / "e/manifest.json").read_text("utf-8")
    assert (tmp_path / "e/set-aside/1/vault_research/€/ö.md").read_text() == "mine"
