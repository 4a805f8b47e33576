"""Hives that are made here, and real ones beside what regipy makes of them."""

import pytest
from regipy import registry

import deskcheck
import hives
from deskcheck import Malformed, OverLimit
from deskcheck.testing import Attempt
from deskcheck_installers.windows.readers import branches, hive_log, installed
from deskcheck_installers.windows.readers.hive import mount_of, read_hive

CLASSES = "AppData/Local/Microsoft/Windows/UsrClass.dat"


def every_key(data):
    return {key.path: key.values for key in read_hive(data, "HKCU", ["HKCU"])}


@pytest.mark.parametrize("name", ["NTUSER.DAT", "UsrClass.dat"])
def test_a_real_hive_has_the_keys_strings_and_numbers_that_regipy_finds(samples, name):
    file = samples / "windows/hives/win11" / name
    found = every_key(file.read_bytes())
    pending, count = [("HKCU", registry.RegistryHive(str(file)).root)], 0
    while pending:
        path, node = pending.pop()
        count += 1
        values = {each.name: each for each in node.iter_values(trim_values=False)}
        ours = {name or "(default)": value for name, value in found[path].items()}
        for name, each in values.items():
            if each.value_type == "REG_DWORD" or (each.value_type == "REG_SZ" and each.value):
                assert str(ours[name]) == str(each.value).partition("\0")[0], (path, name)
        pending += [(rf"{path}\{child.name}", child) for child in node.iter_subkeys()]
    assert count == len(found) > 1000


@pytest.mark.parametrize("kind", [b"lf", b"lh", b"li", b"ri"])
def test_every_kind_of_list_and_of_value(kind):
    values = {"": "default", "Größe": 7, "empty": b"", "long": bytes(range(256)) * 150}
    assert every_key(hives.hive({"A": values, "Б": {}}, kind=kind)) == {
        "HKCU": {},
        r"HKCU\A": values,
        r"HKCU\Б": {},
    }


def test_services_are_those_of_the_control_set_in_use():
    keys = {
        "Select": {"Current": 2},
        r"ControlSet001\Services\Old": {"Start": 2},
        r"ControlSet002\Services\New": {"Start": 2},
    }
    data = hives.hive(keys, r"config\SYSTEM")
    found = installed.services(read_hive(data, mount_of(data), [branches.SERVICES]))
    assert [service.name for service in found] == ["New"]


def key_within_itself():
    cells = hives.Hive()
    offset = cells.key("A", [0])
    cells.bins[40:44] = offset.to_bytes(4, "little")  # the one entry of its list of subkeys
    return cells.file(offset)


def keys_that_share_their_subkeys():
    cells = hives.Hive()
    offset = cells.key("A")
    for _ in range(3):
        offset = cells.key("A", [offset] * 60_000)
    return cells.file(offset)


def one_long_value_many_times():
    cells = hives.Hive()
    return cells.file(cells.key("A", values=[cells.value("v", bytes(1 << 20))] * 50_000))


def test_a_key_within_itself_is_refused():
    with pytest.raises(OverLimit, match="64 levels"):
        every_key(key_within_itself())


@pytest.mark.parametrize("build", [keys_that_share_their_subkeys, one_long_value_many_times])
def test_a_hive_that_unfolds_without_end_is_cut_short(build, tmp_path, monkeypatch):
    monkeypatch.setenv("DESKCHECK_TIME_LIMIT", "1")
    (tmp_path / "hive").write_bytes(build())
    with pytest.raises(deskcheck.DeskcheckError, match="DESKCHECK_TIME_LIMIT"):
        deskcheck.view(tmp_path / "hive", raw=True)


def test_a_log_may_not_make_a_huge_hive():
    log = hives.log(hives.hive({}), bins_size=1 << 31)
    with pytest.raises(OverLimit, match="256 MiB"):
        hive_log.replayed(hives.hive({}, stale=True), [log])


def test_a_pointer_to_another_kind_of_cell_is_damage():
    cells = hives.Hive()
    with pytest.raises(Malformed, match="not readable as a registry hive"):
        every_key(cells.file(cells.key("A", values=[cells.key("B")])))


@pytest.mark.parametrize("signature", [b"lh\1\0", b"nk \0"])
def test_a_spoilt_list_or_key_is_damage_and_not_an_absence(signature):
    with pytest.raises(Malformed):
        every_key(hives.hive({"A": {}}).replace(signature, bytes(4), 1))


def test_a_name_in_latin_1_is_read():
    assert r"HKCU\Café" in every_key(hives.hive({"Cafe": {}}).replace(b"Cafe", b"Caf\xe9"))


def user_classes(*names, stale=False):
    below = branches.PACKAGES.removeprefix("HKCU\\Software\\Classes\\")
    keys = {rf"{below}\{name}_1.0.0.0_x64__qbz5n2kfra8p0": {} for name in ("Stock", *names)}
    return hives.hive(keys, stale=stale)


@pytest.fixture
def on_a_disk(tmp_path):
    files = {
        f"home/{CLASSES}": user_classes(),
        "home/NTUSER.DAT": hives.hive({}),
        "C/Windows/System32/config/SOFTWARE": hives.hive({}),
    }
    for name, data in files.items():
        (file := tmp_path / "machine" / name).parent.mkdir(parents=True, exist_ok=True)
        file.write_bytes(data)
    return Attempt("installers/store-apps", tmp_path, os="windows")


def test_an_install_that_is_only_in_the_hives_log_is_seen(on_a_disk):
    newer = user_classes("PythonSoftwareFoundation.Python.3.12")
    stale = user_classes(stale=True)
    (on_a_disk.home / CLASSES).write_bytes(newer[:4] + stale[4:12] + newer[12:4096] + stale[4096:])
    assert "copy its .LOG1" in on_a_disk.grade().error.cause
    (on_a_disk.home / f"{CLASSES}.LOG2").write_bytes(hives.log(newer))
    assert [each.earned for each in on_a_disk.grade().criteria] == [0, 1, 1]


def test_a_hostile_hive_fails_and_is_named(on_a_disk):
    (on_a_disk.home / CLASSES).write_bytes(user_classes("A" + r"_1_x__p\B" * 70))
    verdict = on_a_disk.grade()
    assert (verdict.status, verdict.criteria[1].where) == ("failed", f"~/{CLASSES}")
    assert "over the limit of 64 levels" in verdict.criteria[1].observed
