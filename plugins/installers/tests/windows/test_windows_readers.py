import json

import pytest

import deskcheck
from deskcheck import Malformed, UsageError
from deskcheck_installers import versions
from deskcheck_installers.windows import paths
from deskcheck_installers.windows.readers.inventory import Row, read_inventory


@pytest.fixture
def view(tmp_path):
    def show(content, encoding="utf-8"):
        text = content if isinstance(content, str) else json.dumps(content)
        (tmp_path / "output").write_text(text, encoding)
        return deskcheck.view(tmp_path / "output")

    return show


def test_every_real_shortcut_opens_what_its_manifest_says(samples):
    manifest = (samples / "windows/MANIFEST.tsv").read_text().splitlines()
    rows = [row.split("\t") for row in manifest if row.startswith("lnk/")]
    assert len(rows) == 14
    for name, *_, notes in rows:
        shown = deskcheck.view(samples / "windows" / name)
        parts = notes.split("; ")

        def stated(label, parts=parts):
            return next((p.removeprefix(label) for p in parts if p.startswith(label)), None)

        assert shown["target"] == (stated("LinkInfo target ") or stated("environment block ")), name
        assert shown["arguments"] == (stated("arguments ") or ""), name
        assert shown["product_code"] == stated("product code "), name


def test_packages_from_powershell(view):
    def row(full_name, **more):
        return {"PackageFullName": f"{full_name}_8wekyb3d8bbwe", **more}

    rows = [
        row("App_2021.1.0.0_neutral_~"),
        row("App_1.10.0.0_x64_"),
        row("App_1.9.0.0_x86_"),
        row("Shell_1.0.0.0_x64_", SignatureKind=4),
    ]
    assert view(rows, "utf-16") == [
        {"name": "App", "version": "1.10.0.0", "is_app": True, "publisher": "8wekyb3d8bbwe"},
        {"name": "Shell", "version": "1.0.0.0", "is_app": False, "publisher": "8wekyb3d8bbwe"},
    ]
    assert view(rows[1], "utf-8-sig") == view(rows)[:1]


def test_a_features_state_must_be_text(view):
    assert view({"FeatureName": "TFTP", "State": "Enabled"})[0]["state"] == "Enabled"
    with pytest.raises(UsageError, match="DISM and WMI"):
        view([{"FeatureName": "TFTP", "State": 2}])


def test_tasklist_in_german(view):
    text = '"Abbildname","PID"\n"System Idle Process","0","Services"\n"Größe.exe","84","Console"\n'
    assert [each["pid"] for each in view(text, "cp850")] == [0, 84]


@pytest.mark.parametrize(
    "data",
    [
        b"name,version\nWinDbg,1.2\n",
        b"Name, Version\r\nWinDbg, 1.2\r\n\r\n",
        b'#TYPE Selected.Package\r\n"Name","Version"\r\n"WinDbg","1.2"\r\n',
        b"sep=;\nversion;name;notes\n1.2;WinDbg;new\n;;\n",
        "name\tversion\nWinDbg\u00a0\t1.2".encode("utf-16"),
    ],
)
def test_the_app_list_as_programs_save_it(data):
    assert read_inventory(data) == [Row("WinDbg", "1.2")]


@pytest.mark.parametrize(
    "data", [b"", b"WinDbg,1.2", b"PK\3\4\0\0", b"name,version\n" + b"x" * 200_000]
)
def test_what_is_no_app_list(data):
    with pytest.raises(Malformed):
        read_inventory(data)


@pytest.mark.parametrize(
    "other", ["d:\\apps\\notekit\\", '"D:/Apps/NoteKit"', r"D:\Apps\x\..\NoteKit"]
)
def test_one_folder_spelt_in_other_ways(other):
    assert paths.same(r"D:\Apps\NoteKit", other)


@pytest.mark.parametrize(
    "written", ["", "NoteKit", r"\\server\share", r"%odd%x", "C:\\a\0", r"~\..\.."]
)
def test_what_names_no_place_on_a_drive(written):
    assert paths.machine_path(written) is None
    assert not paths.same(written, written)


@pytest.mark.parametrize("longest", ["C:\\" + "a" * 255, "C:" + "\\é" * 332 + "aa"])
def test_a_path_is_no_longer_than_a_disk_can_be_asked_for(longest):
    assert paths.machine_path(longest) == longest.replace("\\", "/")
    assert paths.machine_path(f"{longest}a") is None


def test_versions_are_compared_as_numbers():
    assert versions.same("v3.12.0.0", "3.12")
    assert not any(versions.same("1.2.3", other) for other in ("1.2.30", "1.2", "1.2.3b", ""))
    assert not versions.same("", "")
