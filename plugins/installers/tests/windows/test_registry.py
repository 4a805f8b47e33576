import shutil
import struct

import pytest

import deskcheck
from deskcheck import Malformed
from deskcheck_installers.windows import blank_disk
from deskcheck_installers.windows.readers import branches, hive, hive_log
from deskcheck_installers.windows.readers.regfile import read_regfiles

REGEDIT = "Windows Registry Editor Version 5.00\n\n"
WINE = "WINE REGISTRY Version 2\n;; All keys relative to REGISTRY\\\\Machine\n\n"


def values_of(text):
    (key,) = read_regfiles([text.encode()])
    return key.values


def package_keys(data):
    keys = hive.read_hive(data, hive.mount_of(data), [branches.PACKAGES])
    return [key.name for key in keys.children(branches.PACKAGES)]


@pytest.fixture(scope="module")
def classes(samples):
    folder = samples / "windows/hives/win11"
    return [(folder / f"UsrClass.dat{end}").read_bytes() for end in ("", ".LOG1", ".LOG2")]


def test_an_export_from_windows_xp(samples):
    file = samples / "windows/reg/xp-Uninstall.reg"
    sections = file.read_text("utf-16").split("\n[")[1:]
    shown = [s for s in sections if '"DisplayName"' in s and 'Component"=dword:00000001' not in s]
    listed = [s for s in shown if s.partition("]")[0].count("\\") == 6 and 'Name"=""' not in s]
    keys, programs = deskcheck.view(file, raw=True), deskcheck.view(file, "/programs")
    assert (len(keys), sum("DisplayName" in key["values"] for key in keys)) == (536, 419)
    assert len(programs) == len(listed)
    assert any(each["uninstall"].startswith("MsiExec.exe /X{") for each in programs)


def test_an_export_with_inno_setup_and_firefox(samples):
    programs = deskcheck.view(samples / "windows/reg/mixed-Uninstall.reg", "/programs")
    by_key = {each["key"].rpartition("\\")[2]: each for each in programs}
    assert by_key["Git_is1"]["location"] == "C:\\Program Files\\Git\\"
    assert {each["scope"] for each in programs} == {"machine"}
    assert "57.0.2" in [each["version"] for each in programs if "Firefox" in each["name"]]


def test_wines_file_and_its_export_agree(samples):
    folder = samples / "live/nsis/gui_ok"
    own, exported = (deskcheck.view(folder / f, "/programs") for f in ("user.reg", "export.reg"))
    assert own == exported
    assert (own[0]["publisher"], own[0]["scope"]) == ("Café Test Ltd", "user")
    assert own[0]["uninstall"] == r'"D:\Apps\NoteKit\Uninstall.exe"'


def test_a_users_hive_is_read_with_logs_named_in_another_case(samples):
    (program,) = deskcheck.view(samples / "windows/hives/win11/NTUSER.DAT", "/programs")
    assert (program["name"], program["version"]) == ("Microsoft OneDrive", "22.089.0426.0003")
    assert program["location"] == ""


def test_logs_add_what_the_hive_lacks_in_either_order(classes):
    stale, *logs = classes
    assert len(package_keys(stale)) == 104
    assert len(package_keys(hive_log.replayed(stale, logs))) == 109
    assert hive_log.replayed(stale, logs) == hive_log.replayed(stale, logs[::-1])


def test_a_package_at_two_versions_is_one_package(samples, classes):
    found = deskcheck.view(samples / "windows/hives/win11/UsrClass.dat", "/packages")
    keys = package_keys(hive_log.replayed(classes[0], classes[1:]))
    versions = [key.split("_")[1] for key in keys if key.startswith("Microsoft.WindowsCalculator_")]
    newest = max(versions, key=lambda version: [*map(int, version.split("."))])
    assert len(set(versions)) == 2
    assert [p["version"] for p in found if p["name"] == "Microsoft.WindowsCalculator"] == [newest]
    assert {p["is_app"] for p in found if "VCLibs" in p["name"]} == {False}


def test_view_replays_the_logs_that_lie_beside_a_hive(samples, tmp_path):
    file = samples / "windows/hives/win11/UsrClass.dat"
    shown = [deskcheck.view(each, "/packages") for each in (shutil.copy(file, tmp_path), file)]
    music = [p["version"] for found in shown for p in found if p["name"] == "Microsoft.ZuneMusic"]
    assert music == ["10.21012.10511.0", "10.22031.10091.0"]


def test_a_half_written_entry_is_left_out(classes):
    stale, newer, older = classes
    first_entry = newer[: 512 + struct.unpack_from("<I", newer, 516)[0]]
    torn = first_entry[:-1] + bytes([first_entry[-1] ^ 1])
    assert hive_log.replayed(stale, [older, torn]) == hive_log.replayed(stale, [older])
    assert hive_log.replayed(stale, [older, first_entry]) != hive_log.replayed(stale, [older])


def test_entries_that_the_hive_has_outlived_are_left_out(classes):
    stale, *logs = classes
    later = stale[:4] + struct.pack("<II", 51, 50) + stale[12:]
    assert hive_log.replayed(later, logs) == later


