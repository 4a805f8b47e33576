"""Facts about the system that the grader itself runs on."""

from __future__ import annotations

import os
import sys
from contextlib import suppress
from datetime import datetime
from pathlib import Path

from deskcheck._machines.base import Facts
from deskcheck._machines.paths import System

_SYSTEMS: dict[str, System] = {"darwin": "macos", "win32": "windows"}


def host_system() -> System:
    """Return the grader's system. Any other Unix counts as Linux."""
    return _SYSTEMS.get(sys.platform, "linux")


def host_facts(home: Path) -> Facts:
    """Describe the grader's system, for a user whose home is `home`."""
    now = datetime.now().astimezone()
    return Facts(
        home=str(home),
        now=now,
        version=_version(),
        time_zone=_time_zone() or now.tzname(),
        locale=_locale(home),
        display=_has_display(),
    )


def _version() -> str:
    import platform

    match host_system():
        case "macos":
            return platform.mac_ver()[0]
        case "windows":
            return platform.version()
        case "linux":
            return platform.release()


def _time_zone() -> str | None:
    zone = os.environ.get("TZ", "").removeprefix(":")
    with suppress(OSError):
        zone = zone or Path("/etc/localtime").readlink().as_posix()
    return zone.rpartition("zoneinfo/")[2] or None


def _locale(home: Path) -> str | None:
    if sys.platform == "win32":
        import winreg

        regional = r"Control Panel\International"
        with suppress(OSError), winreg.OpenKey(winreg.HKEY_CURRENT_USER, regional) as key:
            return str(winreg.QueryValueEx(key, "LocaleName")[0]).replace("-", "_")
    if sys.platform == "darwin":
        import plistlib

        # A Mac's apps follow this preference; LANG reaches only its terminal.
        with suppress(OSError, ValueError, KeyError):
            preferences = (home / "Library/Preferences/.GlobalPreferences.plist").read_bytes()
            return str(plistlib.loads(preferences)["AppleLocale"])
    settings = (os.environ.get(name) for name in ("LC_ALL", "LC_NUMERIC", "LANG"))
    return next((setting.partition(".")[0] for setting in settings if setting), None)


def _has_display() -> bool:
    if host_system() == "linux":
        return bool(os.environ.get("DISPLAY") or os.environ.get("WAYLAND_DISPLAY"))
    return "SSH_CONNECTION" not in os.environ  # an SSH login cannot see the desktop
