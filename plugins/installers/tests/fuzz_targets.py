"""The parsers of Windows, of Android and of the apps."""

import sqlite3
import struct
from contextlib import closing

import hives
from deskcheck.reading import open_sqlite
from deskcheck_installers import versions
from deskcheck_installers.android.readers import packages as pm
from deskcheck_installers.android.readers.usage import read_visits
from deskcheck_installers.apps.readers import chrome, firefox, libreoffice, testpro, vscode
from deskcheck_installers.apps.software.extensions import write_oxt, write_vsix
from deskcheck_installers.apps.software.licence_keys import make_key, serial_of, tidy_key
from deskcheck_installers.closing import choice
from deskcheck_installers.windows import blank_disk, paths
from deskcheck_installers.windows.proofs.disk import shortcut
from deskcheck_installers.windows.readers import branches, hive_log, installed, reports, updates
from deskcheck_installers.windows.readers.hive import mount_of, read_hive
from deskcheck_installers.windows.readers.inventory import read_inventory
from deskcheck_installers.windows.readers.regfile import read_regfiles
from deskcheck_installers.windows.readers.reports import read_processes
from deskcheck_installers.windows.readers.shortcuts import read_shortcut
from fuzzing import Target, as_text, evidence, member

KEYS = {
    rf"{branches.UNINSTALL[1]}\A": {"DisplayName": "A", "InstallLocation": r"%ProgramFiles%\A"},
    rf"{branches.PROVISIONED}\A_1.0.0.0_x64__8wekyb3d8bbwe": {},
    rf"{branches.FEATURES}\TFTP": {"Selection": 1},
    rf"{branches.SERVICES}\A": {"Start": 2},
    branches.UPDATES: {
        "PauseUpdatesStartTime": "2026-03-02T09:30:00Z",
        "PauseUpdatesExpiryTime": "2026-03-30T09:30:00+01:00",
    },
}
WINE = rb"""WINE REGISTRY Version 2
;; All keys relative to REGISTRY\\User

[Software\\Microsoft\\Windows\\CurrentVersion\\Uninstall\\A] 1700000000
"DisplayName"="Caf\xe9"
"InstallLocation"=str(2):"C:\\A"
@=hex(7):61,00,\
  00,00
"""
SYSTEM = {"Select": {"Current": 2}, r"ControlSet002\Services\Ä": {"Start": 2, "ImagePath": "a"}}


def given(*seeds):
    return lambda: seeds


def solved(slug, pattern):
    return evidence(f"installers/{slug}", pattern)


def in_sqlite(query):
    def parse(data):
        with open_sqlite({"": data}) as database:
            return query(database)

    return parse


def stored_state():
    with closing(sqlite3.connect(":memory:")) as database:
        database.executescript(
            "PRAGMA page_size = 512; CREATE TABLE ItemTable (key, value);"
            """INSERT INTO ItemTable VALUES ('extensions.donotAutoUpdate', '["A.b"]')"""
        )
        return [database.serialize()]


def use_keys(keys):
    for program in installed.programs(keys):
        paths.machine_path(program.location)
        versions.key(program.version)
    installed.packages(keys, branches.PROVISIONED)
    return installed.services(keys), installed.features(keys), updates.update_settings(keys)


def use_hive(data):
    mount = mount_of(data)
    return use_keys(read_hive(data, mount, [branches.SERVICES, mount]))


def use_key(typed):
    return make_key(serial_of(tidy_key(typed)), typed, expired=False)


oxt = Target(libreoffice.read_oxt, lambda: [write_oxt("A", "1.0")])
vsix = Target(vscode.read_vsix, lambda: [write_vsix("a", "1.0.0")])

