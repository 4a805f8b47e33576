import json
import shutil
import sys
import zipfile
from types import SimpleNamespace

import pytest

import deskcheck
from deskcheck import MachineSpec, UsageError
from deskcheck.testing import Attempt, lost
from deskcheck_installers.apps.evidence import places

TASKS = {
    "R01.03.01.01-T07": [50, 25, 25],
    "R01.03.01.01-T08": [60, 40],
    "R01.03.01.01-T09": [30, 50, 20],
    "R01.03.01.01-T12": [60, 20, 20],
    "R01.03.01.01-T18": [50, 35, 15],
}


@pytest.mark.parametrize("os", ["linux", "macos", "windows"])
@pytest.mark.parametrize("task", TASKS)
def test_an_idle_agent_scores_0_on_a_bare_folder_and_reset_clears_it(tmp_path, task, os):
    attempt = Attempt(task, tmp_path, os=os)
    verdict = attempt.grade()
    assert (verdict.status, [each.weight for each in verdict.criteria]) == ("failed", TASKS[task])
    deskcheck.reset(attempt.episode)
    assert [path for path in attempt.root.rglob("*") if path.is_file()] == []


@pytest.mark.parametrize(
    ("task", "path"),
    [
        ("R01.03.01.01-T07", "~/Desktop/ext-tabtimer"),
        ("R01.03.01.01-T08", "~/fixtures/LanguageTool-6.5.oxt"),
        ("R01.03.01.01-T18", "~/fixtures/linter-1.4.2.vsix"),
    ],
)
def test_seed_0_has_the_catalogs_file_and_seed_1_another(tmp_path, task, path):
    attempt = Attempt(task, tmp_path)
    assert path in attempt.prepared.instruction
    assert (attempt.home / path[2:]).exists()
    assert path not in deskcheck.show(task, seed=1).instruction


@pytest.mark.parametrize("folder", [".config/chromium/Default", ".config/google-chrome/Profile 3"])
@pytest.mark.parametrize(
    ("state", "score"), [("before", 0), ("loaded", 0.5), ("done", 1), ("disabled", 0)]
)
def test_what_real_chromium_saved(tmp_path, samples, folder, state, score):
    attempt = Attempt("installers/load-extension", tmp_path, os="linux")
    shutil.copytree(samples / "live/chromium" / state, attempt.home / folder)
    verdict = attempt.grade(audit=samples / "live/exec/chromium_gui.strace")
    assert (verdict.score, verdict.route) == (score, "clean")


def test_a_browser_with_its_own_data_folder(tmp_path, samples):
    parameters = {"user_data_dir": "/srv/browser/"}
    attempt = Attempt("installers/load-extension", tmp_path, os="linux", parameters=parameters)
    shutil.copytree(samples / "live/chromium/done", attempt.root / "srv/browser/Default")
    assert attempt.grade().status == "passed"


def test_what_real_libreoffice_saved_is_installed_and_not_chosen(tmp_path, samples):
    attempt = Attempt("installers/add-grammar-checker", tmp_path, os="linux")
    shutil.copy(
        samples / "live/oxt/grammarlite-6.5.oxt", attempt.home / "fixtures/LanguageTool-6.5.oxt"
    )
    attempt.restart()
    shutil.copytree(samples / "live/oxt/gui_installed", attempt.home / ".config/libreoffice/4")
    verdict = attempt.grade()
    assert (verdict.score, verdict.criteria[1].expected) == (0.6, "en-US: org.example.GrammarLite")


@pytest.mark.parametrize(
    ("state", "folder", "bounds"),
    [
        ("gui_vsix", ".local/share/code-server", (1, 1)),
        ("gui_vsix", ".vscode", (1, 1)),
        ("auto_update_on_then_off", ".vscode", (0.65, 0.65)),
        ("auto_update_on_then_off", ".local/share/code-server", (0.65, 1)),
    ],
)
def test_what_real_code_server_saved(tmp_path, samples, state, folder, bounds):
    attempt = Attempt("installers/install-vsix", tmp_path, os="linux")
    extensions = shutil.copytree(
        samples / "live/code" / state, attempt.home / folder / "extensions"
    )
    with zipfile.ZipFile(samples / "live/code/linter-1.4.2.vsix") as vsix:
        vsix.extractall(extensions)
    (extensions / "extension").rename(extensions / "example.linter-1.4.2")
    assert attempt.grade().bounds == bounds


