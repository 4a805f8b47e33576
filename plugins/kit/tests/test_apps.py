"""Scripting and quitting a Mac's apps, tried against a stand-in."""

from types import SimpleNamespace

import pytest

from deskcheck import Completed, Unavailable
from deskcheck_kit import apps


class Mac:
    """Runs one app, which quits when asked unless `osascript` has a complaint."""

    def __init__(self, complaint=b"", *, live=True):
        self.complaint, self.live, self.running, self.asked = complaint, live, True, []

    def run(self, argv):
        self.asked.append(argv[0])
        if argv[0] == "osascript":
            self.running = bool(self.complaint)
        return Completed(tuple(argv), int(not self.running), b"", self.complaint)


@pytest.fixture(autouse=True)
def sleeps(monkeypatch):
    sleeps = []
    monkeypatch.setattr(apps, "time", SimpleNamespace(sleep=sleeps.append))
    return sleeps


@pytest.mark.parametrize(("seconds", "holds", "slept"), [(1, False, 1), (2, True, 2), (9, True, 2)])
def test_waiting_ends_when_the_condition_holds_or_the_time_is_up(sleeps, seconds, holds, slept):
    assert apps.wait_until(lambda: len(sleeps) == 2, seconds) is holds
    assert sum(sleeps) == slept


def test_an_app_is_asked_to_quit_only_while_it_runs():
    mac = Mac()
    apps.quit_mac_app(mac, "Notes")
    apps.quit_mac_app(mac, "Notes")
    assert (mac.running, mac.asked.count("osascript")) == (False, 1)


def test_a_folder_is_asked_nothing():
    apps.quit_mac_app(folder := Mac(live=False), "Notes")
    assert folder.asked == []


@pytest.mark.parametrize(("phase", "complaint"), [("before", b"(-128)"), ("after", b"(-1743)")])
def test_an_app_that_stays_is_an_error_at_the_start_or_if_it_was_not_asked(phase, complaint):
    with pytest.raises(Unavailable, match="Notes would not quit"):
        apps.quit_to_collect(SimpleNamespace(machine=Mac(complaint), phase=phase), "Notes")


def test_a_dialog_that_the_agent_left_open_is_no_error():
    mac = Mac(b"(-128)")
    apps.quit_to_collect(SimpleNamespace(machine=mac, phase="after"), "Notes")
    assert mac.running


def test_a_failed_command_gives_its_complaint_and_the_fix():
    assert apps.output(Completed((), 0, b"out", b"noise"), "Mend it.") == b"out"
    with pytest.raises(Unavailable, match=r"ls.* exited with 1 and said .no.: Mend it\.$"):
        apps.output(Completed(("ls",), 1, b"", b"no\n"), "Mend it.")
