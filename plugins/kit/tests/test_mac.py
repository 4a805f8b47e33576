"""Finding, opening and quitting a Mac's apps, tried against a stand-in."""

import os
import plistlib
import subprocess
from types import SimpleNamespace

import pytest

from deskcheck import Unavailable
from deskcheck_kit import apps
from deskcheck_kit.mac import NUMBERS, MacApp
from stand_in_mac import StandInMac

NOTES = MacApp("Notes", ("com.apple.Notes",))
OLD, NEW = "com.apple.iWork.Numbers", "com.apple.Numbers"


@pytest.fixture
def mac(tmp_path, monkeypatch):
    monkeypatch.setattr(apps, "time", SimpleNamespace(sleep=lambda _: None))
    mac = StandInMac(tmp_path)
    mac.running.add("Notes")
    return mac


def test_an_app_is_found_by_its_identifier_and_not_by_its_name(mac):
    for bundle, info in {
        "/Applications/Numbers Creator Studio.app": plistlib.dumps({"CFBundleIdentifier": NEW}),
        "/Applications/Numbers.app": plistlib.dumps({"CFBundleIdentifier": "com.example.lotto"}),
        "/Applications/Broken.app": b"junk",
        "/Applications/Odd.app": plistlib.dumps([OLD]),
        "~/Applications/Old.app": plistlib.dumps({"CFBundleIdentifier": OLD}),
    }.items():
        mac.write(f"{bundle}/Contents/Info.plist", info)
    mac.make_folder("/Applications/Empty.app")
    found = ["/Applications/Numbers Creator Studio.app", "~/Applications/Old.app"]
    assert list(NUMBERS.copies(mac)) == found
    assert NOTES.need("Get it.").probe(mac) is False


@pytest.mark.skipif(os.name == "nt", reason="needs a POSIX shell")
@pytest.mark.parametrize(("installed", "opened"), [([OLD], OLD), ([NEW], NEW), ([NEW, OLD], OLD)])
def test_one_copy_is_opened_whichever_are_installed(tmp_path, installed, opened):
    program = tmp_path / "open"
    program.write_text(
        f'#!/bin/sh\ncase $2 in {"|".join(installed)}) echo "$2:$3";; *) exit 1;; esac'
    )
    program.chmod(0o755)
    path = {"PATH": f"{tmp_path}:{os.defpath}"}
    printed = subprocess.check_output(NUMBERS.launch("a b.numbers").command, env=path, text=True)
    assert printed == f"{opened}:a b.numbers\n"


def test_an_app_is_asked_to_quit_only_while_it_runs(mac):
    NOTES.quit(mac)
    NOTES.quit(mac)
    assert (mac.running, [argv[0] for argv in mac.commands].count("osascript")) == (set(), 1)


def test_a_folder_is_asked_nothing(mac):
    mac.live = False
    NOTES.quit(mac)
    assert mac.commands == []


@pytest.mark.parametrize(("phase", "complaint"), [("before", b"(-128)"), ("after", b"(-1743)")])
def test_an_app_that_stays_is_an_error_at_the_start_or_if_it_was_not_asked(mac, phase, complaint):
    mac.quit_error = complaint
    with pytest.raises(Unavailable, match="Notes would not quit"):
        NOTES.quit_to_collect(SimpleNamespace(machine=mac, phase=phase))
