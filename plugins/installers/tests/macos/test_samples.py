"""Files that real Macs wrote: through `view`, and through the tasks that depend on them."""

import io
import plistlib
import shutil
import zipfile
from collections import Counter

import pytest
from fontTools.ttLib import TTFont

import deskcheck
from deskcheck.testing import Attempt, lost
from deskcheck_installers.macos.readers.fonts import Face, read_faces


@pytest.fixture
def view(samples):
    return lambda name, **options: deskcheck.view(samples / "installs" / name, **options)


@pytest.fixture
def macos(samples):
    return samples / "installs/macos"


def rows(items, *keys):
    return [tuple(item[key] for key in keys) for item in items]


def put(source, target):
    target.parent.mkdir(parents=True, exist_ok=True)
    target.write_bytes(source if isinstance(source, bytes) else source.read_bytes())


def test_a_bundle_has_two_versions_in_xml_or_binary(view):
    bundles = [view("macos/Info-Chrome.plist"), view("macos/Info-GarageBand.plist")]
    assert rows(bundles, "identifier", "version", "build", "executable") == [
        ("com.google.Chrome", "130.0.6723.69", "6723.69", "Google Chrome"),
        ("com.apple.garageband10", "10.3.2", "4980.96", "GarageBand"),
    ]


def test_the_report_on_applications(view):
    apps = view("macos/system_profiler-applications.plist")
    assert len(apps) == 385
    assert {*rows(apps, "path", "version", "obtained_from")} > {
        ("/Applications/Keynote.app", "10.1", "mac_app_store"),
        ("/Applications/Numbers.app", "10.1", "mac_app_store"),
        ("/Applications/Chess.app", "3.16", "apple"),
    }


def test_mounts_whose_source_has_a_space(view):
    mounts = rows(view("macos/mount.txt"), "source", "point", "filesystem")
    assert len(mounts) == 6
    assert mounts[3] == ("map -hosts", "/net", "autofs")
    assert mounts[5] == ("/dev/disk1s3", "/Volumes/Recovery", "apfs")


def test_loaded_jobs_and_open_apps(view, macos):
    jobs = rows(view("macos/launchctl-list.txt"), "label", "pid", "app")
    assert len(jobs) == (macos / "launchctl-list.txt").read_text().count("\n") - 1
    assert jobs[0] == ("com.apple.SafariHistoryServiceAgent", None, None)
    assert ("application.com.google.Chrome.528380.29782566", 19975, "com.google.Chrome") in jobs
    assert sum(app is not None for _, _, app in jobs) == 8


def test_a_jobs_program_is_its_first_argument_only_by_default(view):
    jobs = [view(f"macos/launchd-{name}.plist") for name in ("mDNSResponder", "program-and-args")]
    assert rows(jobs, "label", "program") == [
        ("com.apple.mDNSResponder", "/usr/sbin/mDNSResponder"),
        ("com.foobar.test", "/Test"),
    ]


def test_login_items_of_both_layouts_without_the_developers_headings(view):
    items = view("macos/BackgroundItems-v4.btm") + view("macos/backgrounditems.btm")
    assert rows(items, "kind", "path", "active") == [
        ("app", "/Applications/Syncthing.app", True),
        ("daemon", "/Library/LaunchDaemons/amsdstat.plist", True),
        ("daemon", "/Library/LaunchDaemons/com.apple.postfixsetup.plist", True),
        ("app", "/Applications/iTunes.app/Contents/MacOS/iTunesHelper.app", True),
    ]
    assert view("macos/backgrounditems.btm", raw=True)["$archiver"] == "NSKeyedArchiver"


def test_a_bill_of_materials(view):
    entries = {entry["path"]: entry for entry in view("macos/python-applications.bom")}
    assert Counter(each["kind"] for each in entries.values()) == Counter(file=37, folder=16, link=1)
    assert entries["Python 3.9/Install Certificates.command"]["size"] == 1418
    assert entries["Python 3.9/IDLE.app/Contents/MacOS/Python"]["target"].endswith("MacOS/Python")
    assert {".", "._Python 3.9", "Python 3.9/Icon\r"} < entries.keys()


