"""Waiting, and a command's output."""

from types import SimpleNamespace

import pytest

from deskcheck import Completed, Unavailable
from deskcheck_kit import apps


@pytest.fixture(autouse=True)
def sleeps(monkeypatch):
    sleeps = []
    monkeypatch.setattr(apps, "time", SimpleNamespace(sleep=sleeps.append))
    return sleeps


@pytest.mark.parametrize(("seconds", "holds", "slept"), [(1, False, 1), (2, True, 2), (9, True, 2)])
def test_waiting_ends_when_the_condition_holds_or_the_time_is_up(sleeps, seconds, holds, slept):
    assert apps.wait_until(lambda: len(sleeps) == 2, seconds) is holds
    assert sum(sleeps) == slept


def test_a_failed_command_gives_its_complaint_and_the_fix():
    assert apps.output(Completed((), 0, b"out", b"noise"), "Mend it.") == b"out"
    with pytest.raises(Unavailable, match=r"ls.* exited with 1 and said .no.: Mend it\.$"):
        apps.output(Completed(("ls",), 1, b"", b"no\n"), "Mend it.")