def test_real_firefox_files_at_the_start(tmp_path, samples):
    attempt = Attempt("installers/update-firefox", tmp_path, os="linux")
    profile = attempt.home / ".mozilla/firefox/a.default"
    profile.mkdir(parents=True)
    shutil.copy(samples / "installs/firefox/places-2011.sqlite", profile / "places.sqlite")
    shutil.copy(samples / "installs/firefox/application.ini", attempt.root / "opt/firefox")
    attempt.restart()
    verdict = attempt.grade()
    assert verdict.criteria[0].expected == "a version after 151.0"
    assert "bookmarks-kept" not in lost(verdict)
    (profile / "places.sqlite").write_bytes(b"junk" * 100)
    assert "bookmarks-kept" in lost(attempt.grade())


@pytest.mark.skipif(sys.platform != "linux", reason="desktops run only on Linux")
def test_no_desktop_can_update_firefox_whatever_is_installed():
    (diagnosis,) = deskcheck.doctor(["installers/update-firefox"], machine="desktop").tasks
    assert "the update server" in {lack.what for lack in diagnosis.missing}


def test_the_owners_firefox_policies_are_kept_and_come_back(tmp_path):
    policies = tmp_path / "machine/opt/firefox/distribution/policies.json"
    policies.parent.mkdir(parents=True)
    policies.write_text(own := '{"policies": {"DisableAppUpdate": true, "DisablePocket": true}}')
    attempt = Attempt("installers/update-firefox", tmp_path, os="linux")
    during = json.loads(policies.read_text())["policies"]
    assert (during["DisableAppUpdate"], during["DisablePocket"]) == (False, True)
    deskcheck.reset(attempt.episode)
    assert policies.read_text() == own


@pytest.mark.parametrize(
    ("task", "parameters", "message"),
    [
        ("activate-app", {"server": "file:///etc"}, "is not a server's URL"),
        ("update-firefox", {"firefox": "firefox"}, "is not a full path"),
        ("load-extension", {"user_data_dir": "~/../x"}, "is not a full path"),
    ],
)
def test_a_bad_parameter_is_named(tmp_path, task, parameters, message):
    with pytest.raises(UsageError, match=message):
        Attempt(f"installers/{task}", tmp_path, parameters=parameters)


@pytest.mark.parametrize("junk", [b"", b"[]", b"\xff\x00", b"[" * 5000])
@pytest.mark.parametrize(
    ("task", "paths"),
    [
        ("load-extension", [".config/chromium/Default/Preferences"]),
        (
            "add-grammar-checker",
            [".config/libreoffice/4/user/uno_packages/cache/uno_packages.pmap"],
        ),
        ("install-vsix", [".vscode/extensions/extensions.json", ".config/Code/User/settings.json"]),
        ("update-firefox", ["fixtures/firefox-profile/places.sqlite"]),
    ],
)
def test_junk_fails_and_is_no_error(tmp_path, task, paths, junk):
    attempt = Attempt(f"installers/{task}", tmp_path, os="linux")
    for path in paths:
        (attempt.home / path).parent.mkdir(parents=True, exist_ok=True)
        (attempt.home / path).write_bytes(junk)
    assert attempt.grade().status == "failed"


@pytest.mark.parametrize(
    ("task", "lock", "seconds"),
    [
        ("load-extension", ".config/chromium/SingletonLock", 12),
        ("add-grammar-checker", ".config/libreoffice/4/.lock", 3),
    ],
)
@pytest.mark.skipif(sys.platform != "linux", reason="the locks are where Linux has them")
def test_only_a_running_app_is_given_time_to_save(tmp_path, monkeypatch, task, lock, seconds):
    waits, home = [], tmp_path / "home"
    monkeypatch.setattr(places, "time", SimpleNamespace(sleep=waits.append))
    (home / lock).parent.mkdir(parents=True)
    deskcheck.setup(
        f"installers/{task}", MachineSpec("local", home=str(home)), tmp_path / "e", unconfined=True
    )
    deskcheck.collect(tmp_path / "e")
    (home / lock).symlink_to("host-1")
    deskcheck.collect(tmp_path / "e", force=True)
    assert waits == [seconds]
