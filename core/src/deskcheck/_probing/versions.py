"""The versions of apps, which are found where their tasks' needs find the apps."""

from __future__ import annotations

import re
from typing import Any, cast

from deskcheck._machines.base import LOCAL, FileInfo, Machine, MachineSpec
from deskcheck._machines.local import LocalMachine
from deskcheck.limits import DOCUMENT_SIZE
from deskcheck.needs import Need
from deskcheck.reading import parse_plist


def digits(version: str | None) -> str | None:
    """Return the numbers that a version starts with. What follows them may name a computer."""
    found = re.match(r"(?:\d+:)?(\d+(?:\.\d+){0,3})", (version or "").strip(), re.ASCII)
    return found[1] if found else None


def app_version(machine: Machine, need: Need) -> str | None:
    """Return the version of what meets a need, from its package, bundle or program file."""
    if need.packages and (machine.os == "linux" or machine.is_desktop):
        owner = LocalMachine(MachineSpec(LOCAL)) if machine.is_desktop else machine
        query = ["dpkg-query", "--show", "--showformat=${Version}", need.packages[0]]
        return digits(owner.run(query).stdout.decode(errors="replace"))
    onlooker = _Onlooker(machine)
    if need.probe and need.probe(cast("Machine", onlooker)):
        return digits(_version_at(machine, onlooker.last_found))
    return None


def _version_at(machine: Machine, place: str) -> str | None:
    if bundle := re.match(r".*?\.app(?=/|$)", place):
        with machine.open(f"{bundle[0]}/Contents/Info.plist") as stream:
            info = parse_plist(stream.read(DOCUMENT_SIZE.most))
        return str(info.get("CFBundleShortVersionString")) if isinstance(info, dict) else None
    if place.lower().endswith(".exe"):
        path = machine.native(place).replace("'", "''")
        script = f"(Get-Item -LiteralPath '{path}').VersionInfo.ProductVersion"
        return machine.run(["powershell", "-NoProfile", "-Command", script]).stdout.decode(
            "latin-1"
        )
    return None


class _Onlooker:
    """Stands for a machine, and notes the last path at which a search found something."""

    def __init__(self, machine: Machine) -> None:
        self._machine = machine
        self.last_found = ""

    def info(self, path: str) -> FileInfo | None:
        if info := self._machine.info(path):
            self.last_found = path
        return info

    def __getattr__(self, name: str) -> Any:
        return getattr(self._machine, name)
