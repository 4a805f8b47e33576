"""Having each desktop session start the helper, in its system's own way."""

from __future__ import annotations

import os
import plistlib
import re
import sys
from collections.abc import Sequence
from contextlib import suppress
from importlib import import_module
from pathlib import Path
from subprocess import list2cmdline

from deskcheck import Machine, Unavailable, UsageError
from deskcheck_harnesses.helper.messages import FOLDER, SOCKET
from deskcheck_harnesses.helper.server import account_id

_LABEL = "deskcheck-helper"
_ENTRIES = {
    "linux": f"~/.config/autostart/{_LABEL}.desktop",
    "macos": f"~/Library/LaunchAgents/{_LABEL}.plist",
}
_RUN_KEY = r"Software\Microsoft\Windows\CurrentVersion\Run"


def install(machine: Machine, grader: str) -> str:
    """Start the helper on the local machine, now and at each login. Return where that is noted."""
    account_id(grader)
    if not machine.facts().display:
        raise UsageError("this is no desktop session: run it in a terminal on the guest's screen")
    python = Path(sys.executable)
    if machine.os == "windows":  # a console window would be on the agent's screen
        python = python.with_name("pythonw.exe")
    command = [str(python), "-I", "-m", "deskcheck", "helper", "serve", f"--grader={grader}"]
    if machine.os == "windows":
        registry = import_module("winreg")
        with registry.CreateKey(registry.HKEY_CURRENT_USER, _RUN_KEY) as key:
            registry.SetValueEx(key, _LABEL, 0, registry.REG_SZ, list2cmdline(command))
        machine.start(command)
        return rf"HKCU\{_RUN_KEY}"
    entry = _ENTRIES[machine.os]
    if machine.os == "linux":
        machine.write(entry, _desktop_entry(command).encode())
        machine.start(command)
    else:  # started by launchd now too, so that macOS asks for the permission that it will need
        agent = {"Label": _LABEL, "ProgramArguments": command, "RunAtLoad": True}
        session = {"LimitLoadToSessionType": "Aqua", "AbandonProcessGroup": True}
        machine.write(entry, plistlib.dumps(agent | session), mode=0o644)
        _unload(machine)
        done = machine.run(["launchctl", "bootstrap", f"gui/{os.getuid()}", entry])
        if done.status:
            said = done.stderr.decode(errors="replace").strip()
            raise Unavailable(f"launchd did not start the helper ({said}): log out and in")
    return entry


def uninstall(machine: Machine) -> None:
    """Start it no more. It ends now, or on Windows with the session."""
    if machine.os == "windows":
        registry = import_module("winreg")
        key = registry.CreateKey(registry.HKEY_CURRENT_USER, _RUN_KEY)
        with key, suppress(FileNotFoundError):
            registry.DeleteValue(key, _LABEL)
        return
    if machine.os == "macos":
        _unload(machine)
    machine.remove(_ENTRIES[machine.os])
    machine.remove(f"~/{FOLDER}/{SOCKET}")


def _unload(machine: Machine) -> None:
    machine.run(["launchctl", "bootout", f"gui/{os.getuid()}/{_LABEL}"])


def _desktop_entry(command: Sequence[str]) -> str:
    """Escape twice, as the format asks: once as a quoted word, and again as a string."""
    words = " ".join('"' + re.sub(r'["`$\\]', r"\\\g<0>", word) + '"' for word in command)
    line = words.replace("\\", "\\\\").replace("%", "%%")
    return f"[Desktop Entry]\nType=Application\nName={_LABEL}\nNoDisplay=true\nExec={line}\n"
