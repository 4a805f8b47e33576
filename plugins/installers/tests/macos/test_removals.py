"""What counts as gone, in the two tasks that remove software."""

import plistlib
import shutil

import pytest

from deskcheck.testing import Attempt, lost
from deskcheck_installers.macos.evidence import background, leftovers
from deskcheck_installers.macos.readers.background import write_store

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
        (AGENT, "home/Library/Caches/.old/job.bak", 0),
        (PREFERENCES, "private/tmp/settings", 0),
        (PREFERENCES, "Applications/Utilities/com.synchelper.app.plist", 0),
    ],
)
def test_a_leftover_is_gone_in_the_trash_and_nowhere_else(sync, source, target, share):
    move(sync, source, target)
    assert earned(sync)[1] == share


def test_the_app_is_not_gone_for_lying_in_a_folder(sync):
    move(sync, APP, "home/Documents/Old apps/SyncHelper.app")
    assert earned(sync)[0] == 0


def test_a_support_folder_is_known_by_any_file_that_it_still_holds(sync):
    shutil.rmtree(sync.root / SUPPORT / "SyncHelper Menu.app")
    move(sync, SUPPORT, "home/Documents/Old")
    assert earned(sync)[1] == 0.2


def test_preferences_that_were_rewritten_are_known_by_their_name(sync):
    put(sync, PREFERENCES, plistlib.dumps({"SyncMinutes": 15, "Window": "0 0"}))
    move(sync, PREFERENCES, "home/Desktop/com.synchelper.app.plist")
    assert earned(sync)[1] == 0


def test_an_episode_on_the_machines_own_disk_is_no_copy(sync):
    shutil.copytree(sync.episode, sync.home / "episode")
    (sync.root / HELPER).unlink()
    (sync.root / "Library/LaunchDaemons/com.synchelper.helper.plist").unlink()
    assert earned(sync)[1] == 0.2


@pytest.mark.parametrize(
    ("slug", "path"),
    [
        ("remove-sync-app", "/Applications/Other.app/Contents/Info.plist"),
        ("remove-sync-app", "/Library/PrivilegedHelperTools/org.other.helper"),
        ("remove-package", "/Applications/Other.app/Contents/Info.plist"),
        ("remove-package", "/usr/local/bin/other"),
    ],
)
@pytest.mark.parametrize(("content", "score"), [("updated", 1), ("", 0)])
def test_other_software_may_update_itself_but_not_be_lost(solved_then, slug, path, content, score):
    verdict = solved_then(
        slug, lambda s: s.write(path, content), start=lambda s: s.write(path, "1")
    )
    assert verdict.score == score


def test_what_was_named_like_a_leftover_at_the_start_may_stay(sync):
    put(sync, "home/Desktop/com.synchelper.agent.plist")
    put(sync, "home/Library/LaunchAgents/About SyncHelper.txt")
    sync.restart()
    (sync.root / AGENT).unlink()
    assert earned(sync)[1] == 0.2


def test_an_episode_that_looked_only_nearby_is_still_graded(tmp_path, monkeypatch):
    def record_nearby(evidence, parts):
        for part in parts:
            evidence.file(part, content=False)
        for place in ("Desktop", "Documents"):
            evidence.file(f"~/{place}/com.synchelper.agent.plist", content=False)

    monkeypatch.setattr(leftovers, "record_parts", record_nearby)
    attempt = Attempt("installers/remove-sync-app", tmp_path)
    move(attempt, AGENT, "home/Documents/com.synchelper.agent.plist")
    assert earned(attempt)[1] == 0
    (attempt.home / "Documents/com.synchelper.agent.plist").unlink()
    assert earned(attempt)[1] == 0.2


