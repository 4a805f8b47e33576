"""The machine that deskcheck itself runs on."""

from __future__ import annotations

import os
import sys
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager, suppress
from datetime import datetime
from pathlib import Path
from typing import Any

from deskcheck._errors import Unavailable, UsageError
from deskcheck._machines import paths
from deskcheck._machines.base import Completed, Facts, MachineSpec
from deskcheck._machines.disk import DiskMachine, to_host
from deskcheck._machines.paths import System
from deskcheck._machines.ui import UiAction, UiNode
from deskcheck._plugins.backends import backend
from deskcheck.limits import FILE_SIZE

_SYSTEMS: dict[str, System] = {"darwin": "macos", "win32": "windows"}


class LocalMachine(DiskMachine):
    """This computer, as the user who runs deskcheck."""

    def __init__(self, spec: MachineSpec) -> None:
        self.os = host_system()
        if spec.os not in {None, self.os}:
            raise UsageError(
                f"this machine runs {self.os}, not {spec.os}: "
                "leave out --os, or give a folder as --machine"
            )
        if spec.recordings:
            raise UsageError("only a folder replays recordings: leave out --recordings")
        self._home = Path(spec.home).expanduser().absolute() if spec.home else Path.home()
        self._environment = (os.environ | {"HOME": str(self._home)}) if spec.home else None
        if self.os == "windows":  # Windows PowerShell cannot load the modules of PowerShell 7
            given = self._environment or os.environ
            self._environment = {k: v for k, v in given.items() if k.upper() != "PSMODULEPATH"}
        self._note: Callable[[str], None] = lambda mark: None

    def facts(self) -> Facts:
        if not self._home.is_dir():
            raise Unavailable(f"the home folder {self._home} does not exist: check --home")
        return host_facts(self._home)

    def locate(self, path: str, *, follow: bool = False) -> Path:
        anchor, names = paths.split(path)
        if anchor.endswith(":") and self.os != "windows":
            raise Unavailable(f"{path} is a Windows path, and this machine runs {self.os}")
        place = (self._home if anchor == "~" else Path(f"{anchor}/")).joinpath(*map(to_host, names))
        return Path(os.path.realpath(place)) if follow or not names else place

    def reaches(self, path: Path) -> bool:
        """Unless the agent has an account of its own: an episode is private to its owner."""
        if os.name == "nt" or not self._home.exists():
            return True
        return self._home.stat().st_uid in {0, os.getuid()}

    def which(self, program: str) -> str | None:
        import shutil

        return shutil.which(program)

    def run(self, argv: Sequence[str], *, stdin: bytes = b"", timeout: float = 60) -> Completed:
        import subprocess
        from tempfile import TemporaryFile

        # Files, not pipes: a daemon that the program leaves behind would hold a pipe open.
        with self._running(argv) as command, TemporaryFile() as out, TemporaryFile() as err:
            try:
                status = subprocess.run(
                    command,
                    input=stdin,
                    stdout=out,
                    stderr=err,
                    env=self._environment,
                    timeout=timeout,
                    check=False,
                ).returncode
            except subprocess.TimeoutExpired:
                message = f"{argv[0]} did not end within {timeout:g} s"
                raise Unavailable(message, retry=True) from None
            if out.seek(0, os.SEEK_END) + err.seek(0, os.SEEK_END) > FILE_SIZE.most:
                raise Unavailable(f"{argv[0]} printed more than {FILE_SIZE}")
            out.seek(0)
            err.seek(0)
            return Completed(tuple(argv), status, out.read(), err.read())

    def start(self, argv: Sequence[str]) -> None:
        import subprocess
        import threading

        from deskcheck._machines import processes

        self._note(mark := os.urandom(16).hex())  # first, in case this process is killed
        with self._running(argv) as command:
            process = subprocess.Popen(
                command,
                stdin=subprocess.DEVNULL,
                stdout=subprocess.DEVNULL,
                stderr=subprocess.DEVNULL,
                env=(self._environment or os.environ) | {processes.VARIABLE: mark},
                start_new_session=True,
                creationflags=getattr(subprocess, "DETACHED_PROCESS", 0),
            )
        if birthmark := processes.birthmark(process.pid):  # until the wait, the id is its own
            self._note(birthmark)
        threading.Thread(target=process.wait, daemon=True).start()  # leaves no zombie

    def track(self, note: Callable[[str], None]) -> None:
        self._note = note

    def end(self, marks: Sequence[str]) -> None:
        from deskcheck._machines import processes

        processes.end(marks)

    def ui_tree(self, app: str) -> UiNode | None:
        tree: UiNode | None = _ui().read_tree(self.os, app)
        return tree

    def ui_act(self, app: str, action: UiAction) -> None:
        _ui().perform(self.os, app, action)

    @contextmanager
    def _running(self, argv: Sequence[str]) -> Iterator[list[str]]:
        """Yield `argv` with its paths spelt natively, and report a failure to start it."""
        name, *arguments = (self.native(w) if w.startswith("~/") else to_host(w) for w in argv)
        program = self.which(name)  # unlike CreateProcess, this finds a .cmd or .bat too
        if program is None:
            raise Unavailable(f"the program {name} was not found: install it, or add it to PATH")
        with self._trying("run", name):
            yield [program, *arguments]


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


def _ui() -> Any:
    if (found := backend("ui")) is None:
        raise Unavailable("reading an app's window needs a plugin: install deskcheck-accessibility")
    return found
