import pytest

from deskcheck_accessibility import walk


@pytest.fixture(autouse=True)
def no_settling(monkeypatch):
    monkeypatch.setattr(walk, "SETTLE_SECONDS", 0)
