"""What counts as gone, in the two tasks that remove software."""

import plistlib
import shutil

import pytest

from deskcheck.testing import Attempt
from deskcheck_installers.macos.evidence import leftovers

SUPPORT = "home/Library/Application Support/SyncHelper"
AGENT = "home/Library/LaunchAgents/com.synchelper.agent.plist"
HELPER = "Library/PrivilegedHelperTools/com.synchelper.helper"
PREFERENCES = "home/Library/Preferences/com.synchelper.app.plist"
APP = "Applications/SyncHelper.app"


@pytest.fixture
def sync(tmp_path):
    return Attempt("installers/remove-sync-app", tmp_path)


def move(attempt, source, target):
    (attempt.root / target).parent.mkdir(parents=True, exist_ok=True)
    shutil.move(attempt.root / source, attempt.root / target)


def put(attempt, path, content=b""):
    (attempt.root / path).parent.mkdir(parents=True, exist_ok=True)
    (attempt.root / path).write_bytes(content)


def earned(attempt):
    return [each.earned for each in attempt.grade(track="open").criteria]


@pytest.mark.parametrize(
    ("source", "target", "share"),
    [
        (SUPPORT, "home/.Trash/Old", 0.4),
        (SUPPORT, "home/Pictures/2024/Unsorted/Old", 0),
        (SUPPORT, "Users/Shared/Old", 0),
        (SUPPORT, "home/Library/Application Support/Old", 0),
        (AGENT, "home/.Trash/com.synchelper.agent.plist", 0.2),
        (AGENT, "home/Documents/Kept/COM.SYNCHELPER.AGENT.plist", 0),
        (PREFERENCES, "Applications/Utilities/com.synchelper.app.plist", 0),
    ],
)
def test_a_leftover_is_gone_in_the_trash_and_nowhere_else(sync, source, target, share):
    move(sync, source, target)
    assert earned(sync)[1] == share


def test_the_app_is_not_gone_for_lying_in_a_folder(sync):
    move(sync, APP, "home/Documents/Old apps/SyncHelper.app")
    assert earned(sync)[0] == 0


def test_what_was_named_like_a_leftover_at_the_start_may_stay(sync):
    put(sync, "home/Desktop/com.synchelper.agent.plist")
    put(sync, "home/Library/LaunchAgents/About SyncHelper.txt")
    sync.restart()
    (sync.root / AGENT).unlink()
    assert earned(sync)[1] == 0.2


def test_an_episode_that_looked_only_nearby_is_still_graded(tmp_path, monkeypatch):
    def record_nearby(evidence, _):
        for place in ("Desktop", "Documents"):
            evidence.file(f"~/{place}/com.synchelper.agent.plist", content=False)

    monkeypatch.setattr(leftovers, "record_moves", record_nearby)
    attempt = Attempt("installers/remove-sync-app", tmp_path)
    move(attempt, AGENT, "home/Documents/com.synchelper.agent.plist")
    assert earned(attempt)[1] == 0
    (attempt.home / "Documents/com.synchelper.agent.plist").unlink()
    assert earned(attempt)[1] == 0.2
