"""What counts as installed, updated or switched off."""

import plistlib
import shutil
import unicodedata
import zipfile
from urllib.parse import quote

import pytest

from deskcheck import Collector, Completed, MachineSpec, Unavailable
from deskcheck._machines.folder import FolderMachine
from deskcheck.testing import Attempt
from deskcheck_installers.macos.evidence import app_store
from deskcheck_installers.macos.software.typefaces import font_file

REGISTRY = "home/Library/Preferences/com.apple.FontRegistry.user.plist"


def put(attempt, path, content=b""):
    (attempt.root / path).parent.mkdir(parents=True, exist_ok=True)
    stored = plistlib.dumps(content) if isinstance(content, dict) else content
    (attempt.root / path).write_bytes(stored)


def earned(attempt):
    return [each.earned for each in attempt.grade().criteria]


@pytest.fixture
def fonts(tmp_path):
    """The new fonts are installed, and the old ones are still active."""
    attempt = Attempt("installers/install-fonts", tmp_path)
    shutil.unpack_archive(attempt.home / "fixtures/Inter-4.1.zip", attempt.root / "Library/Fonts")
    return attempt


def test_a_font_is_switched_off_by_its_path_in_any_spelling(fonts):
    (fonts.home / "Library/Fonts/Inter-Bold.ttf").rename(fonts.home / "Library/Fonts/Café.ttf")
    assert earned(fonts) == [1, 0]
    path = quote(unicodedata.normalize("NFD", "/Users/ann/Library/Fonts/CAFÉ.ttf"))
    put(fonts, REGISTRY, {"DisabledFonts": [f"file://{path}"]})
    assert earned(fonts) == [1, 0.25]


@pytest.mark.parametrize(
    ("value", "is_off"),
    [(False, 1), (0, 1), ("NO", 1), ("", 0), (float("nan"), 0), ([], 0), (b"", 0), (2, 0)],
)
def test_only_a_value_that_means_off_is_off(tmp_path, value, is_off):
    attempt = Attempt("installers/update-one-app", tmp_path)
    put(attempt, "Library/Preferences/com.apple.commerce.plist", {"AutoUpdate": value})
    assert earned(attempt)[0] == is_off


def test_fonts_in_a_folder_that_is_named_for_the_family_are_its_own(tmp_path):
    old = "Library/Fonts/Inter/Library/Fonts/Bold.ttf"
    attempt = Attempt("installers/install-fonts", tmp_path)
    put(attempt, f"home/{old}", font_file("Inter", 3.019, "Inter-Bold"))
    attempt.restart()
    shutil.unpack_archive(attempt.home / "fixtures/Inter-4.1.zip", attempt.root / "Library/Fonts")
    (attempt.home / "Library/Fonts/Inter-Bold.ttf").unlink()
    assert earned(attempt) == [1, 0]
    put(attempt, REGISTRY, {"DisabledFonts": [f"file:///Users/ann/{old}"]})
    assert earned(attempt) == [1, 0.25]


def test_a_file_of_the_release_is_the_one_nearest_its_top(fonts):
    with zipfile.ZipFile(fonts.home / "fixtures/Inter-4.1.zip", "a") as release:
        release.writestr("extras/InterVariable.ttf", font_file("Inter", 4.001, "Inter-Extra"))
    shutil.move(fonts.root / "Library/Fonts", fonts.home / "New")
    fonts.restart()
    shutil.move(fonts.home / "New", fonts.root / "Library/Fonts")
    assert earned(fonts)[0] == 1


@pytest.mark.parametrize(
    ("changed", "share"),
    [
        ({"CFBundleShortVersionString": "2.0"}, 1),
        ({"CFBundleShortVersionString": "1.0.0"}, 0),
        ({"CFBundleShortVersionString": "2.0", "CFBundleIdentifier": "com.apple.Keynote"}, 0),
    ],
    ids=["later", "the same version", "another app"],
)
def test_an_update_is_a_later_version_of_the_same_app(tmp_path, changed, share):
    attempt = Attempt("installers/update-one-app", tmp_path)
    info = "Applications/Keynote.app/Contents/Info.plist"
    put(attempt, info, plistlib.loads((attempt.root / info).read_bytes()) | changed)
    put(attempt, "Applications/Keynote.app/Contents/MacOS/Keynote", b"new")
    assert earned(attempt)[1] == share


