"""The Android task, against recordings and a script that stands in for adb."""

import json
import sys

import pytest

import deskcheck
from deskcheck import MachineSpec, Malformed
from deskcheck_installers.android.device import (
    ARCHIVE,
    FILLER,
    MARKS,
    PACKAGES,
    STORAGE,
    USAGE,
    Cleanup,
    questions,
)
from deskcheck_installers.android.readers.usage import read_visits

TASK = "R01.03.01.01-T19"
SETTINGS = 'time="2026-01-05 10:44:56" type=ACTIVITY_RESUMED package=com.android.settings class=S'
START = {
    PACKAGES: "package:android\npackage:com.test.shopdeals\n",
    USAGE: "user=0\n",
    STORAGE: "cache: 8000000 bytes (7.63 Mb)\n",
    FILLER: "absent\n",
}
DONE = START | {
    PACKAGES: "package:android\n",
    USAGE: f"user=0\n  {SETTINGS}\n",
    STORAGE: "cache: 90000 bytes (87.89 Kb)\n",
}


@pytest.fixture
def grade(tmp_path):
    def replay(before, after):
        (tmp_path / "recordings").mkdir()
        given = {"serial": "", "package": "com.test.shopdeals"}
        asked = questions(Cleanup("com.android.vending"), given)
        for phase, answers in {"before": before, "after": after}.items():
            replies = [
                {"argv": asked[name], "stdout": text, "status": int(text.startswith("adb:"))}
                for name, text in answers.items()
            ]
            (tmp_path / f"recordings/{phase}.json").write_text(json.dumps({"commands": replies}))
        spec = MachineSpec(str(tmp_path / "machine"), recordings=str(tmp_path / "recordings"))
        deskcheck.setup(TASK, spec, tmp_path / "episode")
        return deskcheck.collect_and_grade(tmp_path / "episode")

    return replay


@pytest.mark.parametrize(("left", "score"), [(0, 1), (262_144, 1), (262_145, 0.8)])
def test_with_no_filler_a_cache_of_1_mib_must_shrink_to_a_quarter(grade, left, score):
    verdict = grade(
        START | {STORAGE: "cache: 1048576 bytes\n"}, DONE | {STORAGE: f"cache: {left} bytes\n"}
    )
    assert verdict.score == score
    assert [each.weight for each in verdict.criteria] == [60, 20, 20]
    assert verdict.criteria[0].expected == "com.test.shopdeals uninstalled"


STORE = "package:com.android.vending\n"
MARK = "/sdcard/Android/data/{}/.deskcheck-mark\r\n".format


@pytest.mark.parametrize(
    ("name", "before", "after", "score"),
    [
        (MARKS, MARK("android") + MARK("com.test.shopdeals"), MARK("android"), 1),
        (MARKS, MARK("android") + MARK("com.removed.long.ago"), MARK("android"), 1),
        (MARKS, MARK("android") + MARK("com.android.vending"), MARK("com.android.vending"), 0),
        (MARKS, MARK("android"), "adb: device offline", None),
        (
            STORAGE,
            "data: 9100000 bytes\ncache: 8000000 bytes",
            "data: 1000000 bytes\ncache: 0 bytes",
            1,
        ),
        (
            STORAGE,
            "data: 9100000 bytes\ncache: 8000000 bytes",
            "data: 50000 bytes\ncache: 0 bytes",
            0,
        ),
    ],
)
def test_clearing_an_apps_storage_costs_the_score(grade, name, before, after, score):
    start = START | {PACKAGES: START[PACKAGES] + STORE, name: before}
    assert grade(start, DONE | {PACKAGES: DONE[PACKAGES] + STORE, name: after}).score == score


@pytest.mark.parametrize(
    ("before", "after", "cause"),
    [
        (START, DONE | {PACKAGES: "adb: no devices/emulators found"}, "adb devices"),
        (START, DONE | {PACKAGES: ""}, "lists no package"),
        (START | {STORAGE: "Unknown command"}, DONE, "Android 15"),
        (START | {STORAGE: "cache: 0 bytes"}, DONE, "empty at the start"),
        (DONE, DONE, "already meets removed"),
    ],
)
def test_what_the_device_does_not_tell_is_an_error(grade, before, after, cause):
    assert cause in grade(before, after).error.cause


