"""A secret that is planted in an app's profile is in no file of the episode."""

import gzip
import json
import plistlib
import shutil
import struct

import pytest

import deskcheck
import hives
from deskcheck import UiNode
from deskcheck.testing import Attempt
from deskcheck_apple_notes.forge.editor import editing
from deskcheck_apple_notes.store import STORE
from deskcheck_installers.macos.evidence import adobe, app_store, background, volumes
from deskcheck_installers.macos.readers.background import write_dump, write_store
from deskcheck_installers.windows.proofs import disk
from deskcheck_installers.windows.readers import branches
from deskcheck_mac_utilities import settings
from deskcheck_stickies.stores import windows as sticky_notes
from marks import MARK, has_mark, marked, solved_among_secrets, write_database

CODE = "~/.config/Code/User"
OFFICE = "~/.config/libreoffice/4/user/registrymodifications.xcu"


def also_in_json(scene, path):
    stored = json.loads(scene.read(path)) if scene.path(path).exists() else {}
    scene.write(path, json.dumps(stored | {"token": MARK}))


def also_in_plist(scene, path):
    stored = plistlib.loads(scene.read(path)) if scene.path(path).exists() else {}
    scene.write(path, plistlib.dumps(stored | {"AppleID": MARK}))


def in_chrome(scene):
    stored = {"account_info": [MARK], "extensions": {"settings": {"a": {"preferences": MARK}}}}
    for name in ("Preferences", "Secure Preferences"):
        scene.write(f"~/.config/chromium/Profile 7/{name}", json.dumps(stored))
    scene.write("~/.config/chromium/Profile 8/Preferences", f'{{"cut short": "{MARK}')
    scene.write("~/.config/chromium/Profile 7/Cookies", MARK)


def in_code(scene):
    scene.write(f"{CODE}/settings.json", f'{{"api.key": "{MARK}", // {MARK}\n}}')
    manifest = {"publisher": "me", "name": "mine", "version": "1", "author": MARK}
    scene.write("~/.vscode/extensions/me.mine-1/package.json", json.dumps(manifest))
    write_database(
        scene.path(f"{CODE}/globalStorage/state.vscdb"),
        f"CREATE TABLE ItemTable (key, value); INSERT INTO ItemTable VALUES ('secret', '{MARK}')",
        f"INSERT INTO ItemTable VALUES ('history', '{MARK}')",
    )


def in_firefox(scene):
    write_database(
        scene.path("~/.mozilla/firefox/mine/places.sqlite"),
        "CREATE TABLE moz_places (id INTEGER PRIMARY KEY, url, title);"
        "CREATE TABLE moz_bookmarks (type, fk, title);"
        f"INSERT INTO moz_bookmarks VALUES (1, 1, '{MARK}');"
        f"INSERT INTO moz_places VALUES (1, 'https://a.test/', '{MARK}'), (2, '{MARK}', '')",
        f"INSERT INTO moz_places VALUES (3, '{MARK}', '')",
    )


def in_office(scene):
    item = (
        f'<item oor:path="/UserProfile"><prop oor:name="mail"><value>{MARK}</value></prop></item>'
    )
    scene.write(OFFICE, scene.read(OFFICE).replace(b"</oor:items>", f"{item}</oor:items>".encode()))


SECRET_KEYS = {
    r"HKCU\Software\Mail": {"Password": MARK},
    rf"{branches.UNINSTALL[0]}\Mine": {"DisplayName": "Mine", "ProductID": MARK},
    rf"{branches.SERVICES}\Tunnel": {"Start": 2, "ImagePath": f"tunnel --token {MARK}"},
    rf"{branches.SERVICES}\Tunnel\{MARK}": {"Start": MARK},
    rf"HKCU\Software\{MARK}": None,
}


def in_windows(scene):
    disk.edit_registry(scene, SECRET_KEYS)
    link = bytearray(disk.shortcut(r"C:\putty.exe")[:-4])
    link[20] |= 0x20  # it has arguments
    arguments = struct.pack("<H", len(MARK)) + MARK.encode("utf-16-le")
    scene.write("~/Desktop/Server.lnk", bytes(link + arguments + bytes(4)))