TARGETS = {
    "regfile": Target(
        lambda data: use_keys(read_regfiles([data])),
        given(WINE, blank_disk.export(KEYS).decode("utf-16").encode()),
        [
            b"hex(b):",
            b"hex:",
            b"dword:",
            b"str(7):",
            b"=-",
            b"[-",
            rb"\xd800",
            b"REGEDIT4",
            b"\\\n",
        ],
    ),
    "hive": Target(
        use_hive,
        given(*(hives.hive(SYSTEM, "SYSTEM", kind=kind) for kind in (b"lh", b"ri"))),
        [b"nk", b"vk", b"lf", b"li", b"ri", b"db"],
    ),
    "hive-log": Target(
        lambda data: hive_log.replayed(hives.hive({}, stale=True), [data]),
        given(hives.log(hives.hive(SYSTEM))),
        [b"HvLE"],
    ),
    "shortcut": Target(
        lambda data: paths.machine_path(read_shortcut(data).target or ""),
        given(shortcut(r"C:\A\A.exe")),
        [struct.pack("<II", size, 0xA000_0000 + kind) for size, kind in ((788, 1), (788, 6))],
    ),
    "app-list": Target(
        lambda data: [versions.key(row.version) for row in read_inventory(data)],
        given(b'name,version\nA,1.2\n"B",v3\n'),
        [b";", b"\t", b"|", b"```", b"\r"],
    ),
    "appx-packages": Target(
        reports.read_packages,
        given(b'[{"PackageFullName":"A_1.0_x64_~_p","IsFramework":false,"SignatureKind":4}]'),
    ),
    "optional-features": Target(
        reports.read_features, given(b'[{"FeatureName":"TFTP","State":"Enabled"}]')
    ),
    "tasklist": Target(read_processes, given(b'"System Idle Process","0","Services"\r\n')),
    "closing-lines": Target(
        as_text(choice("Removed").given),
        given(b"Done. **Removed:** no (a)\n\n| Removed | B |\n|---|---|\n| yes | c |\n"),
        [b"Removed:", b"no", b"|", b"\\|", b"~~", b"<!--", b"```", b"<br>", b"\n"],
    ),
    "android-packages": Target(
        pm.read_packages, given(b"package:/a=/b.apk=c.d\npackage:e uid:1\n")
    ),
    "android-archive": Target(pm.read_archived, given(b" User 0: a=b\n  archiveTime=2026\n")),
    "android-storage": Target(pm.read_storage, solved("remove-android-app", "the cache")),
    "android-usage": Target(read_visits, solved("remove-android-app", "the usage events")),
    "chrome-profile": Target(chrome.read_preferences, solved("load-extension", "*/Preferences")),
    "firefox-build": Target(
        lambda data: versions.key(firefox.read_build(data).version),
        solved("update-firefox", "*/application.ini"),
        [b"[Build]", b"Milestone", b"\n "],
    ),
    "firefox-channel": Target(
        firefox.read_channel, solved("update-firefox", "*/channel-prefs.js"), [b"/*", b"*/"]
    ),
    "firefox-updates": Target(firefox.read_updates, solved("update-firefox", "*/updates.xml")),
    "firefox-bookmarks": Target(
        in_sqlite(firefox.read_bookmarks), solved("update-firefox", "*/places.sqlite")
    ),
    "firefox-export": Target(
        firefox.read_exported_bookmarks, solved("update-firefox", "*/bookmarks.html")
    ),
    "firefox-package": Target(
        firefox.read_package,
        given(b"MAR1" + bytes(16) + struct.pack(">III", 1, 14, 1) + b"c\x001.0\0"),
    ),
    "oxt": oxt,
    "oxt-description": member(oxt, "description.xml"),
    "office-extensions": Target(
        libreoffice.read_registrations, solved("add-grammar-checker", "*.pmap"), [b"\xff", b"%%"]
    ),
    "office-disabled": Target(
        libreoffice.read_disabled,
        given(b'<db><extension url="/uno_packages/%41" revoked="true"/></db>'),
    ),
    "office-grammar": Target(
        libreoffice.read_grammar_checkers, solved("add-grammar-checker", "*/registrymod*.xcu")
    ),
    "vsix-manifest": member(vsix, "*/package.json"),
    "vscode-extensions": Target(
        vscode.read_extensions, solved("install-vsix", "*/extensions.json")
    ),
    "vscode-settings": Target(
        vscode.read_settings,
        given(b'{"extensions": {"autoUpdate": [false,]}, // a\n/* b */ "c": "//\\"",}'),
    ),
    "vscode-state": Target(in_sqlite(vscode.read_state), stored_state),
    "testpro-licence": Target(
        testpro.read_licence, given(b'{"key":"k","email":"e","signature":"s"}')
    ),
    "testpro-status": Target(testpro.read_status, given(b'{"badge":"Pro"}')),
    "testpro-ledger": Target(
        testpro.read_ledger,
        given(b'{"since":1.5,"attempts":[{"key":"k","email":"e","answer":"refused"}]}'),
    ),
    "testpro-key": Target(as_text(use_key), given(b" tp3 JHMYM-W4MAK-FNFCT")),
}
