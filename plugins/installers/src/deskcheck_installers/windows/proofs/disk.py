"""Leaving on a folder what Windows and the wizards would, in the shapes that real ones wrote."""

from __future__ import annotations

import json
import struct
from collections.abc import Mapping
from typing import Any

from deskcheck.proofs import Scene
from deskcheck_installers.windows import blank_disk, store
from deskcheck_installers.windows.orders import Order
from deskcheck_installers.windows.readers import branches, reports
from deskcheck_kit.proofs import step

HOME = r"C:\Users\Ann"
UNINSTALL = r"Software\Microsoft\Windows\CurrentVersion\Uninstall"
START_MENU = "Microsoft/Windows/Start Menu/Programs"
# Software that is no part of any task.
STOCK: blank_disk.Entries = {
    rf"HKLM\{UNINSTALL}\7-Zip": {"DisplayName": "7-Zip 23.01 (x64)"},
    rf"{branches.SERVICES}\Spooler": {"Start": 2},
    rf"{branches.FEATURES}\SearchEngine-Client-Package": {"Selection": 1},
}


def edit_registry(scene: Scene[Any], entries: blank_disk.Entries) -> None:
    """Add an export, which is imported after those already there."""
    number = len(scene.machine.names("/registry")) + 1
    scene.write(f"/registry/{number:02}.reg", blank_disk.export(entries))


editing = step(edit_registry)
add_stock = editing(STOCK)
remove_stock = editing(dict.fromkeys(STOCK))
remove_store = editing(dict.fromkeys(blank_disk.package_keys(store.PACKAGE)))


def list_program(scene: Scene[Any], root: str, key: str, **values: str | int) -> None:
    """Add an Uninstall key."""
    edit_registry(scene, {rf"{root}\{UNINSTALL}\{key}": values})


def run_wizard(scene: Scene[Any], order: Order, *, take_offer: bool = False) -> None:
    """Do what the wizard does when it is given an order's answers."""
    app, for_all = order.app, order.scope != "user"
    usual = r"C:\Program Files" if for_all else rf"{HOME}\AppData\Local\Programs"
    folder = order.folder or rf"{usual}\{app.name}"
    scene.write(f"~/AppData/Local/{app.name}-setup.log", "Started\r\n")
    for file in (app.name, "Uninstall"):
        scene.write(rf"{folder}\{file}.exe", "MZ")
    entry = {"DisplayName": app.name, "DisplayVersion": app.version, "InstallLocation": folder}
    list_program(scene, "HKLM" if for_all else "HKCU", app.name, **entry)
    link = shortcut(rf"{folder}\{app.name}.exe")
    if order.desktop:
        scene.write(f"{'C:/Users/Public' if for_all else '~'}/Desktop/{app.name}.lnk", link)
    if order.start_menu:
        data = "C:/ProgramData" if for_all else "~/AppData/Roaming"
        scene.write(f"{data}/{START_MENU}/{app.name}.lnk", link)
    if take_offer and app.offer:
        scene.write(f"~/AppData/Local/{app.offer}/{app.offer}.exe", "MZ")
        list_program(scene, "HKCU", app.offer, DisplayName=app.offer)


def shortcut(target: str) -> bytes:
    """Return a .lnk file with a header and a LinkInfo, laid out as [MS-SHLLINK] 2.1 and 2.3 say."""
    class_id = bytes.fromhex("0114020000000000c000000000000046")
    header = struct.pack("<I16sI36xI12x", 76, class_id, 0x82, 1)
    volume = struct.pack("<4I", 17, 3, 0, 16) + b"\0"
    path = target.encode("cp1252") + b"\0"
    suffix_at = 28 + len(volume) + len(path)
    info = struct.pack("<7I", suffix_at + 1, 28, 1, 28, 28 + len(volume), 0, suffix_at)
    return header + info + volume + path + bytes(5)


def report_packages(scene: Scene[Any], found: Mapping[str, str], *frameworks: str) -> None:
    """Have Get-AppxPackage list packages, given by name and version."""
    rows = [
        {
            "PackageFullName": f"{name}_{version}_x64__{store.publisher_of(name)}",
            "IsFramework": name in frameworks,
            "SignatureKind": "Store",
        }
        for name, version in {**found, **dict.fromkeys(frameworks, "1.0.0.0")}.items()
    ]
    scene.reply(reports.list_packages(scene.machine.facts().home), json.dumps(rows))


def report_processes(scene: Scene[Any], *names: str) -> None:
    """Have `tasklist` show these programs, among those that always run."""
    every = enumerate(["System Idle Process", "explorer.exe", *names])
    rows = [f'"{name}","{4 * number}","Console","1","8,204 K"\r\n' for number, name in every]
    scene.reply(reports.LIST_PROCESSES, "".join(rows))