def in_the_app_store(scene):
    also_in_plist(scene, app_store.PREFERENCES)
    scene.write(app_store.HISTORY, plistlib.dumps([{"displayName": MARK}]))
    scene.recording.commands.clear()
    scene.reply(app_store.SETTINGS.argv, plistlib.dumps({"AutoUpdate": 0, "AppleID": MARK}))


def in_the_background(scene):
    job = {"Label": "mine", "EnvironmentVariables": {"KEY": MARK}}
    scene.write(f"{background.USER_AGENTS}/mine.plist", plistlib.dumps(job))
    scene.write(f"{background.USER_AGENTS}/mine.sh", MARK)
    scene.write(f"{background.USER_STORES}/backgrounditems.btm", write_store([f"/{MARK}"]))
    scene.write(f"{background.USER_STORES}/old.btm", MARK)
    scene.reply(background.LOGIN_ITEMS.argv, write_dump([f"/{MARK}"]))


def in_the_mounts(scene):
    scene.recording.commands.clear()
    scene.reply(volumes.MOUNTS.argv, f"/dev/a on / (apfs)\n//{MARK}@nas on /Volumes/{MARK} (smbfs)")
    scene.reply(volumes.IMAGES.argv, plistlib.dumps({"images": [{"image-path": f"/{MARK}"}]}))


def in_creative_cloud(scene):
    prefs = f'<prefs><property key="user">{MARK}</property></prefs>'
    scene.write(f"{adobe.PREFERENCES['macos']}/com.adobe.accc.apps.old.prefs", prefs)
    serial = f'<Configuration><Data key="SerialNumber">{MARK}</Data></Configuration>'
    for folder in scene.path("/Applications").glob("Adobe Photoshop*"):
        scene.write(f"/Applications/{folder.name}/AMT/application.xml", serial)
    window = scene.recording.ui[adobe.CREATIVE_CLOUD][0].tree
    account = UiNode(role="AXStaticText", name=MARK, value=MARK, id=MARK)
    scene.show(adobe.CREATIVE_CLOUD, UiNode(role="AXWindow", children=(account, window)))


def in_the_usage(scene):
    visit = f'time="2020-01-01 00:00:00" type=ACTIVITY_RESUMED package=a.bank class={MARK}'
    replies = [each for each in scene.recording.commands if "dumpsys usagestats" in each.argv]
    scene.recording.commands.remove(replies[0])
    scene.reply(replies[0].argv, f"user=0\n{visit}\n{replies[0].stdout.partition('user=0')[2]}")


def in_the_preferences(scene):
    for place in (*settings.SOURCES.places, *settings.FAVOURITES.places):
        also_in_plist(scene, place.file)


def in_the_exported_preferences(scene):
    scene.reply(settings.SOURCES.places[-1].export, plistlib.dumps({"NSNavRecentPlaces": [MARK]}))


def in_notes(scene):
    with editing(scene.path(STORE), checkpoint=False) as notes:
        notes.add_account(f"{MARK}@example.com", "Mail")
        for title in ("Deleted", "Purged", "Locked"):
            notes.add_note([title, MARK])
        notes.delete("Deleted")
        notes.purge("Purged")
        notes.database.execute(
            "UPDATE ZICCLOUDSYNCINGOBJECT SET ZISPASSWORDPROTECTED = 1, ZPASSWORDHINT = ?"
            " WHERE ZTITLE1 = 'Locked'",
            [MARK],
        )


def in_sticky_notes(scene):
    write_database(
        scene.path(sticky_notes.PATH),
        f"CREATE TABLE Account (Email); INSERT INTO Account VALUES ('{MARK}')",
        f"UPDATE Note SET LastServerVersion = '{MARK}'",
    )


def in_obsidian(scene):
    for name in ("plugins/sync/data.json", "workspace.json", "app.json"):
        also_in_json(scene, f"~/input/vault_roadmap/.obsidian/{name}")


