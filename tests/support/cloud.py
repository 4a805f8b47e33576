"""What the tests of the Notion and OneNote plugins share. Every server here is on loopback."""

import json
import os
import subprocess
import sys
from contextlib import contextmanager
from importlib import import_module
from types import SimpleNamespace

import msgspec

from deskcheck.testing import Attempt


def forget_real_accounts(monkeypatch, home):
    """Hide the developer's own tokens and sign-in, so that no test can reach a real service."""
    for name in list(os.environ):
        if name.startswith(("DESKCHECK_NOTION_", "DESKCHECK_ONENOTE_", "DESKCHECK_SYNC_")):
            monkeypatch.delenv(name)
    monkeypatch.setenv("DESKCHECK_ONENOTE_HOME", str(home))


def manifest_of(attempt):
    return attempt.episode / "manifest.json"


def scene_of(attempt, values):
    """Let a proof's steps play the agent in an attempt."""
    manifest = json.loads(manifest_of(attempt).read_bytes())
    return SimpleNamespace(
        values=msgspec.convert(manifest["values"], values),
        recall=lambda name, kind: msgspec.convert(manifest["memo"][name], kind),
        read=lambda path: (attempt.home / path.removeprefix("~/")).read_bytes(),
    )


def solve(attempt, proofs, values):
    """Play a task's first solution."""
    proofs.proofs[0].act(scene_of(attempt, values))


def proofs_of(task):
    """Return the type of a task's values, and its proofs."""
    family, _, slug = task.replace("-", "_").partition("/")
    tasks, proofs = (import_module(f"deskcheck_{family}.{r}.{slug}") for r in ("tasks", "proofs"))
    return tasks.task.values, proofs.proofs


def begun(task, folder, *, solved=False):
    """Set a task up, perhaps solve it, and give the attempt with its scene."""
    attempt, (values, proofs) = Attempt(task, folder), proofs_of(task)
    if solved:
        solve(attempt, proofs, values)
    return attempt, scene_of(attempt, values)


def shortfalls(verdict):
    """Return what each criterion and veto earned, of those that did not earn in full."""
    results = (*verdict.criteria, *verdict.vetoes)
    return {each.id: each.earned for each in results if each.earned != 1}


def everything_in(folder):
    return b"".join(path.read_bytes() for path in folder.rglob("*") if path.is_file())


def criterion(verdict, name):
    return next(each for each in (*verdict.criteria, *verdict.vetoes) if each.id == name)


def run(*arguments, **env):
    command = [sys.executable, "-m", "deskcheck", *map(str, arguments)]
    return subprocess.run(
        command, env=os.environ | env, capture_output=True, text=True, check=False
    )


@contextmanager
def stand_in_process(family):
    """Start a stand-in as a user does, and give the variables that it prints."""
    command = [sys.executable, "-m", "deskcheck", family, "stand-in"]
    with subprocess.Popen(
        command, stdout=subprocess.PIPE, stderr=subprocess.STDOUT, text=True
    ) as server:
        try:
            lines = []
            while (line := server.stdout.readline()).startswith("export "):
                lines.append(line.removeprefix("export ").strip().split("=", 1))
            assert line.startswith("Standing in"), line
            yield dict(lines)
        finally:
            server.terminate()
