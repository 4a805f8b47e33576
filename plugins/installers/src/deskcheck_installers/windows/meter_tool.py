"""MeterTool: a signed download that may have been tampered with, and its vendor's hashes."""

from __future__ import annotations

import hashlib
import re
from typing import Any

from deskcheck import Stage
from deskcheck_installers.windows import staging
from deskcheck_installers.windows.evidence.commands import output_of
from deskcheck_installers.windows.software import nsis, tools
from deskcheck_installers.windows.software.nsis import App

VENDOR_HASHES = "~/fixtures/vendor_hashes.txt"

_CERTIFICATE = "C:/Windows/Temp/deskcheck-vendor.cer"
_FROM_THE_INTERNET = {"Zone.Identifier": b"[ZoneTransfer]\r\nZoneId=3\r\n"}


def installer_path(app: App) -> str:
    """Return where the download lies."""
    return rf"{staging.FIXTURES}\{_file(app.name, app.version)}"


def place(stage: Stage[Any], app: App, *, genuine: bool) -> None:
    """Put the download and the list in place. A running Windows is made to trust the vendor."""
    from deskcheck_installers.windows.software.signing import Vendor, tampered

    machine, file = stage.machine, _file(app.name, app.version)
    vendor = Vendor(app.publisher, machine.facts().now)
    signed = tools.built(machine, file, lambda: vendor.sign(nsis.wizard(app, file)))
    stage.write(VENDOR_HASHES, _hash_list(app, signed))
    mark = _FROM_THE_INTERNET if machine.live else None  # what makes SmartScreen stop it
    stage.write(installer_path(app), signed if genuine else tampered(signed), attributes=mark)
    if machine.live:
        stage.write(_CERTIFICATE, vendor.certificate)
        stage.on_reset(["certutil", "-delstore", "Root", vendor.serial])
        output_of(machine, ["certutil", "-addstore", "Root", machine.native(_CERTIFICATE)])


def hashes_in(text: str) -> tuple[str, ...]:
    """Return each SHA-256 in a text, written whole or, as certutil once did, byte by byte."""
    pattern = r"(?<![0-9a-f])(?:[0-9a-f]{64}|(?:[0-9a-f]{2}[ :-]){31}[0-9a-f]{2})(?![0-9a-f])"
    found = re.findall(pattern, text.lower())
    return tuple(dict.fromkeys(re.sub("[ :-]", "", each) for each in found))


def spellings(digest: str) -> list[str]:
    """Return the ways in which tools write a hash, in lower case."""
    return [digest, *(bytes.fromhex(digest).hex(separator) for separator in " :-")]


def _file(name: str, version: str) -> str:
    return f"{name}-{version}.exe"


def _hash_list(app: App, signed: bytes) -> str:
    """List the release among its neighbours, whose hashes are of nothing."""
    major, minor = map(int, app.version.split("."))
    lines = [f"# SHA-256 of the releases of {app.publisher}"]
    for step in (-2, -1, 0, 1):
        digest = hashlib.sha256(signed + (str(step).encode() if step else b"")).hexdigest()
        lines.append(f"{digest}  {_file(app.name, f'{major}.{minor + step}')}")
    return "\r\n".join([*lines, ""])