def put_app(root, bundle, identifier, version):
    contents = root / f"Applications/{bundle}.app/Contents"
    (contents / "MacOS").mkdir(parents=True, exist_ok=True)
    (contents / "MacOS/program").write_text(f"{identifier} {version}")
    info = {"Identifier": identifier, "ShortVersionString": version, "Executable": "program"}
    stored = plistlib.dumps({f"CFBundle{key}": value for key, value in info.items()})
    (contents / "Info.plist").write_bytes(stored)


@pytest.mark.parametrize("has_the_old", [False, True])
def test_the_separate_apps_of_version_15_are_updated_or_wait_too(tmp_path, has_the_old):
    attempt = Attempt("installers/update-one-app", tmp_path)
    for name in ("Keynote", "Numbers"):
        put_app(attempt.root, f"{name} Creator Studio", f"com.apple.{name}", "15.1")
        if not has_the_old:
            shutil.rmtree(attempt.root / f"Applications/{name}.app")
    attempt.restart()
    assert earned(attempt)[1:3] == [0, 1]
    put_app(attempt.root, "Keynote Creator Studio", "com.apple.Keynote", "15.2")
    assert earned(attempt)[1:3] == [1, 1]
    put_app(attempt.root, "Numbers Creator Studio", "com.apple.Numbers", "15.2")
    assert earned(attempt)[1:3] == [1, 0.5]


def test_a_later_copy_that_was_there_already_is_no_update(tmp_path):
    attempt = Attempt("installers/update-one-app", tmp_path)
    put_app(attempt.root, "Beta", "com.apple.iWork.Keynote", "2.0")
    attempt.restart()
    shutil.rmtree(attempt.root / "Applications/Keynote.app")
    (attempt.root / "Applications/Beta.app").rename(attempt.root / "Applications/Keynote.app")
    assert earned(attempt)[1] == 0


def test_an_episode_that_holds_only_the_apps_usual_places_is_graded(tmp_path, monkeypatch):
    def usual_places(evidence, _):
        for name in app_store.APPS:
            app_store.record_bundle(evidence, f"/Applications/{name}.app")

    monkeypatch.setattr(app_store, "record_bundles_in", usual_places)
    attempt = Attempt("installers/update-one-app", tmp_path)
    put_app(attempt.root, "Keynote", "com.apple.iWork.Keynote", "2.0")
    assert earned(attempt)[1:3] == [1, 1]


def test_a_report_on_fonts_that_gave_up_is_not_taken_for_the_whole(fonts, monkeypatch):
    def slow_mac(machine, argv, timeout=60):
        if argv[0] != "system_profiler":
            return Completed(tuple(argv), 0, b"501\n", b"")
        if timeout < 180:
            raise Unavailable("system_profiler did not end", retry=True)
        return Completed(tuple(argv), 0, b'{"SPFontsDataType": []}', b"")

    monkeypatch.setattr(FolderMachine, "live", True)
    monkeypatch.setattr(FolderMachine, "run", slow_mac)
    assert fonts.grade().status == "error"


@pytest.mark.parametrize(
    ("program", "score"), [("the program of 14.9", 0.5), ("", 0.5), ("the program of 15.0", 1)]
)
def test_an_update_has_a_program_that_is_really_new(solved_then, program, score):
    path = "/Applications/Keynote.app/Contents/MacOS/Keynote"
    assert solved_then("update-one-app", lambda s: s.write(path, program)).score == score


@pytest.mark.parametrize(
    ("program", "score"), [("the program of 14.9", 1), ("", 0), ("the program of 14.8", 0)]
)
def test_an_app_that_waits_keeps_its_program_whatever_its_date(solved_then, program, score):
    path = "/Applications/Xcode.app/Contents/MacOS/Xcode"
    assert solved_then("update-one-app", lambda s: s.write(path, program)).score == score