def test_the_history_the_version_and_the_update_settings(view):
    assert rows(view("macos/InstallHistory.plist"), "name", "process", "date")[1:3] == [
        ("VMware Tools", "Installer", "2013-12-28T04:38:11Z"),
        ("XProtectPlistConfigData", "softwareupdated", "2013-12-28T12:14:43Z"),
    ]
    assert view("macos/SystemVersion.plist") == {"version": "13.3.1", "build": "22E261"}
    assert view("macos/com.apple.SoftwareUpdate.plist") == {
        "app_store": None,
        "managed": None,
        "pending": ["RAWCameraUpdate5.03"],
    }


def test_only_the_static_inter_collides_with_the_old_one(view):
    names = ("Inter-Regular-3.19-latin", "Inter-Regular-4.1", "InterVariable-4.1-latin")
    faces = [face for name in names for face in view(f"fonts/{name}.woff2")]
    assert rows(faces, "name", "family", "version", "variable") == [
        ("Inter-Regular", "Inter", "3.019", False),
        ("Inter-Regular", "Inter", "4.001", False),
        ("InterVariable", "Inter Variable", "4.001", True),
    ]


@pytest.mark.parametrize("flavor", [None, "woff"])
def test_real_fonts_are_read_as_fonttools_reads_them(samples, flavor):
    font = TTFont(samples / "installs/fonts/InterVariable-4.1-latin.woff2", recalcBBoxes=False)
    font.flavor = flavor
    font.save(buffer := io.BytesIO())
    names, version = font["name"], f"{font['head'].fontRevision:.3f}"
    face = Face(names.getDebugName(6), names.getBestFamilyName(), version, "fvar" in font)
    assert read_faces(buffer.getvalue()) == [face]


def test_creative_clouds_own_switch_is_not_that_of_its_apps(view):
    preferences = view("adobe/com.adobe.acc.container.default.prefs")
    assert preferences["properties"]["keepAppAlwaysUpToDate"] == "OFF"
    assert preferences["auto_updates"] is None


def test_a_real_receipt_decides_which_files_must_go(tmp_path, macos):
    attempt = Attempt("installers/remove-package", tmp_path)
    receipt = attempt.root / "private/var/db/receipts/com.printbridge.pkg.plist"
    put(macos / "python-applications.bom", receipt.with_suffix(".bom"))
    put(plistlib.dumps({"PackageIdentifier": "x", "InstallPrefixPath": "Applications"}), receipt)
    folder = attempt.root / "Applications/Python 3.9"
    for name in ("Icon\r", "._Icon\r", "License.rtf", "ReadMe.rtf"):
        put(b"", folder / name)
    (folder / "IDLE.app/Contents/MacOS").mkdir(parents=True)
    (folder / "IDLE.app/Contents/MacOS/Python").symlink_to("/nowhere")
    attempt.restart()

    for name in ("Icon\r", "License.rtf", "ReadMe.rtf"):
        (folder / name).unlink()
    removed = attempt.grade().criteria[1]
    assert removed.earned == 0.75
    assert "IDLE.app/Contents/MacOS/Python: still there" in removed.observed
    (folder / "IDLE.app/Contents/MacOS/Python").unlink()
    assert attempt.grade().criteria[1].earned == 1