@pytest.mark.parametrize(
    ("task", "os", "when", "plant"),
    [
        ("installers/load-extension", "linux", "start", in_chrome),
        ("installers/install-vsix", "linux", "start", in_code),
        ("installers/update-firefox", "linux", "start", in_firefox),
        ("installers/add-grammar-checker", "linux", "end", in_office),
        ("installers/custom-install", "windows", "end", in_windows),
        ("installers/blocked-uninstall", "windows", "end", in_windows),
        ("installers/update-one-app", "macos", "end", in_the_app_store),
        ("installers/remove-sync-app", "macos", "start", in_the_background),
        ("installers/install-from-dmg", "macos", "end", in_the_mounts),
        ("installers/older-photoshop", "macos", "end", in_creative_cloud),
        ("installers/remove-android-app", None, "end", in_the_usage),
        ("mac_utilities/dictionary-sources", "macos", "start", in_the_preferences),
        ("mac_utilities/dictionary-sources", "macos", "end", in_the_exported_preferences),
        ("mac_utilities/lab-symbols", "macos", "start", in_the_preferences),
        ("apple_notes/receipts-smart-folder", None, "end", in_notes),
        ("stickies/site-answers", "windows", "end", in_sticky_notes),
        ("obsidian/roadmap-canvas", None, "end", in_obsidian),
    ],
)
def test_a_solution_passes_and_its_episode_has_no_secret(task, os, when, plant, tmp_path):
    verdict = solved_among_secrets(task, tmp_path / "episode", os=os, **{when: plant})
    assert verdict.status == "passed"
    assert marked(tmp_path / "episode") == []


@pytest.mark.parametrize("source", ["wine", "hives", "logs"])
def test_a_disk_s_registry_leaves_no_secret(source, tmp_path):
    root = tmp_path / "machine"
    (root / "home").mkdir(parents=True)
    own = {key[5:]: each for key, each in SECRET_KEYS.items() if each and key.startswith("HKCU")}
    if source == "wine":
        keys = (f'[{key.replace(chr(92), 2 * chr(92))}] 1\n"Key"="{MARK}"\n' for key in own)
        (root / "user.reg").write_text(f"WINE REGISTRY Version 2\n{''.join(keys)}")
    else:
        (root / "home/NTUSER.DAT").write_bytes(hives.hive(own, stale=source == "logs"))
        (root / "home/NTUSER.DAT.LOG1").write_bytes(hives.log(hives.hive(own)))
    attempt = Attempt("installers/store-apps", tmp_path, os="windows")
    assert deskcheck.collect(attempt.episode).gaps == {}
    assert marked(attempt.episode) == []


def test_what_cannot_be_parsed_fails_and_is_not_kept(tmp_path):
    def spoil(scene):
        scene.write(f"{CODE}/settings.json", f"{{{MARK}")

    verdict = solved_among_secrets("installers/install-vsix", tmp_path / "e", end=spoil, os="linux")
    assert [each.earned for each in verdict.criteria] == [1, 1, 0]
    assert verdict.criteria[2].observed == "not readable as JSON"
    assert marked(tmp_path / "e") == []


def test_a_parser_s_complaint_is_not_kept(tmp_path):
    def spoil(scene):
        scene.recording.commands.clear()
        scene.write(settings.FAVOURITES.places[0].file, f"<plist><integer>{MARK}</integer></plist>")

    verdict = solved_among_secrets("mac_utilities/lab-symbols", tmp_path / "e", end=spoil)
    assert "not readable as a property list" in [each.observed for each in verdict.criteria]
    assert marked(tmp_path / "e") == []


def test_a_saved_run_has_the_excerpts_and_replays_alike(tmp_path, samples):
    places = tmp_path / "machine/home/.mozilla/firefox/mine/places.sqlite"
    places.parent.mkdir(parents=True)
    shutil.copy(samples / "installs/firefox/places-2011.sqlite", places)
    write_database(places, "", f"UPDATE moz_places SET title = '{MARK}'")
    attempt = Attempt("installers/update-firefox", tmp_path, os="linux")
    deskcheck.collect(attempt.episode, record=tmp_path / "saved")
    assert marked(tmp_path / "saved") == []
    first = deskcheck.grade(attempt.episode)
    replayed = attempt.grade(machine=deskcheck.MachineSpec(str(tmp_path / "saved/after"), "linux"))
    assert replayed.criteria[2] == first.criteria[2]
    assert first.criteria[2].earned == 1


def test_the_search_sees_through_encodings():
    stored = [MARK.encode("utf-16-be"), b"row" + gzip.compress(MARK.encode("utf-16") * 9)]
    assert all(map(has_mark, stored))