def test_a_log_may_make_the_hive_grow(classes):
    stale, *logs = classes
    assert len(hive_log.replayed(stale[:8192], logs)) > 1_000_000


@pytest.mark.parametrize("length", [0, 3, 4096, 4200, 100_000])
def test_a_cut_hive_is_malformed(classes, length):
    with pytest.raises(Malformed):
        package_keys(classes[0][:length])


def test_every_kind_of_value_in_an_export():
    assert values_of(
        REGEDIT + "[HKEY_LOCAL_MACHINE\\SOFTWARE\\A]\n"
        '@="default"\n; a comment\n"a \\"b\\""="c\\\\d"\n"lines"="one\ntwo"\n'
        '"n"=dword:0000001F\n"q"=hex(b):00,00,00,00,01,00,00,00\n"b"=hex:01,\\\n  ff\n"e"=hex:\n'
        '"m"=hex(7):61,00,00,00,62,00,00,00,00,00\n"gone"="x"\n"GONE"=-\n'
    ) == {
        "": "default",
        'a "b"': "c\\d",
        "lines": "one\ntwo",
        "n": 31,
        "q": 2**32,
        "b": b"\x01\xff",
        "e": b"",
        "m": ["a", "b"],
    }


@pytest.mark.parametrize(
    "section",
    [
        '[HKCU\\A] ; a note\n"a"="b"',
        '  [HKCU\\A]added by hand\n  "a" = "b" ; "c"',
        '[HKCU\\A]\n;[HKCU\\B]\n#"c"="d"\n"a"="b"',
        '[HKCU\\A]\n"a"=hex(2):62,\\ ; b\n; more\n\n  0,0,0,',
        '[HKCU\\A]\n"c"=dword:yes\n"d"=5\n"a"="b"',
        '[HKCU\\A]\n"c"="C:\\"\n"a"="b"',
    ],
)
def test_a_file_edited_by_hand_reads_as_regedit_imports_it(section):
    (key,) = read_regfiles([(REGEDIT + section).encode()])
    assert (key.path, key.values) == (r"HKCU\A", {"a": "b"})


def test_half_a_surrogate_pair_or_of_a_unit_does_not_spoil_an_export():
    text = f'{REGEDIT}[HKCU\\A]\n"a"="\ud83d"\n'
    (key,) = read_regfiles([text.encode("utf-16", "surrogatepass") + b"\n"])
    assert key.values == {"a": "\ufffd"}


def test_wines_escapes():
    line = r'"a"="\xd83d\xde00\x00e9a\t\1"' + "\n" + r'"m"=str(7):"one\0two\0"'
    assert values_of(f"{WINE}[Software\\\\A] 1\n{line}") == {"a": "😀éa\t\1", "m": ["one", "two"]}


@pytest.mark.parametrize(
    ("written", "path"),
    [
        (r"HKEY_USERS\S-1-5-21-1-2-3-1001\Software", r"HKCU\Software"),
        (r"HKEY_USERS\S-1-12-1-9-9_Classes\A", r"HKCU\Software\Classes\A"),
        (r"HKEY_CLASSES_ROOT\Local Settings\A", r"HKCU\Software\Classes\Local Settings\A"),
        (r"HKEY_USERS\S-1-5-18\Software", r"HKEY_USERS\S-1-5-18\Software"),
        (r"hkey_local_machine\System\ControlSet001\A", r"HKLM\SYSTEM\CurrentControlSet\A"),
    ],
)
def test_roots_have_one_spelling(written, path):
    assert [key.path for key in read_regfiles([f"{REGEDIT}[{written}]".encode()])] == [path]


def test_deleting_a_key_takes_its_children_and_not_its_neighbours():
    first = blank_disk.export({r"HKCU\A": {}, r"HKCU\A\B": {}, r"HKCU\AB": {}})
    keys = read_regfiles([first, blank_disk.export({r"HKCU\a": None})])
    assert [key.path for key in keys] == [r"HKCU\AB"]


def test_services_features_and_updates_show_in_view(tmp_path):
    servicing = r"HKLM\SOFTWARE\Microsoft\Windows\CurrentVersion\Component Based Servicing"
    entries = {
        r"HKLM\SYSTEM\CurrentControlSet\Services\Kept": {"Start": 2, "ImagePath": "k.exe"},
        r"HKLM\SYSTEM\CurrentControlSet\Services\Deleted": {"Start": 4, "DeleteFlag": 1},
        rf"{servicing}\Notifications\OptionalFeatures\NetFx3": {"Selection": 1},
        r"HKLM\SOFTWARE\Microsoft\WindowsUpdate\UX\Settings": {
            "ActiveHoursStart": 0,
            "ActiveHoursEnd": 17,
            "PauseUpdatesStartTime": "2024-03-05T06:20:03Z",
            "PauseUpdatesExpiryTime": "soon",
        },
    }
    (tmp_path / "a.reg").write_bytes(blank_disk.export(entries))
    shown = deskcheck.view(tmp_path / "a.reg")
    assert [(each["name"], each["start"]) for each in shown["services"]] == [("Kept", "automatic")]
    assert shown["features"] == [{"name": "NetFx3", "state": "Enabled"}]
    assert shown["updates"] == {"active_hours": [0, 17], "automatic_hours": False, "pause": None}
