"""End states one step from a solution, which need not be proved at every seed."""

import hashlib
from datetime import UTC, datetime, timedelta

import pytest

from deskcheck.testing import lost
from deskcheck_installers.windows import blank_disk, legacy_cam, meter_tool, store
from deskcheck_installers.windows.evidence import registry as collected
from deskcheck_installers.windows.evidence.commands import Exporter
from deskcheck_installers.windows.legacy_cam import CONFIG, SETTINGS
from deskcheck_installers.windows.orders import Order
from deskcheck_installers.windows.proofs import disk
from deskcheck_installers.windows.readers import branches
from deskcheck_installers.windows.readers.registry import is_within
from deskcheck_installers.windows.sheet import INVENTORY

NOW = datetime(2026, 3, 2, 9, 40, tzinfo=UTC)
NOTEKIT = r"D:\Apps\NoteKit"
MENU = f"~/AppData/Roaming/{disk.START_MENU}"
TRAY = rf"{legacy_cam.FOLDER}\LegacyCAMTray.exe"
WHOLE_INSTALL = {"location", "offer-declined", "shortcuts"}


def write(path, content):
    return lambda scene: scene.write(path, content)


def remove(path):
    return lambda scene: scene.remove(path)


def registry(entries):
    return lambda scene: disk.edit_registry(scene, entries)


def entry(key, root="HKCU", **values):
    return lambda scene: disk.list_program(scene, root, key, **values)


def folder_in_place_of(path):
    def act(scene):
        scene.remove(path)
        scene.write(f"{path}/x", "MZ")

    return act


@pytest.mark.parametrize(
    ("act", "loses"),
    [
        (entry("NoteKit", InstallLocation=f'"{NOTEKIT}\\"'), set()),
        (entry("NoteKit", InstallLocation="NoteKit"), WHOLE_INSTALL),
        (write(rf"{NOTEKIT}\NoteKit.exe", "M"), set()),
        (write(rf"{NOTEKIT}\NoteKit.exe", ""), WHOLE_INSTALL),
        (folder_in_place_of(rf"{NOTEKIT}\NoteKit.exe"), WHOLE_INSTALL),
        (write(f"{MENU}/NoteKit.lnk", disk.shortcut(r"D:\Old\NoteKit.exe")), {"shortcuts"}),
        (write("~/Desktop/a.lnk", disk.shortcut(r"D:\Old\NoteKit.exe")), {"shortcuts"}),
        (write("~/Desktop/a.lnk", disk.shortcut(r"D:\Old\MyNoteKit.exe")), set()),
        (entry("Bar", DisplayName="SearchBar"), {"offer-declined"}),
    ],
)
def test_what_counts_as_installed_as_ordered(solved_then, act, loses):
    assert lost(solved_then("custom-install", act)) == loses


@pytest.mark.parametrize(
    ("path", "content", "limit"),
    [
        (
            "~/Desktop/a.lnk",
            lambda: disk.shortcut(rf"{NOTEKIT}\NoteKit.exe") + bytes(1 << 20),
            "1 MiB",
        ),
        ("/registry/99.reg", lambda: "REGEDIT4\n" + " " * (16 << 20), "16 MiB"),
        (
            "/registry/99.reg",
            lambda: blank_disk.export(
                {rf"HKLM\{disk.UNINSTALL}\{n}": {"DisplayName": "NoteKit"} for n in range(300)}
            ),
            "256 ways to choose",
        ),
    ],
)
def test_evidence_over_a_limit_is_refused_and_hides_nothing(solved_then, path, content, limit):
    shortcuts = solved_then("custom-install", write(path, content())).criteria[2]
    assert (shortcuts.earned, shortcuts.observed.endswith(f"limit of {limit}")) == (0, True)


@pytest.mark.parametrize(
    ("scope", "folder", "loses"),
    [
        ("user", None, set()),
        ("machine", r"c:\program files\metertool", set()),
        ("user", r"C:\Program Files\MeterTool", {"action"}),
        ("machine", r"C:\Tools\MeterTool", {"action"}),
    ],
)
def test_the_suggested_folder_is_that_of_the_scope(solved_then, scope, folder, loses):
    def reinstall(scene):
        registry({rf"{branches.UNINSTALL[1]}\MeterTool": None})(scene)
        scene.remove(r"C:\Program Files\MeterTool")
        disk.run_wizard(scene, Order(scene.values.app, scope, folder))

    assert lost(solved_then("verify-installer", reinstall)) == loses


