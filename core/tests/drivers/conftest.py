import pytest

from deskcheck._machines.drivers import walk


@pytest.fixture(autouse=True)
def no_settling(monkeypatch):
    monkeypatch.setattr(walk, "SETTLE_SECONDS", 0)
