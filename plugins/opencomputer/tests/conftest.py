import shutil
from pathlib import Path

import pytest


@pytest.fixture
def checkout(tmp_path, monkeypatch):
    """A copy of our own small suite in their layout, with every task that can run on offer."""
    root = shutil.copytree(Path(__file__).parent / "suite", tmp_path / "checkout")
    monkeypatch.setenv("DESKCHECK_OPENCOMPUTER", str(root))
    monkeypatch.setenv("DESKCHECK_OPENCOMPUTER_SURVEY", "none")
    monkeypatch.setenv("DESKCHECK_DEBUG", "1")  # a worker keeps the tasks that it first listed
    return root
