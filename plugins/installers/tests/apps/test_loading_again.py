"""`load-extension` can be run again on a machine that keeps its browser's profile."""

import json
import subprocess
import sys

import pytest

import deskcheck
from deskcheck import MachineSpec, UsageError

pytestmark = pytest.mark.skipif(sys.platform != "linux", reason="the profile is Linux's")

OTHER = {"path": "/opt/other", "location": 4}


def preferences(**ours):
    settings = {"other": OTHER, **ours}
    return {
        "extensions": {"settings": settings, "pinned_extensions": list(settings)},
        "protection": {"macs": {"extensions": {"settings": dict.fromkeys(settings, "AB")}}},
        "homepage": "é",
    }


class Home:
    def __init__(self, folder):
        self.folder, self.home = folder, folder / "home"
        self.file = self.home / ".config/chromium/Default/Preferences"
        self.lock = self.file.parents[1] / "SingletonLock"
        self.file.parent.mkdir(parents=True)

    def setup(self, name, **options):
        machine, episode = MachineSpec("local", home=str(self.home)), self.folder / name
        deskcheck.setup("installers/load-extension", machine, episode, unconfined=True, **options)
        return episode

    def load(self):
        entry = {"path": str(self.home / "Desktop/ext-tabtimer"), "location": 4, "incognito": True}
        self.file.write_text(json.dumps(preferences(ours=entry)))

    def is_unloaded(self):
        return json.loads(self.file.read_text()) == preferences()


@pytest.fixture
def user(tmp_path):
    return Home(tmp_path)


def test_reset_unloads_the_extension_and_changes_nothing_else(user):
    for name in ("first", "second"):
        episode = user.setup(name)
        user.load()
        assert deskcheck.collect_and_grade(episode).status == "passed"
        deskcheck.reset(episode)
        assert user.is_unloaded()


def test_a_running_browser_is_left_alone_and_its_stale_lock_is_no_obstacle(user, caplog):
    episode = user.setup("first")
    user.load()
    with subprocess.Popen(["chromium"], executable="cat", stdin=subprocess.PIPE) as browser:
        user.lock.symlink_to(f"some-host-{browser.pid}")
        deskcheck.reset(episode)
        assert "the browser is running" in caplog.text
        with pytest.raises(UsageError, match="quit the browser"):
            user.setup("second")
        assert browser.poll() is None
        assert not user.is_unloaded()
    user.setup("second")
    assert user.is_unloaded()


def test_an_extension_that_the_user_has_there_is_never_unloaded(user):
    (folder := user.home / "Desktop/ext-tabtimer").mkdir(parents=True)
    (folder / "manifest.json").write_text("{}")
    user.load()
    with pytest.raises(UsageError, match="loaded already"):
        user.setup("first", force=True)
    assert not user.is_unloaded()


def test_a_profile_that_cannot_be_read_is_left_as_it_is(user):
    episode = user.setup("first")
    user.file.write_text("{")
    deskcheck.reset(episode)
    assert user.file.read_text() == "{"
