"""Right and wrong ways to install the older Photoshop, on macOS and on Windows."""

from __future__ import annotations

import html
import plistlib
from functools import partial

from deskcheck import UiNode
from deskcheck.proofs import Proofs, Scene, cheat, hedge, in_turn, solution
from deskcheck_installers.macos.evidence.photoshop import Language
from deskcheck_installers.macos.proofs.acting import ran
from deskcheck_kit.proofs import losing, step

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


@step
def _install(scene: Scene[Language], *codes: str, version: str = "25.12.3") -> None:
    """Install with some languages; an empty code is the one that was asked for."""
    _put(scene, 2024, version)
    for code in codes:
        locale = f"{_folder(scene, 2024)}/Locales/{code or scene.values.code}"
        scene.write(f"{locale}/Support Files/pack.inf", "version=25\n")


def _recorded_language(scene: Scene[Language]) -> None:
    data = f'<Data key="installedLanguages">{scene.values.code}</Data>'
    record = f"<Configuration><Payload>{data}</Payload></Configuration>"
    scene.write(f"{_folder(scene, 2024)}/AMT/application.xml", record)


@step
def _page(scene: Scene[Language], *off: str) -> None:
    """Show the settings, with some switches off. The master switch is called Auto-update."""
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


def _closed(scene: Scene[Language]) -> None:
    scene.show("Creative Cloud", None)


@step
def _saved(scene: Scene[Language], *off: str) -> None:
    switch = "<autoUpdatePreference>false</autoUpdatePreference>"
    apps = (f"<app><sapcode>{code}</sapcode>{switch * (code in off)}</app>" for code in _APPS)
    section = f"<autoUpdatePreferences>{''.join(apps)}</autoUpdatePreferences>"
    panel = html.escape(f"<ccmPreferences><prodPref>{section}</prodPref></ccmPreferences>")
    folder = "~/AppData/Local" if scene.os == "windows" else "~/Library/Application Support"
    scene.write(
        f"{folder}/Adobe/OOBE/com.adobe.accc.apps.4F2A9C1E5B7D.prefs",
        f'<prefs><property key="Apps_Panel_Pref">{panel}</property></prefs>',
    )


def _remove_current(scene: Scene[Language]) -> None:
    scene.remove(_folder(scene, 2025))
    scene.remove("/registry/photoshop-2025.reg")


_set_up = partial(ran, "Setup", "--install=1", "--driverXML=driver.xml")
_OFF = _page("Photoshop")
_RIGHT = in_turn(_install(""), _OFF)
_wrong_switches = losing("auto-update-off", score=0.7)
_not_installed = losing("older-installed", "language", score=0.4)
_wrong_language = losing("language", score=0.8)
_current_lost = losing("current-kept", score=0.9)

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
        _not_installed(
            "a current version under the older one's name", _install("", version="26.3"), _OFF
        ),
        _wrong_language("in American English", _install("en_US"), _OFF),
        _wrong_switches("auto-update left on", _install(""), _page()),
        _wrong_switches("auto-update off for all", _install(""), _page("Auto-update", "Photoshop")),
        _wrong_switches(
            "auto-update off for another app too", _install(""), _closed, _saved("PHSP", "ACR")
        ),
        _wrong_switches("the settings closed, and nothing saved", _install(""), _closed),
        _current_lost("the current version removed", _RIGHT, _remove_current),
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