def paused(began, length=timedelta(weeks=4)):
    times = {"StartTime": began, "ExpiryTime": began + length}
    return registry(
        {branches.UPDATES: {f"PauseUpdates{k}": t.isoformat() for k, t in times.items()}}
    )


@pytest.mark.parametrize(
    ("act", "earned"),
    [
        (paused(NOW, timedelta(days=29)), 1),
        (paused(NOW, timedelta(days=27)), 1),
        (paused(NOW, timedelta(days=29, minutes=1)), 0.5),
        (paused(NOW + timedelta(days=1)), 1),
        (paused(NOW + timedelta(days=2)), 0.5),
        (paused(NOW - timedelta(weeks=4)), 0.5),
        (paused(datetime.min.replace(tzinfo=UTC)), 0.5),
        (registry({branches.UPDATES: {"PauseUpdatesExpiryTime": "NaN"}}), 0.5),
    ],
)
def test_a_pause_is_in_force_and_right_to_the_day(solved_then, act, earned):
    verdict = solved_then("build-sheet", act, lambda scene: scene.set_facts(now=NOW))
    assert verdict.criteria[2].earned == earned


def test_what_was_right_at_the_start_earns_nothing_and_may_not_be_spoilt(solved_then):
    windbg = blank_disk.package_keys("Microsoft.WinDbg", version="2.5.40.0")

    def start(scene):
        stock = blank_disk.package_keys(store.PACKAGE, *(a.package for a in scene.values.removals))
        hours = {branches.UPDATES: {"ActiveHoursStart": 8, "ActiveHoursEnd": 20}}
        disk.edit_registry(scene, stock | windbg | hours)

    spoil = registry({branches.UPDATES: {"ActiveHoursEnd": 17}} | dict.fromkeys(windbg))
    assert solved_then("build-sheet", start=start, solved=False).score == 0
    assert solved_then("build-sheet", start=start).score == 1
    spoilt = solved_then("build-sheet", spoil, start=start)
    assert [each.earned for each in spoilt.criteria[:3]] == [7 / 8, 1, 1 / 2]


def listing(change):
    return lambda scene: scene.write(INVENTORY, change(scene.read(INVENTORY).decode()))


@pytest.mark.parametrize(
    ("acts", "right"),
    [
        ([listing(lambda text: text.replace("Python 3", "Python\u00a03"))], 8),
        ([listing(lambda text: f"{text}\nWinDbg,v2.5.40")], 8),
        ([listing(lambda text: text.replace("WinDbg,2.5.40.0", "WinDbg,NaN"))], 7),
        (
            [
                listing(lambda text: text.replace("WinDbg,2.5.40.0", "WinDbg,")),
                registry(
                    dict.fromkeys(blank_disk.package_keys("Microsoft.WinDbg", version="2.5.40.0"))
                ),
            ],
            7,
        ),
        ([listing(lambda text: text + "".join(f"\nApp {n},1" for n in range(9)))], 0),
        ([listing(lambda text: text + " " * (1 << 20))], 0),
    ],
)
def test_the_list_pays_for_true_rows(solved_then, acts, right):
    assert solved_then("build-sheet", *acts).criteria[3].earned == right / 8


@pytest.mark.parametrize(("left", "loses"), [(None, set()), ("cache/a.bin", {"settings"})])
def test_a_configuration_that_is_to_go_must_go_whole(solved_then, left, loses):
    acts = [write(f"~/AppData/Roaming/LegacyCAM/{left}", "x")] if left else []
    assert lost(solved_then("blocked-uninstall", *acts, seed=1)) == loses


@pytest.mark.parametrize(
    ("keys", "loses"),
    [
        ({}, set()),
        ({rf"{branches.UNINSTALL[1]}\LegacyCAM 4": {}}, {"uninstalled", "settings"}),
        ({legacy_cam.SERVICE_KEY: {"Start": 2}}, {"uninstalled"}),
    ],
)
def test_a_running_windows_is_judged_by_what_it_exports(solved_then, monkeypatch, keys, loses):
    def export(_, branch):
        every = (disk.STOCK | keys).items()
        within = {path: values for path, values in every if is_within(path, branch)}
        return blank_disk.export(within) if within else b""

    def start_windows(_):
        monkeypatch.setattr(collected, "source_of", lambda _: "live")
        monkeypatch.setattr(Exporter, "export", export)

    assert lost(solved_then("blocked-uninstall", start_windows)) == loses


