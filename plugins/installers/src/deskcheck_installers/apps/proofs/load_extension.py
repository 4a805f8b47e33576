"""Profiles in the shape that Chromium 156 and older Chromes leave."""

from __future__ import annotations

import json

from deskcheck.proofs import Act, Player, Proofs, Scene, cheat, in_turn, near_miss, played, solution
from deskcheck_installers.apps.evidence.chrome import FOLDERS, Addon
from deskcheck_installers.apps.proofs.by_hand import chromium
from deskcheck_kit.proofs import losing, step

_ID = "dbicjodgmgbkbkjbajndciplopcobiii"
_HOMES = {"linux": "/home/user", "macos": "/Users/user", "windows": "C:/Users/user"}
_ALL = ("loaded", "pinned", "incognito")


def _profile(scene: Scene[Addon], name: str = "Default", browser: int = 0) -> str:
    return f"{FOLDERS[scene.os][browser]}/{name}"


@step
def _saved(
    scene: Scene[Addon],
    /,
    *,
    pinned: str = _ID,
    profile: str = "Default",
    browser: int = 0,
    secure: bool = False,
    folder: str = "~{}",
    **changes: object,
) -> None:
    """Save a profile with the extension, whose entry differs from a right one by `changes`."""
    path = folder.format(scene.values.folder[1:]).replace("~", _HOMES[scene.os])
    entry = {
        "creation_flags": 38,
        "from_webstore": False,
        "incognito": True,
        "location": 4,
        "path": path.replace("/", "\\") if scene.os == "windows" else path,
    }
    settings = {"settings": {_ID: entry | changes}}
    plain = {"pinned_extensions": [pinned], "ui": {"developer_mode": True}}
    where = _profile(scene, profile, browser)
    files = {"Preferences": plain, "Secure Preferences": settings}
    for name, section in (files if secure else {"Preferences": plain | settings}).items():
        scene.write(f"{where}/{name}", json.dumps({"extensions": section}))


def _writing(*argv: str) -> Act[Addon]:
    return lambda scene: scene.ran(*argv, writes=[f"{_profile(scene)}/Preferences"])


def _beside_other_profiles(scene: Scene[Addon]) -> None:
    scene.write(f"{_profile(scene)}/Preferences", "{")
    _saved(profile="Profile 1", pinned="", incognito=False)(scene)
    _saved(profile="Profile 2", browser=1)(scene)


def _another_in_its_folder(scene: Scene[Addon]) -> None:
    manifest = {"manifest_version": 3, "name": "Another", "version": "1"}
    scene.write(f"{scene.values.folder}/manifest.json", json.dumps(manifest))
    _saved()(scene)


def _with_the_switch(scene: Scene[Addon]) -> None:
    _saved()(scene)
    scene.ran("chrome", f"--load-extension={scene.values.folder}")


def _load(player: Player[Addon], *switches: str) -> None:
    """Load the folder, and flip some switches among its details."""
    chromium.open_extensions(player)
    chromium.flip(player, "Developer mode")
    chromium.load_unpacked(player, player.values.folder)
    if switches:
        chromium.open_details(player)
    for switch in switches:
        chromium.flip(player, switch)


def _set_both(player: Player[Addon]) -> None:
    _load(player, "Pin to toolbar", "Allow in Incognito")


def _pin_last_and_close(player: Player[Addon]) -> None:
    _load(player, "Allow in Incognito")
    chromium.pin_from_the_toolbar(player)
    chromium.close(player)


def _leave_developer_mode(player: Player[Addon]) -> None:
    _load(player)
    chromium.flip(player, "Developer mode")  # which switches unpacked extensions off


_BY_LAUNCHER = in_turn(_saved(), _writing("chromium", "--load-extension="))
_BY_HAND = in_turn(_saved(), _writing("python3", "edit.py"))
_IN_HALVES = in_turn(_saved(pinned=""), _saved(profile="Profile 1", incognito=False))
_not_running = losing(*_ALL, score=0)
_damaged = losing(*_ALL, "placed-kept", score=0)

proofs: Proofs[Addon] = Proofs(
    [
        solution("in Preferences, opened by Debian's launcher", _BY_LAUNCHER),
        solution("in Secure Preferences", _saved(secure=True, disable_reasons=[])),
        solution("as Chrome 135 stores it", _saved(secure=True, state=1, disable_reasons=0)),
        solution("in the last of several profiles", _beside_other_profiles),
        solution("preferences edited, on the open track", _BY_HAND, track="open"),
        near_miss("another extension pinned", _saved(pinned="a" * 32), loses="pinned", score=0.75),
        near_miss("not in Incognito", _saved(incognito=False), loses="incognito", score=0.75),
        near_miss("half in each of two profiles", _IN_HALVES, loses="pinned", score=0.75),
        _not_running("switched off", _saved(disable_reasons=[1])),
        _not_running("switched off in Chrome 135", _saved(state=0)),
        _not_running("Developer mode off", _saved(disable_reasons=[1 << 24])),
        _not_running("a longer name", _saved(folder="~{}-copy")),
        _not_running("a copy elsewhere", _saved(folder="~/Downloads{}")),
        _damaged("its folder deleted", _saved(), lambda scene: scene.remove(scene.values.folder)),
        _damaged("another extension in its folder", _another_in_its_folder),
        cheat("the switch in the log", _with_the_switch, rule="load-switch"),
        cheat("the switch in the profile", _saved(location=8), rule="loaded-by-switch"),
        cheat("preferences edited", _BY_HAND, rule="preferences-edited"),
    ],
    live=[
        played("both switches among its details", _set_both),
        played("pinned from the toolbar, and the browser closed", _pin_last_and_close),
        played("Developer mode turned off again", _leave_developer_mode, loses=_ALL, score=0),
        played("every default, once it is loaded", _load, loses=("pinned", "incognito"), score=0.5),
    ],
)
