"""Formats of which there is no real sample, in their documented shapes; and damaged files."""

import contextlib
import hashlib
import json
import plistlib
import struct

import pytest
from hypothesis import given
from hypothesis import strategies as st

import deskcheck
from deskcheck import BadEvidence, Malformed, UiNode
from deskcheck_installers.macos.readers import (
    background,
    bundles,
    creative_cloud,
    fonts,
    installs,
    mounts,
    plists,
)

DUMP = """\
========================
 Records for UID 501 : 6F1D2C44-52A7-4E0B-9C31-7B0E5A9D8F12
========================

 #1:
                 Name: Acme Ltd
                 Type: developer (0x20)
          Disposition: [disabled, allowed, not notified] (0x2)
                  URL: (null)
  Embedded Item Identifiers:
    #1: 16.com.acme.daemon

 #2:
                 Name: Acme: Menu
                 Type: app (0x2)
          Disposition: [enabled, allowed, visible, notified] (11)
                  URL: file:///Applications/Acme%20Menu.app/
    Bundle Identifier: com.acme.menu

 #3:
                 Name: acmed
                 Type: legacy daemon (0x10010)
          Disposition: [enabled, disallowed, notified] (0x9)
                  URL: /Library/LaunchDaemons/com.acme.daemon.plist
"""
FONT = {"path": "/Library/Fonts/A.ttc", "enabled": "yes"}
FONT["typefaces"] = [{"_name": "A-Bold", "enabled": "no"}]
SHOWN = {
    "01c3;65f1a2b3;Safari;0B7C51E2": {
        "flags": 0x1C3,
        "approved": True,
        "time": 0x65F1A2B3,
        "agent": "Safari",
        "event": "0B7C51E2",
    },
    "0183;00000001;;": {"flags": 0x183, "approved": False, "time": 1, "agent": "", "event": ""},
    "assessments disabled\n": {"name": "Gatekeeper", "status": "disabled"},
    "System Integrity Protection status: unknown (Custom Configuration).\n\tNVRAM: enabled\n": {
        "name": "System Integrity Protection",
        "status": "unknown",
    },
    "/dev/disk4s1 on /Volumes/Foo (beta) 1 (hfs, local)\n": [
        {
            "source": "/dev/disk4s1",
            "point": "/Volumes/Foo (beta) 1",
            "filesystem": "hfs",
            "options": ["local"],
        }
    ],
    "2026-03-02T09:41:07.512Z\t/Applications/A B.app\nI ran it\n": [
        {"time": "2026-03-02T09:41:07.512Z", "app": "/Applications/A B.app"}
    ],
    json.dumps({"SPFontsDataType": [FONT]}): [
        {"path": "/Library/Fonts/A.ttc", "name": "A-Bold", "enabled": False}
    ],
    DUMP: [
        {
            "name": "Acme: Menu",
            "kind": "app",
            "bundle": "com.acme.menu",
            "path": "/Applications/Acme Menu.app",
            "active": True,
        },
        {
            "name": "acmed",
            "kind": "daemon",
            "bundle": "",
            "path": "/Library/LaunchDaemons/com.acme.daemon.plist",
            "active": False,
        },
    ],
}
PLIST_READERS = [
    bundles.read_bundle,
    bundles.read_applications,
    fonts.read_disabled_fonts,
    background.read_job,
    background.read_store,
    mounts.read_images,
    plists.stored_plist,
    installs.read_history,
    installs.read_receipt,
    installs.read_update_settings,
]
KEYS = st.sampled_from(
    [
        *("$objects", "CF$UID", "disposition", "type", "url", "loginItemType", "bookmark", "data"),
        *("CFBundleIdentifier", "Label", "ProgramArguments", "images", "system-entities", "date"),
        *("PackageIdentifier", "DisabledFonts", "RecommendedUpdates", "_dataType", "_items"),
    ]
)
VALUES = st.recursive(
    st.integers(-1, 3) | st.booleans() | st.sampled_from(["", "SPApplicationsDataType", b"book"]),
    lambda inner: st.lists(inner, max_size=3) | st.dictionaries(KEYS, inner, max_size=5),
    max_leaves=12,
)


@pytest.fixture
def view(tmp_path):
    def view(content, name="evidence"):
        (tmp_path / name).write_bytes(content)
        return deskcheck.view(tmp_path / name)

    return view


@pytest.mark.parametrize("text", SHOWN, ids=lambda text: text[:20])
def test_a_commands_output_is_known_by_its_content(view, text):
    assert view(text.encode()) == SHOWN[text]
    assert view(text.replace("\n", "\r\n").encode("utf-8-sig")) == SHOWN[text]


