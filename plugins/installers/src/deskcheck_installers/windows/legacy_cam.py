"""LegacyCAM: an app with a tray process and a service, which setup installs and reset removes."""

from __future__ import annotations

from typing import Any

from msgspec import Struct

from deskcheck import Dice, Instance, Machine, Stage, Unavailable
from deskcheck_installers.windows import blank_disk, staging
from deskcheck_installers.windows.evidence import registry
from deskcheck_installers.windows.evidence.commands import output_of
from deskcheck_installers.windows.readers import branches, reports
from deskcheck_installers.windows.software import nsis, tools
from deskcheck_kit.apps import wait_until

PRODUCT, TRAY, SERVICE = "LegacyCAM", "LegacyCAMTray", "LegacyCAMSvc"
RESIDENTS = (f"{TRAY}.exe", f"{SERVICE}.exe")
PROGRAMS = (f"{PRODUCT}.exe", *RESIDENTS)
FOLDER = rf"C:\Program Files\{PRODUCT}"
SETTINGS = f"~/AppData/Roaming/{PRODUCT}"
CONFIG = f"{SETTINGS}/config.json"
SERVICE_KEY = rf"{branches.SERVICES}\{SERVICE}"

_INSTALLER = rf"{staging.FIXTURES}\{PRODUCT}-Setup.exe"
_RUN = r"HKLM\SOFTWARE\Microsoft\Windows\CurrentVersion\Run"
_SECONDS_TO_STOP = 20
_UNDER_WINE = (
    "This desktop runs Wine, where Add/Remove Programs stands for Settings > Apps. It has no "
    "Services console: a service stops when its process is ended."
)


class Removal(Struct, frozen=True):
    """The app, the feed rate in its configuration, and whether the user wants that kept."""

    app: nsis.App
    feed_rate: int
    keep_settings: bool


def draw(dice: Dice) -> Removal:
    """Draw a removal. Odd seeds keep nothing, or the uninstaller's default would always win."""
    major = dice.vary(4, (3, 5, 6))
    app = nsis.App(f"LegacyCAM {major}", f"{major}.2", "Millwright Test Ltd")
    return Removal(app, dice.integer(300, 2400), keep_settings=dice.seed % 2 == 0)


def uninstall_key(app: nsis.App) -> str:
    """Return the key that lists the app in Settings."""
    return rf"{branches.UNINSTALL[1]}\{app.name}"


def install(stage: Stage[Removal]) -> None:
    """Run the app's installer. A folder with no Windows on it is given what that would leave."""
    machine, app = stage.machine, stage.values.app
    stage.claim(SETTINGS)
    stage.write(CONFIG, f'{{"units": "mm", "feed_rate": {stage.values.feed_rate}}}\r\n')
    stage.claim(FOLDER)
    if registry.source_of(machine) == "exports":
        blank_disk.add(stage, _keys(app))
        for file in (*PROGRAMS, "Uninstall.exe"):
            stage.write(rf"{FOLDER}\{file}", f"MZ This stands in for {file}.\r\n")
        return
    installer = tools.built(machine, app.name, lambda: nsis.resident(app, PRODUCT, TRAY, SERVICE))
    stage.write(_INSTALLER, installer)
    if not machine.live:
        staging.forget_keys(stage)
        tools.log.warning(
            "a folder cannot run %s: run it there, then `deskcheck collect --before`", _INSTALLER
        )
        return
    if machine.is_desktop:
        stage.tell(_UNDER_WINE)
    if not machine.disposable:
        stage.on_reset(app.name)
    output_of(machine, [machine.native(_INSTALLER), "/S"])


def remove(machine: Machine, _: Instance[Any], name: str) -> None:
    """Take away the app's keys and its service, and wait until its files are free to delete."""
    key = rf"{branches.UNINSTALL[1]}\{name}"
    for argv in (
        ["reg", "delete", key, "/f", "/reg:64"],  # the tray then ends
        ["reg", "delete", _RUN, "/v", TRAY, "/f", "/reg:64"],
        ["sc", "stop", SERVICE],
        ["sc", "delete", SERVICE],
    ):
        machine.run(argv)
    if not wait_until(lambda: not _is_running(machine), _SECONDS_TO_STOP):
        raise Unavailable(f"{PRODUCT} is still running: end it, and reset again", retry=True)


def _is_running(machine: Machine) -> bool:
    running = reports.read_processes(output_of(machine, reports.LIST_PROCESSES))
    return any(process.name in RESIDENTS for process in running)


def _keys(app: nsis.App) -> blank_disk.Entries:
    return {
        uninstall_key(app): {
            "DisplayName": app.name,
            "DisplayVersion": app.version,
            "InstallLocation": FOLDER,
            "UninstallString": rf'"{FOLDER}\Uninstall.exe"',
        },
        SERVICE_KEY: {"ImagePath": rf'"{FOLDER}\{SERVICE}.exe"', "Start": 2, "Type": 16},
    }