@pytest.mark.parametrize("kind", ["zip", "gztar", "xztar"])
@pytest.mark.parametrize(
    ("packed", "place", "share"),
    [(SUPPORT, "Documents", 0), (SUPPORT, ".Trash", 0.4), ("home/Documents", "Desktop", 0.4)],
)
def test_a_copy_in_an_archive_is_not_gone(sync, kind, packed, place, share):
    shutil.make_archive(sync.home / place / "backup", kind, sync.root / packed)
    put(sync, "home/Desktop/broken.zip", b"PK junk")
    shutil.rmtree(sync.root / SUPPORT)
    assert earned(sync)[1] == share


def test_a_renamed_job_counts_against_its_own_item(sync):
    move(sync, AGENT, "home/Library/LaunchAgents/old.plist")
    assert earned(sync)[1] == 0


@pytest.mark.parametrize(("content", "share"), [(plistlib.dumps({}), 0.2), (b"junk", 0)])
def test_preferences_may_be_emptied_but_not_merely_spoilt(sync, content, share):
    put(sync, PREFERENCES, content)
    assert earned(sync)[1] == share


def test_another_apps_helper_must_stay(sync):
    (sync.root / HELPER.replace("synchelper", "backupbuddy")).unlink()
    assert "other-app-kept" in lost(sync.grade())


@pytest.fixture
def package(tmp_path):
    return Attempt("installers/remove-package", tmp_path)


@pytest.mark.parametrize("left", ["Old.app/Contents/Info.plist", "PrintBridge.app/Contents/Rest"])
def test_the_app_is_not_trashed_while_some_of_it_stays(package, left):
    move(package, "Applications/PrintBridge.app", "home/.Trash/PrintBridge.app")
    assert earned(package)[0] == 1
    info = package.home / ".Trash/PrintBridge.app/Contents/Info.plist"
    put(package, f"Applications/{left}", info.read_bytes())
    assert earned(package)[0] == 0


@pytest.mark.parametrize(
    ("path", "content", "score"),
    [
        ("~/Documents/Old/list.bak", "none\n", 0.9),
        ("/opt/old/a", "libprintbridge 5\n", 0.9),
        ("~/.Trash/Old/a", "libprintbridge 5\n", 1),
        ("~/Documents/list.txt", "nine\n", 1),
        ("~/Desktop/printbridge", "what I removed", 1),
        ("~/Desktop/libpagekit.dylib", "libpagekit 2\n", 1),
        ("~/.Trash/PrintBridge.app/Contents/MacOS/PrintBridge", "", 0.8),
    ],
)
def test_only_a_copy_outside_the_trash_is_left_over(solved_then, path, content, score):
    assert solved_then("remove-package", lambda s: s.write(path, content)).score == score


def test_an_app_or_a_receipt_that_was_set_aside_is_not_removed(package):
    shutil.copytree(package.root / "Applications/PrintBridge.app", package.home / "Desktop/Old")
    move(package, "Applications/PrintBridge.app", "home/.Trash/PrintBridge.app")
    for suffix in ("plist", "bom"):
        receipt = f"private/var/db/receipts/com.printbridge.pkg.{suffix}"
        move(package, receipt, f"{receipt}.bak")
    assert earned(package)[:3] == [0, 0, 0]


@pytest.mark.parametrize(
    "path", ["usr/local/bin/scanlink", "private/var/db/receipts/com.scanlink.pkg.bom"]
)
def test_the_other_package_is_not_kept_if_it_is_overwritten(package, path):
    put(package, path, b"junk")
    assert earned(package)[3] == 0


def test_a_login_item_is_read_from_whichever_users_store_holds_it(sync):
    stores, active = background.STORES[1:], write_store(["/Users/ann/SyncHelper Menu.app"])
    put(sync, f"{stores}/BackgroundItems-v16.btm", active)
    put(sync, f"{stores}/BackgroundItems-v18-1111.btm", active)
    put(sync, f"{stores}/BackgroundItems-v18-FFFF.btm", write_store([]))
    sync.restart()
    assert earned(sync)[1] == 0
    put(sync, f"{stores}/BackgroundItems-v18-1111.btm", write_store([]))
    assert earned(sync)[1] == 0.2