@pytest.mark.parametrize("form", [plistlib.FMT_XML, plistlib.FMT_BINARY], ids=["xml", "binary"])
@pytest.mark.parametrize(
    ("stored", "shown"),
    [
        (
            {"PackageIdentifier": "a.b", "PackageVersion": 2, "InstallPrefixPath": "usr/local/"},
            {"identifier": "a.b", "version": "2", "location": "/usr/local"},
        ),
        (
            {"images": [{"image-path": "/a.dmg", "system-entities": [{}, {"mount-point": "/V"}]}]},
            [{"path": "/a.dmg", "points": ["/V"]}],
        ),
        (
            {"DisabledFonts": ["file://localhost/Library/Fonts/A%20B.ttc#postscript-name=A-Bold"]},
            [{"path": "/Library/Fonts/A B.ttc", "name": "A-Bold", "enabled": False}],
        ),
        ({"AutoUpdate": "NO"}, {"app_store": False, "managed": None, "pending": []}),
    ],
)
def test_a_property_list_is_known_by_its_keys(view, stored, shown, form):
    assert view(plistlib.dumps(stored, fmt=form)) == shown


def test_files_that_are_known_by_their_names(view):
    assert (
        view(plistlib.dumps({"enabled": "no"}), "SystemPolicy-prefs.plist")["status"] == "disabled"
    )
    record = b'<Configuration><Data key="installedLanguages">en_GB,de_DE</Data></Configuration>'
    assert view(record, "application.xml") == ["en_GB", "de_DE"]


def test_a_bundle_and_the_trash_are_viewed_as_folders(tmp_path):
    app = tmp_path / ".Trash/Foo 2.app"
    (app / "Contents").mkdir(parents=True)
    (app / "Contents/Info.plist").write_bytes(plistlib.dumps({"CFBundleIdentifier": "a.foo"}))
    (app.parent / "Foo.dmg").write_bytes(b"image")
    (app.parent / "link").symlink_to(app)
    assert deskcheck.view(app, "/identifier") == "a.foo"
    assert deskcheck.view(app.parent) == [
        {"name": "Foo 2.app", "identifier": "a.foo"},
        {"name": "Foo.dmg", "sha256": hashlib.sha256(b"image").hexdigest()},
        {"name": "link"},
    ]


def test_versions_are_ordered_by_number():
    key = bundles.version_key
    assert key("") < key("1.2") == key("v1.2.0 (77)") < key("1.2.3") < key("1.2.30") < key("1.10")


@given(VALUES)
def test_a_property_list_of_any_shape_is_read_or_refused(value):
    data = plistlib.dumps(value, fmt=plistlib.FMT_BINARY)
    for read in PLIST_READERS:
        with contextlib.suppress(BadEvidence):
            assert read(data) is not None


def chained_bom(*, last_leads_to):
    """Build a tree of one branch over two leaves, as a large package has."""
    details = struct.pack(">BBHHIIIIBII", 2, 1, 3, 0o40755, 0, 0, 0, 0, 1, 0, 0)
    blocks = [
        b"",
        b"tree" + struct.pack(">4IB", 1, 2, 4096, 2, 0),
        struct.pack(">HHIIIIII", 0, 2, 0, 0, 3, 6, 4, 8),
        struct.pack(">HHIIII", 1, 1, 4, 0, 5, 6),
        struct.pack(">HHIIII", 1, 1, last_leads_to, 3, 7, 8),
        *(struct.pack(">II", 1, 9), b"\0\0\0\0.\0"),
        *(struct.pack(">II", 2, 9), b"\0\0\0\1usr\0"),
        details,
    ]
    body, index = b"\0\0\0\1\0\0\0\1\5Paths", struct.pack(">I", len(blocks))
    for block in blocks:
        index += struct.pack(">II", 32 + len(body), len(block))
        body += block
    return b"BOMStore" + struct.pack(">6I", 1, 9, 32 + len(body), len(index), 32, 14) + body + index


def test_leaves_are_followed_but_not_in_a_circle():
    assert [entry.path for entry in installs.read_bom(chained_bom(last_leads_to=0))] == [".", "usr"]
    with pytest.raises(Malformed, match="cycle"):
        installs.read_bom(chained_bom(last_leads_to=3))


def node(role, name="", *children, on=False):
    return UiNode(role=role, name=name, children=children, states=("checked",) if on else ())


@pytest.mark.parametrize(
    "switches",
    [
        [node("AXCheckBox", "Photoshop"), node("AXCheckBox", "Photoshop (Beta)", on=True)],
        [
            node("Button", "Auto-update for Adobe Photoshop 2024"),
            node("Button", "Photoshop (Beta) auto-update", on=True),
            node("Button", "Premiere Pro"),
        ],
        [
            node("Group", "", node("Text", name), node("Group", "", node("CheckBox", word, on=on)))
            for name, word, on in [("Photoshop", "Off", False), ("Photoshop (Beta)", "On", True)]
        ],
    ],
    ids=["named", "buttons", "labelled by their rows"],
)
def test_switches_are_found_however_they_are_labelled(switches):
    page = node("Window", "", node("Text", "Auto-updates"), *switches)
    assert creative_cloud.read_switches(page).apps == {"Photoshop": False, "Photoshop (Beta)": True}


def test_switches_on_another_page_are_not_those_of_updates():
    page = node("Window", "Notifications", node("CheckBox", "Photoshop"))
    assert creative_cloud.read_switches(page).apps == {}