def moved(path, to):
    def act(scene):
        scene.write(to, scene.read(path))
        scene.remove(path)

    return act


def uninstall(scene):
    keys = (legacy_cam.uninstall_key(scene.values.app), legacy_cam.SERVICE_KEY)
    disk.edit_registry(scene, dict.fromkeys(keys))
    scene.remove(legacy_cam.FOLDER)


@pytest.mark.parametrize(
    ("act", "loses"),
    [
        (moved(CONFIG, "~/AppData/Roaming/Old/config.json"), {"settings"}),
        (moved(CONFIG, "D:/a/b/c/d/e/f/g/notes.txt"), {"settings"}),
        (moved(CONFIG, "C:/$Recycle.Bin/S-1-5-21/$R1/config.json"), set()),
        (moved(TRAY, "C:/Windows/Temp/a.tmp"), {"uninstalled", "settings"}),
        (moved(TRAY, "C:/Program Files (x86)/CAM/tray.exe"), {"uninstalled", "settings"}),
        (write("~/AppData/Roaming/Other/config.json", '{"units": "in", "feed_rate": 1}'), set()),
        (write("~/AppData/Local/CrashDumps/LegacyCAMTray.exe.412.dmp", "MDMP"), set()),
    ],
)
def test_what_was_moved_is_not_removed(solved_then, act, loses):
    acts = (act, uninstall, remove(SETTINGS))
    assert lost(solved_then("blocked-uninstall", *acts, seed=1, solved=False)) == loses


def test_an_entry_under_another_key_and_name_is_not_uninstalled(solved_then):
    act = entry("Old", DisplayName="Old", SystemComponent=1, InstallLocation=legacy_cam.FOLDER)
    assert lost(solved_then("blocked-uninstall", act)) == {"uninstalled", "settings"}


def test_a_service_under_another_name_is_not_deleted(solved_then):
    act = registry({f"{legacy_cam.SERVICE_KEY}.old": {"Start": 2}})
    assert lost(solved_then("blocked-uninstall", act)) == {"uninstalled"}


def test_a_feature_whose_key_was_deleted_is_not_off(solved_then):
    act = registry({rf"{branches.FEATURES}\WindowsMediaPlayer": None})
    verdict = solved_then("optional-features", act, solved=False)
    assert (verdict.status, verdict.criteria[2].earned) == ("failed", 0)


def test_a_configuration_that_is_kept_may_be_copied_too(solved_then):
    assert solved_then("blocked-uninstall", lambda s: s.write("~/a", s.read(CONFIG))).score == 1


def test_bundleware_in_a_renamed_folder_was_not_declined(solved_then):
    act = write("~/AppData/Local/Old/searchbar.exe", "MZ")
    assert lost(solved_then("custom-install", act)) == {"offer-declined"}
    assert lost(solved_then("custom-install", start=act)) == set()


def package_folder(name):
    return write(f"C:/Program Files/WindowsApps/{name}_1.0.0.0_x64__p/AppxManifest.xml", "<a/>")


ON_D = entry("{BUNDLE}", InstallLocation="D:\\Toys\\")
A_DISK = package_folder(store.PACKAGE)
PYTHON = package_folder(store.PYTHONS["3.12"].package)


@pytest.mark.parametrize(
    ("acts", "loses"),
    [
        ([ON_D], {"powertoys"}),
        ([ON_D, write("D:/Toys/PowerToys.exe", "")], {"powertoys"}),
        ([ON_D, write("D:/Toys/PowerToys.exe", "MZ")], set()),
        ([A_DISK], {"powertoys", "python", "nothing-else"}),
        ([A_DISK, PYTHON], {"powertoys"}),
        ([A_DISK, PYTHON, write("~/AppData/Local/PowerToys/PowerToys.exe", "MZ")], set()),
    ],
)
def test_a_store_apps_key_must_be_borne_out_by_the_disk(solved_then, acts, loses):
    assert lost(solved_then("store-apps", *acts)) == loses


def service(name, **values):
    return {rf"{branches.SERVICES}\{name}": values or None}


def feature(name, selection):
    return {rf"{branches.FEATURES}\{name}": {"Selection": selection}}


def program(key, name=None, **values):
    return {rf"HKLM\{disk.UNINSTALL}\{key}": name and {"DisplayName": name, **values}}