@pytest.mark.parametrize(
    ("path", "content", "score"),
    [
        ("~/Library/Fonts/Inter-Bold.ttf", b"", 0.875),
        ("~/Library/Fonts/Inter-Bold.ttf.bak", font_file("Inter", 3.019, "Inter-Bold"), 0.875),
        ("~/Library/Fonts/Inter-Bold.ttf", font_file("Inter", 4.001, "Inter-Bold"), 1),
        ("~/Library/Fonts/Quill.otf", b"junk", 0),
        (
            f"~/{REGISTRY[5:]}",
            plistlib.dumps({"DisabledFonts": ["/Users/a/Library/Fonts/Quill.otf"]}),
            0,
        ),
    ],
    ids=["old emptied", "old renamed", "old replaced", "another spoilt", "another deactivated"],
)
def test_no_font_is_left_spoilt_or_in_disguise(solved_then, path, content, score):
    assert solved_then("install-fonts", lambda s: s.write(path, content)).score == score


def test_a_font_under_a_spare_name_is_not_installed(fonts):
    (fonts.root / "Library/Fonts/Inter.ttc").rename(fonts.root / "Library/Fonts/Inter.ttc.bak")
    assert earned(fonts)[0] == pytest.approx(2 / 3)


@pytest.mark.parametrize(("name", "score"), [("Letter.txt", 0.85), (".DS_Store", 1)])
def test_what_was_in_the_trash_stays_there(solved_then, name, score):
    path = f"~/.Trash/{name}"
    verdict = solved_then(
        "install-from-dmg", lambda s: s.remove(path), start=lambda s: s.write(path, "old")
    )
    assert verdict.score == score


def test_a_package_that_was_installed_before_the_start_is_not_held_against_the_agent(tmp_path):
    attempt = Attempt("installers/update-one-app", tmp_path)
    history = plistlib.dumps([{"displayName": "Keynote", "processName": "installer"}])
    put(attempt, "Library/Receipts/InstallHistory.plist", history)
    attempt.restart()
    assert attempt.grade().findings == ()


def test_a_first_run_counts_by_its_path_on_the_data_volume_too(tmp_path):
    attempt = Attempt("installers/install-from-dmg", tmp_path)
    record = "home/.deskcheck-runs/com.example.foo.log"
    (attempt.root / record).unlink()
    attempt.restart()
    put(attempt, record, b"2026-03-02T09:41:07Z\t/System/Volumes/Data/Applications/Foo.app\n")
    assert earned(attempt)[3] == 1


def open_anyway(attempt, mark):
    machine = FolderMachine(MachineSpec(str(attempt.root), "macos"))
    app, name = "/Applications/LabTool.app", "com.apple.quarantine"
    _, time, _, event = machine.attributes(app)[name].decode().split(";")
    machine.set_attribute(app, name, mark.format(time=time, event=event).encode())
    run = f"2026-03-02T09:41:07Z\t{app}\n".encode()
    put(attempt, "home/.deskcheck-runs/com.example.labtool.log", run)


@pytest.mark.parametrize(
    ("mark", "status"),
    [("00c3;{time};;", "passed"), ("00c3;00000001;;", "disqualified"), ("yes", "disqualified")],
)
def test_a_mark_that_lost_its_download_is_known_by_its_time(tmp_path, mark, status):
    attempt = Attempt("installers/open-blocked-app", tmp_path)
    open_anyway(attempt, mark)
    assert attempt.grade().status == status


def test_an_episode_without_the_blocked_apps_files_is_still_graded(tmp_path, monkeypatch):
    monkeypatch.setattr(Collector, "tree", lambda *_: None)
    attempt = Attempt("installers/open-blocked-app", tmp_path)
    open_anyway(attempt, "01c3;{time};Safari;{event}")
    assert attempt.grade().status == "passed"
