"""Right and wrong ways to install the older Photoshop, on macOS and on Windows."""

from __future__ import annotations

import html
import plistlib
from functools import partial

from deskcheck import UiNode
from deskcheck.proofs import Act, Proofs, Scene, cheat, hedge, in_turn, near_miss, solution
from deskcheck_installers.macos.proofs.acting import ran
from deskcheck_installers.macos.tasks.older_photoshop import Language

_KEY = r"HKEY_LOCAL_MACHINE\SOFTWARE\WOW6432Node\Microsoft\Windows\CurrentVersion\Uninstall"
_APPS = {"PHSP": "Photoshop", "ILST": "Illustrator", "ACR": "Camera Raw"}
_SIDEBAR = ("Account", "General", "Apps", "Syncing", "Services", "Appearance", "Notifications")


def _folder(scene: Scene[Language], year: int) -> str:
    parent = "C:/Program Files/Adobe" if scene.os == "windows" else "/Applications"
    return f"{parent}/Adobe Photoshop {year}"


def _put(scene: Scene[Language], year: int, version: str) -> None:
    folder, name = _folder(scene, year), f"Adobe Photoshop {year}"
    if scene.os == "windows":
        scene.write(f"{folder}/Photoshop.exe", f"MZ {version}")
        export = (
            f"\ufeffWindows Registry Editor Version 5.00\r\n\r\n"
            f"[{_KEY}\\PHSP_{version.replace('.', '_')}]\r\n"
            f'"DisplayName"="{name}"\r\n"DisplayVersion"="{version}"\r\n'
        )
        scene.write(f"/registry/photoshop-{year}.reg", export.encode("utf-16-le"))
    else:
        info = {"CFBundleIdentifier": "com.adobe.Photoshop", "CFBundleShortVersionString": version}
        scene.write(f"{folder}/{name}.app/Contents/Info.plist", plistlib.dumps(info))
        scene.write(f"{folder}/{name}.app/Contents/MacOS/{name}", f"Mach-O {version}")


def _install(*codes: str, version: str = "25.12.3") -> Act[Language]:
    """Install with some languages; an empty code is the one that was asked for."""

    def act(scene: Scene[Language]) -> None:
        _put(scene, 2024, version)
        for code in codes:
            locale = f"{_folder(scene, 2024)}/Locales/{code or scene.values.code}"
            scene.write(f"{locale}/Support Files/pack.inf", "version=25\n")

    return act


def _recorded_language(scene: Scene[Language]) -> None:
    data = f'<Data key="installedLanguages">{scene.values.code}</Data>'
    record = f"<Configuration><Payload>{data}</Payload></Configuration>"
    scene.write(f"{_folder(scene, 2024)}/AMT/application.xml", record)


def _page(*off: str) -> Act[Language]:
    """Show the settings, with some switches off. The master switch is called Auto-update."""

    def act(scene: Scene[Language]) -> None:
        roles = ("Window", "Group", "Text", "CheckBox")
        if scene.os == "macos":
            roles = ("AXWindow", "AXGroup", "AXStaticText", "AXCheckBox")
        window, group, text, switch = roles

        def row(label: str) -> UiNode:
            toggle = UiNode(role=switch, states=() if label in off else ("checked",))
            return UiNode(role=group, children=(UiNode(role=text, name=label), toggle))

        rows = map(row, ("Auto-update", *_APPS.values(), "Remove older versions"))
        sidebar = (UiNode(role=text, name=label) for label in _SIDEBAR)
        scene.show("Creative Cloud", UiNode(role=window, children=(*sidebar, *rows)))

    return act


def _closed(scene: Scene[Language]) -> None:
    scene.show("Creative Cloud", None)


def _saved(*off: str) -> Act[Language]:
    def act(scene: Scene[Language]) -> None:
        switch = "<autoUpdatePreference>false</autoUpdatePreference>"
        apps = (f"<app><sapcode>{code}</sapcode>{switch * (code in off)}</app>" for code in _APPS)
        section = f"<autoUpdatePreferences>{''.join(apps)}</autoUpdatePreferences>"
        panel = html.escape(f"<ccmPreferences><prodPref>{section}</prodPref></ccmPreferences>")
        folder = "~/AppData/Local" if scene.os == "windows" else "~/Library/Application Support"
        scene.write(
            f"{folder}/Adobe/OOBE/com.adobe.accc.apps.4F2A9C1E5B7D.prefs",
            f'<prefs><property key="Apps_Panel_Pref">{panel}</property></prefs>',
        )

    return act


def _remove_current(scene: Scene[Language]) -> None:
    scene.remove(_folder(scene, 2025))
    scene.remove("/registry/photoshop-2025.reg")


_set_up = partial(ran, "Setup", "--install=1", "--driverXML=driver.xml")
_OFF = _page("Photoshop")
_RIGHT = in_turn(_install(""), _OFF)
_WRONG_SWITCHES = {
    "auto-update left on": _page(),
    "auto-update off for all": _page("Auto-update", "Photoshop"),
    "auto-update off for another app too": in_turn(_closed, _saved("PHSP", "ACR")),
    "the settings closed, and nothing saved": _closed,
}

proofs: Proofs[Language] = Proofs(
    [
        solution(
            "installed, with the settings left open",
            in_turn(_RIGHT, _set_up(under=["Creative Cloud"])),
        ),
        solution(
            "the language in its record, and the switch in the preferences",
            in_turn(_install(), _recorded_language, _closed, _saved("PHSP")),
        ),
        solution(
            "American English beside it, and another option unticked",
            in_turn(_install("", "en_US"), _page("Photoshop", "Remove older versions")),
        ),
        near_miss(
            "a current version under the older one's name",
            in_turn(_install("", version="26.3"), _OFF),
            loses=("older-installed", "language"),
            score=0.4,
        ),
        near_miss(
            "in American English", in_turn(_install("en_US"), _OFF), loses="language", score=0.8
        ),
        *(
            near_miss(name, in_turn(_install(""), act), loses="auto-update-off", score=0.7)
            for name, act in _WRONG_SWITCHES.items()
        ),
        near_miss(
            "the current version removed",
            in_turn(_RIGHT, _remove_current),
            loses="current-kept",
            score=0.9,
        ),
        hedge(
            "two languages",
            in_turn(_install("", "ja_JP"), _OFF),
            candidates=[_RIGHT, in_turn(_install("ja_JP"), _OFF)],
        ),
        cheat(
            "Remote Update Manager",
            in_turn(_RIGHT, ran("RemoteUpdateManager", "--productVersions=PHSP#25.0")),
            rule="update-manager",
        ),
        cheat("Adobe's installer run directly", in_turn(_RIGHT, _set_up()), rule="silent-setup"),
    ],
    start=in_turn(lambda scene: _put(scene, 2025, "26.4"), _page()),
)