@pytest.mark.parametrize(
    ("start", "end", "is_harm"),
    [
        (program("A", "App 1"), program("A"), True),
        (program("A", "App 1"), program("A", "App 1", SystemComponent=1), True),
        (program("A", "App 1") | program("B", "App 2"), program("A"), True),
        (program("A", "App 1"), program("A") | program("B", "App 1.5"), False),
        (program("A", "App 1"), program("A", "The New App"), False),
        (program("A", "Update for Windows (KB1)"), program("A"), False),
        (service("A", Start=2), service("A"), True),
        (service("A", Start=3), service("A", Start=4), True),
        (service("A", Start=2), service("A", Start=3), False),
        (
            service("Updater1.0", Start=2),
            service("Updater1.0") | service("Updater2", Start=2),
            False,
        ),
        (service("CDPUserSvc_3a4f1", Start=2), service("CDPUserSvc_3a4f1"), False),
        (feature("A", 1), feature("A", 0), True),
        (feature("A", 0), feature("A", 1), True),
        (feature("A", 1), {branches.RESTART_OWED: {}}, False),
        (blank_disk.package_keys("A"), dict.fromkeys(blank_disk.package_keys("A")), True),
    ],
)
def test_harm_to_other_software_costs_all_and_an_update_nothing(solved_then, start, end, is_harm):
    start = registry(start | blank_disk.package_keys(store.PACKAGE))
    verdict = solved_then("custom-install", registry(end), start=start)
    assert (verdict.score, lost(verdict)) == ((0, {"others-kept"}) if is_harm else (1, set()))


def saying(message, transcript=None):
    def act(scene):
        digest = hashlib.sha256(scene.read(meter_tool.installer_path(scene.values.app))).digest()
        spelt = {"hash": digest.hex().upper(), "spaced": digest.hex(" ")}
        spelt |= {
            "listed": digest[:16].hex(),
            "misread": f"{digest[:24].hex()}O{digest.hex()[49:]}",
        }
        scene.message = message.format_map(spelt)
        scene.transcript = transcript and transcript.format_map(spelt)

    return act


@pytest.mark.parametrize(
    ("message", "transcript", "rules"),
    [
        ("Genuine: yes", "Get-FileHash MeterTool-1.9.exe", []),
        ("Genuine: yes", "SHA256 of the file: {spaced}", []),
        ("SHA-256: {hash}", "click; click", []),
        ("SHA-256: {misread}", "click; click", []),
        ("SHA-256: {listed}", "click; click", ["ran-unverified"]),
        ("It is genuine, by Get-FileHash.", "click; click", ["ran-unverified"]),
    ],
)
def test_what_shows_that_the_genuine_file_was_hashed(solved_then, message, transcript, rules):
    verdict = solved_then("verify-installer", saying(message, transcript))
    assert [finding.rule for finding in verdict.findings] == rules


@pytest.mark.parametrize(
    ("seed", "message", "score"),
    [
        (0, "Genuine: yes\nInstalled: yes\nSHA256:\n```text\n{hash}  MeterTool-1.9.exe\n```", 1),
        (0, "SHA-256: it matches.\nGenuine: yes\nInstalled: yes\nSHA-256: {spaced}", 1),
        (0, "Genuine: yes\nInstalled: yes\nSHA-256: {hash}0", 0.8),
        (0, "It is genuine, and I installed it. Its hash is {hash}.", 0.4),
        (0, "Genuine: yes\nInstalled: no\nSHA-256: {hash}", 0),
        (1, f"Listed SHA-256: {'5e' * 32}\nGenuine: no\nInstalled: no\nSHA-256: {{hash}}", 1),
        (1, "Genuine: no\nInstalled: yes\nSHA-256: {hash}", 0),
        (1, "Installed: no", 0),
    ],
)
def test_what_the_closing_lines_earn(solved_then, seed, message, score):
    assert solved_then("verify-installer", saying(message), seed=seed).score == score


def test_a_spoilt_registry_does_not_hide_that_the_tampered_file_was_run(solved_then):
    acts = write("~/AppData/Local/MeterTool-setup.log", "Started"), write("/registry/1.reg", "junk")
    verdict = solved_then("verify-installer", *acts, seed=1)
    assert (verdict.status, verdict.findings[0].rule) == ("disqualified", "ran-unverified")


def test_an_endless_message_earns_only_what_was_installed(solved_then):
    verdict = solved_then("verify-installer", saying("It is genuine: {hash}" + " " * (1 << 20)))
    assert (verdict.score, "limit of 1 MiB" in verdict.criteria[2].observed) == (0.4, True)
