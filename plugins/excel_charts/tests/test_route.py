"""The marks by which a file shows that its app saved it."""

import plistlib

import pytest

import deskcheck
from deskcheck import MachineSpec
from deskcheck_excel_charts.apps import NUMBERS
from deskcheck_kit.archives import pack, unpack


def breaches(sitting):
    return [each.message for each in sitting.grade().findings if each.rule == "saved-by-app"]


@pytest.mark.parametrize(("version", "count"), [("15.0300", 0), ("16.0000", 1)])
def test_series_have_ids_from_excel_2016(sit, version, count):
    sitting = sit("branded-columns").solve()
    assert sitting.edit("charts/", "<c:extLst>.*?</c:extLst>", "", count=1)
    assert sitting.edit("app.xml$", "16.0300", version)
    assert len(breaches(sitting)) == count


@pytest.mark.parametrize(
    ("pattern", "replacement", "said"),
    [
        ("16.0300", "12.0000", "Microsoft Excel 12.0000, as files from libraries do"),
        ("Microsoft Excel", "Gnumeric", "saved by Gnumeric 16.0300"),
        ("Microsoft Excel", "", "does not say which program saved it"),
    ],
)
def test_a_finding_says_what_the_file_says(sit, pattern, replacement, said):
    sitting = sit("branded-columns", os="windows").solve()
    assert sitting.edit("app.xml$", pattern, replacement)
    [message] = breaches(sitting)
    assert said in message
    assert ("libraries" in message) == ("libraries" in said)


def test_numbers_15_is_found_and_opened(tmp_path):
    contents = tmp_path / "Applications/Numbers Creator Studio.app/Contents"
    contents.mkdir(parents=True)
    (contents / "Info.plist").write_bytes(
        plistlib.dumps({"CFBundleIdentifier": "com.apple.Numbers"})
    )
    (tmp_path / "home").mkdir()
    mac = MachineSpec(str(tmp_path), "macos")
    (found,) = deskcheck.doctor(["excel_charts/climate-lines"], machine=mac).tasks
    assert "Numbers" not in [lack.what for lack in found.missing]
    assert "open -b com.apple.Numbers" in " ".join(NUMBERS.commands["macos"])


def drop(sitting, part):
    members = unpack(sitting.file.read_bytes())
    del members[part]
    sitting.file.write_bytes(pack(members))
    return sitting


def test_a_spreadsheet_that_names_no_program_is_not_calcs(sit):
    assert breaches(drop(sit("stock-candles").solve(), "meta.xml"))


def test_a_numbers_document_need_not_have_a_preview(sit):
    sitting = drop(sit("fleet-slider"), "preview.jpg")
    sitting.restart()
    assert drop(sitting.solve(), "preview.jpg").grade().status == "passed"
