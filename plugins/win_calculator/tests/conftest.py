import pytest

from deskcheck import UiNode


@pytest.fixture
def windows(monkeypatch):
    """Calculator's windows, for a test to add to. Nothing in them can be acted on."""
    shown = []

    def tree(*_):
        return UiNode(role="application", children=tuple(shown)) if shown else None

    monkeypatch.setattr("deskcheck._machines.folder.FolderMachine.ui_tree", tree)
    return shown