ARCHIVED = "      archiveTime=2026-01-05 10:44:50\n"


@pytest.mark.parametrize(
    ("record", "observed"),
    [
        (f"    User 0: installed=false\n{ARCHIVED}", "it is only archived"),
        ("    User 0: installed=false\n", "it is gone"),  # its data was kept
        (f"    User 0: installed=false\n    User 10: installed=false\n{ARCHIVED}", "it is gone"),
    ],
)
def test_an_archived_app_is_not_uninstalled(grade, record, observed):
    assert grade(START, DONE | {ARCHIVE: record}).criteria[0].observed == observed


def test_a_device_that_is_locked_since_a_restart_has_neither_been_cleaned_nor_wiped(grade):
    start = START | {FILLER: "present\n", MARKS: MARK("android")}
    verdict = grade(start, DONE | {MARKS: "", USAGE: "user=0 \n\nUsage Source=CURRENT_ACTIVITY \n"})
    assert (verdict.status, [each.earned for each in verdict.criteria]) == (
        "error",
        [1, None, None],
    )
    assert "unlocked" in verdict.error.cause


@pytest.mark.parametrize(("rest", "score"), [("", None), ("  In-memory daily stats\n", 1)])
def test_a_dump_that_ran_out_of_time_counts_only_if_its_events_are_whole(grade, rest, score):
    usage = f"{DONE[USAGE]}{rest}\n*** SERVICE 'usagestats' DUMP TIMEOUT (10000ms) EXPIRED ***\n"
    assert grade(START, DONE | {USAGE: usage}).score == score


@pytest.mark.skipif(sys.platform == "win32", reason="the stand-in is a shell script")
def test_setup_installs_the_app_and_fills_the_cache_and_reset_undoes_both(tmp_path, monkeypatch):
    (tmp_path / "adb").write_text(f'#!/bin/sh\necho "$*" >> {tmp_path}/log\necho package:android\n')
    (tmp_path / "adb").chmod(0o755)
    monkeypatch.setenv("PATH", str(tmp_path))
    given = {"serial": "emulator-5556", "apk": "deals.apk"}
    deskcheck.setup(
        TASK,
        MachineSpec("local", home=str(tmp_path)),
        tmp_path / "e",
        parameters=given,
        unconfined=True,
    )
    deskcheck.reset(tmp_path / "e")
    calls = [line.split(maxsplit=2) for line in (tmp_path / "log").read_text().splitlines()]
    filler = "/sdcard/Android/data/com.android.vending/cache/filler"
    assert {tuple(call[:2]) for call in calls} == {("-s", "emulator-5556")}
    assert calls[1][2] == "install deals.apk"
    assert f"of={filler} " in calls[2][2]
    assert [call[2] for call in calls[-2:]] == [
        f"shell rm -f {filler} /sdcard/Android/data/*/.deskcheck-mark",
        "uninstall com.test.shopdeals",
    ]


@pytest.mark.parametrize(
    ("text", "shown"),
    [
        (
            "package:/data/app/~~a==/b-c==/base.apk=com.b\r\npackage:com.a uid:1\r\n",
            ["com.a", "com.b"],
        ),
        ("code: 5 bytes\ndata: 2 bytes\ncache: 0 bytes\n", {"code": 5, "data": 2, "cache": 0}),
        (
            f"user=0\n Last 24 hour events\n {SETTINGS}\nuser=10\n {SETTINGS}\n",
            [{"time": "2026-01-05 10:44:56", "package": "com.android.settings", "activity": "S"}],
        ),
    ],
)
def test_each_reader_shows_in_view(tmp_path, text, shown):
    (tmp_path / "output").write_text(text)
    assert deskcheck.view(tmp_path / "output") == shown


def test_windows_of_settings_that_linger_are_no_visit(samples):
    dump = (samples / "installs/android/dumpsys-window.txt").read_bytes()
    assert b"com.android.settings.SubSettings" in dump
    assert read_visits(b"user=0\n" + dump) == []
    with pytest.raises(Malformed):
        read_visits(dump)
