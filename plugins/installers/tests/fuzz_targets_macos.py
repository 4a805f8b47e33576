import io
import json
import plistlib

import msgspec
from fontTools.ttLib import TTFont

from deskcheck import UiNode
from deskcheck.reading import parse_json, parsing
from deskcheck_installers.macos.readers import (
    background,
    bundles,
    creative_cloud,
    fonts,
    installs,
    launches,
    mounts,
    plists,
    protections,
)
from deskcheck_installers.macos.software.typefaces import font_file
from fuzzing import Target, evidence

PHOTOSHOP, SYNC = "installers/older-photoshop", "installers/remove-sync-app"
PLIST_WORDS = [b"<dict/>", b"<array/>", b"<true/>", b"<data>AA==</data>", b"<real>nan</real>"]
STORE = [
    "$null",
    {"disposition": 3, "type": 2, "name": {"CF$UID": 2}, "url": {"NS.relative": "file:///A.app/"}},
    "A",
]
REPORT = {"_dataType": "SPApplicationsDataType", "_items": [{"_name": "A", "version": "1.0"}]}
FACES = {"SPFontsDataType": [{"path": "/A.ttf", "typefaces": [{"_name": "A", "enabled": "no"}]}]}
PANEL = (
    "<prodPref><autoUpdatePreferences><app><sapcode>PHSP</sapcode><autoUpdatePreference>false"
    "</autoUpdatePreference></app></autoUpdatePreferences></prodPref>"
)


def literal(parse, *seeds):
    return Target(parse, lambda: [each.encode() for each in seeds])


def plist(parse, value):
    forms = (plistlib.FMT_XML, plistlib.FMT_BINARY)
    return Target(parse, lambda: [plistlib.dumps(value, fmt=form) for form in forms], PLIST_WORDS)


def font_seeds():
    yield font_file("A", 1.0, "A-Regular", "A-Bold")
    for flavor in (None, "woff", "woff2"):
        font = TTFont(io.BytesIO(font_file("A", 1.0, "A-Regular")), recalcTimestamp=False)
        font.flavor = flavor
        font.save(buffer := io.BytesIO())
        yield buffer.getvalue()


def owned_files(data):
    return installs.Receipt("a", "1", "/").files(installs.read_bom(data))


def switches(data):
    with parsing("a window"):
        window = msgspec.convert(parse_json(data), UiNode)
    return creative_cloud.read_switches(window)


def version(data):
    return bundles.version_key(bundles.read_bundle(data).version)


TARGETS = {
    "macos-applications": plist(bundles.read_applications, [REPORT]),
    "macos-bom": Target(owned_files, evidence("installers/remove-package", "*.scanlink.pkg.bom")),
    "macos-bundle": plist(version, {"CFBundleIdentifier": "a", "CFBundleShortVersionString": "1"}),
    "macos-creative-cloud": literal(
        creative_cloud.read_preferences,
        f'<prefs><property key="Apps_Panel_Pref"><![CDATA[{PANEL}]]></property></prefs>',
    ),
    "macos-creative-cloud-window": Target(switches, evidence(PHOTOSHOP, "Creative Cloud")),
    "macos-disabled-fonts": plist(
        fonts.read_disabled_fonts, {"DisabledFonts": ["file:///A%20B.ttf#postscript-name=A"]}
    ),
    "macos-disk-images": plist(
        mounts.read_images,
        {"images": [{"image-path": "/a.dmg", "system-entities": [{"mount-point": "/V"}]}]},
    ),
    "macos-dumpbtm": Target(background.read_dump, evidence(SYNC, "sfltool dumpbtm")),
    "macos-font": Target(fonts.read_faces, font_seeds, [b"ttcf", b"name", b"\xff\xff\xff\xff"]),
    "macos-font-report": literal(fonts.read_font_report, json.dumps(FACES)),
    "macos-gatekeeper": literal(protections.read_gatekeeper, "assessments enabled\n"),
    "macos-gatekeeper-preferences": plist(protections.read_gatekeeper_preferences, {"enabled": 0}),
    "macos-history": Target(
        installs.read_history, evidence("installers/update-one-app", "*History.plist"), PLIST_WORDS
    ),
    "macos-job": plist(
        background.read_job, {"Label": "a", "ProgramArguments": ["b"], "RunAtLoad": 1}
    ),
    "macos-languages": literal(
        creative_cloud.read_languages, '<C><Data key="installedLanguages">en_GB,de_DE</Data></C>'
    ),
    "macos-launchctl": Target(background.read_loaded_jobs, evidence(SYNC, "launchctl list")),
    "macos-login-items": plist(background.read_store, {"$objects": STORE}),
    "macos-mounts": literal(mounts.read_mounts, "/dev/disk5s1 on /Volumes/A 1 (hfs, local)\n"),
    "macos-quarantine": literal(protections.read_quarantine, "01c3;65f1a2b3;Safari;0B7C51E2"),
    "macos-raw-plist": plist(plists.stored_plist, {"$objects": STORE}),
    "macos-receipt": plist(installs.read_receipt, {"PackageIdentifier": "a", "PackageVersion": 1}),
    "macos-runs": literal(launches.read_runs, "2026-03-02T09:41:07.512Z\t/Applications/A.app\n"),
    "macos-sip": literal(protections.read_sip, "System Integrity Protection status: enabled.\n"),
    "macos-update-settings": plist(
        installs.read_update_settings,
        {"AutoUpdate": 1, "RecommendedUpdates": [{"Identifier": "a"}]},
    ),
    "macos-version": plist(installs.read_system_version, {"ProductBuildVersion": "22E261"}),
}