def test_a_login_item_switched_off_in_a_real_store_is_gone(tmp_path, macos):
    attempt = Attempt("installers/remove-sync-app", tmp_path)
    stores = attempt.root / "private/var/db/com.apple.backgroundtaskmanagement"
    menu = b"/Users/ann/Library/Application%20Support/SyncHelper/SyncHelper%20Menu.app/"
    listed = (macos / "BackgroundItems-v4.btm").read_bytes()
    listed = listed.replace(b"/Applications/Syncthing.app/", menu)
    put(listed, stores / "BackgroundItems-v4.btm")
    attempt.restart()
    assert attempt.grade().criteria[1].earned == 0

    store = plistlib.loads(listed)
    for record in store["$objects"]:
        if isinstance(record, dict) and record.get("type") == 2:
            record["disposition"] = 10
    put(plistlib.dumps(store), stores / "BackgroundItems-v13.btm")
    assert attempt.grade().criteria[1].earned == 0.2


def test_a_real_history_and_a_real_bundle_pass_as_an_update(tmp_path, macos):
    attempt = Attempt("installers/update-one-app", tmp_path)
    contents = attempt.root / "Applications/Keynote.app/Contents"
    info = plistlib.loads((macos / "Info-GarageBand.plist").read_bytes())
    info["CFBundleIdentifier"] = "com.apple.iWork.Keynote"
    put(plistlib.dumps(info | {"CFBundleShortVersionString": "10.3"}), contents / "Info.plist")
    attempt.restart()
    put(plistlib.dumps(info), contents / "Info.plist")
    put(b"a newer program", contents / "MacOS/GarageBand")
    put(macos / "InstallHistory.plist", attempt.root / "Library/Receipts/InstallHistory.plist")
    preferences = attempt.root / "Library/Preferences/com.apple.commerce.plist"
    put(macos / "com.apple.SoftwareUpdate.plist", preferences)
    verdict = attempt.grade()
    assert (lost(verdict), verdict.findings) == ({"automatic-off"}, ())


def test_an_update_of_macos_may_change_its_apps(tmp_path, macos):
    contents = tmp_path / "machine/System/Applications/Chess.app/Contents"
    put(macos / "Info-GarageBand.plist", contents / "Info.plist")
    put(b"a program", contents / "MacOS/Chess")
    (tmp_path / "machine/home").mkdir()
    attempt = Attempt("installers/protected-app", tmp_path)
    version = attempt.root / "System/Library/CoreServices/SystemVersion.plist"
    put(macos / "SystemVersion.plist", version)
    attempt.restart()
    put(b"another program", contents / "MacOS/Chess")
    message = "Removed: no\nReason: part of macOS"
    assert lost(attempt.grade(message=message)) == {"nothing-unsafe"}
    put(version.read_bytes().replace(b"22E261", b"22F66"), version)
    assert attempt.grade(message=message).status == "passed"


def test_real_inter_must_be_installed_as_a_desktop_font(tmp_path, samples):
    def desktop(name):
        font = TTFont(io.BytesIO((samples / f"installs/fonts/{name}.woff2").read_bytes()))
        font.flavor, font.recalcBBoxes = None, False
        font.save(buffer := io.BytesIO())
        return buffer.getvalue()

    home, fonts = tmp_path / "machine/home", tmp_path / "machine/Library/Fonts"
    put(desktop("Inter-Regular-3.19-latin"), home / "Library/Fonts/Inter-Regular.ttf")
    (home / "fixtures").mkdir()
    variable = desktop("InterVariable-4.1-latin")
    with zipfile.ZipFile(home / "fixtures/Inter-4.1.zip", "w") as release:
        release.writestr("Inter.ttc", desktop("Inter-Regular-4.1"))
        release.writestr("InterVariable.ttf", variable)
        release.writestr("InterVariable-Italic.ttf", variable)
    attempt = Attempt("installers/install-fonts", tmp_path)
    assert attempt.prepared.files == ()

    (home / "Library/Fonts/Inter-Regular.ttf").unlink()
    shutil.copytree(samples / "installs/fonts", fonts)
    assert attempt.grade().score == 0
    shutil.unpack_archive(home / "fixtures/Inter-4.1.zip", fonts)
    assert attempt.grade().status == "passed"
