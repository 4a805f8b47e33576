"""No registry has Obsidian, so a stand-in shows what the app would be started with."""

import json
import os
import subprocess
import sys
from pathlib import Path
from tempfile import TemporaryDirectory

import pytest

from deskcheck._plugins.registry import default_registry
from deskcheck._proofs.live import hold
from deskcheck.proofs import played
from deskcheck_obsidian.proofs import repair_script
from desktop import require_desktop

pytestmark = pytest.mark.live

STAND_IN = """#!/bin/sh
vault=$(sed -n 's/.*"path": "\\([^"]*\\)".*"open": true.*/\\1/p' ~/.config/obsidian/obsidian.json)
test -d "$vault/Inbox" && exec gxmessage -title "New tab - Obsidian" "$vault"
"""


@pytest.fixture
def folder():
    """Outside /tmp, of which a desktop has its own."""
    with TemporaryDirectory(dir=Path.home()) as name:
        (program := Path(name, "obsidian")).write_text(STAND_IN)
        program.chmod(0o755)
        yield Path(name)


def cli(folder, *words):
    return subprocess.run(
        [sys.executable, "-m", "deskcheck", *words],
        env=os.environ | {"PATH": f"{folder}:{os.environ['PATH']}"},
        capture_output=True,
        text=True,
        check=False,
    )


def test_obsidian_starts_from_its_own_folder_on_the_vault_and_beside_the_list(folder, tmp_path):
    require_desktop("gxmessage")
    setup = ("setup", "obsidian/tag-inbox", "--machine", "desktop", "--episode", tmp_path / "e")
    assert "needs Obsidian" in cli(folder, *setup).stderr  # no other folder is lent

    (folder / "resources").mkdir()
    (folder / "resources/obsidian.asar").touch()
    done = cli(folder, *setup, "--json")
    cli(folder, "reset", tmp_path / "e")
    assert done.returncode == 0, done.stderr
    opened = {each["app"]: each["opened"] for each in json.loads(done.stdout)["launch"]}
    assert opened == {"Obsidian": True, "topics.csv": True}


def test_the_script_can_be_typed_into_the_terminal(tmp_path):
    require_desktop("xterm", "/usr/bin/python3")
    script = Path(repair_script.__file__).read_text("utf-8")
    play = played("typed", lambda player: player.type(f"python3 - ~ <<'END'\n{script}END\n"))
    result = hold(default_registry(), "obsidian/repair-links-by-script", 0, play, tmp_path)
    assert result.ok, result.problem
