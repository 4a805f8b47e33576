"""A desktop that stands for Windows, by way of Wine."""

# ruff: noqa: D102 - `Machine` says what its methods do

from __future__ import annotations

import ntpath
import re
from collections.abc import Sequence
from contextlib import suppress
from pathlib import Path

from msgspec.structs import replace

from deskcheck import Completed, Facts, FileInfo, Launch, Unavailable
from deskcheck.reading import decode_text
from deskcheck_desktop import prefix, requirements
from deskcheck_desktop.desktop import Desktop
from deskcheck_desktop.machine import DesktopMachine

_WITHHELD = ("cmd.exe", "regedit.exe")
_TERMINAL = "xterm"  # which some tasks need, and Wine would start for the others too
# Wine has programs of these names which do nothing, and report success.
_HOLLOW = {"certutil", "dism", "powershell", "schtasks", "wevtutil"}
_TASKLIST = "tasklist /fo csv /nh"  # Wine 8's prints nothing
_LIST_PROCESSES = ("wmic", "process", "get", "name,processid")
_SERVER_LOG = "/tmp/.wineserver.log"
_SERVE = f"wineserver --persistent 2>{_SERVER_LOG}"  # or services would end with the last window
# The server can crash if a program starts just as Task Manager looks at it, and collecting starts
# many. Windows' own means of ending it would be one more.
_END_TASK_MANAGER = (
    'for each in /proc/[0-9]*; do read name <$each/comm && [ "$name" = taskmgr.exe ] '
    "&& kill -KILL ${each#/proc/}; done"
)


class WineDesktop(DesktopMachine):
    r"""Has a prefix of its own, with drives `C:` and `D:`, whose user's profile is the home folder.

    A command is a Windows program if it is on a drive, or is one of Wine's own. Any other is one
    of Linux's, to which the drives are `/C` and `/D`.
    """

    os = "windows"
    needs = (*requirements.DESKTOP, *requirements.WINE)

    def facts(self) -> Facts:
        return replace(super().facts(), home=prefix.PROFILE, version=None)

    def native(self, path: str) -> str:
        return ntpath.normpath(prefix.PROFILE + path[1:] if path.startswith("~") else path)

    def info(self, path: str) -> FileInfo | None:
        """Describe what is at a path. The drives are there for `doctor`, before anything starts."""
        is_drive = path.rstrip("/\\").upper() in {f"{letter}:" for letter in prefix.DRIVES}
        return FileInfo("folder") if is_drive and not self.root.exists() else super().info(path)

    def which(self, program: str) -> str | None:
        if (own := _own_program(program)) is None:
            return super().which(program)
        return None if own.stem in _HOLLOW else str(own)

    def attach(self, episode: Path, launches: Sequence[Launch]) -> str:
        return super().attach(episode, [*map(self._on_linux, launches)])

    def launch(self, app: Launch) -> None:
        super().launch(self._on_linux(app))

    def begin(self, phase: str) -> None:
        """Refuse to collect after a crash, which ends all programs and loses recent changes."""
        super().begin(phase)
        if phase != "after":
            return
        log = b""
        with suppress(Unavailable):  # what a wrecked desktop costs is for the collectors to find
            log = self.run(["sh", "-c", f"{_END_TASK_MANAGER}; head -c 4096 {_SERVER_LOG}"]).stdout
        if b"wineserver crashed" in log:
            raise Unavailable("Wine's server crashed under the agent: run the episode again")

    def run(self, argv: Sequence[str], *, stdin: bytes = b"", timeout: float = 60) -> Completed:
        if " ".join(argv).lower() == _TASKLIST:
            done = self.run(_LIST_PROCESSES, timeout=timeout)
            return replace(done, argv=tuple(argv), stdout=_as_tasklist(done.stdout))
        done = super().run(self._for_linux(argv), stdin=stdin, timeout=timeout)
        return replace(done, argv=tuple(argv))

    def start(self, argv: Sequence[str]) -> None:
        super().start(self._for_linux(argv))

    def _boot(self, desktop: Desktop, episode: Path | None, launches: Sequence[Launch]) -> None:
        withheld = [file for name in _WITHHELD for file in prefix.own_files(name)]
        is_offered = any(_TERMINAL in each.command for each in launches)
        if not is_offered and (terminal := self.which(_TERMINAL)):
            withheld.append(Path(terminal))
        desktop.start(episode, launches, withheld=withheld, wine=_wine())
        prefix.install(desktop.folder.home)
        for letter, folder in prefix.DRIVES.items():
            drive = desktop.folder.home / prefix.NAME / folder
            (self.root / letter).symlink_to(drive.relative_to(self.root))
        self.run(["sh", "-c", _SERVE])

    def _on_linux(self, app: Launch) -> Launch:
        return replace(app, command=self._for_linux(app.command))

    def _for_linux(self, argv: Sequence[str]) -> tuple[str, ...]:
        """Return the Linux command that runs a command of either system's."""
        words = [self.native(word) if word.startswith("~/") else word for word in argv]
        if ntpath.splitdrive(words[0])[0]:
            return *_wine(), *words
        if (found := self.which(words[0])) is None:
            raise Unavailable(f"the program {argv[0]} was not found on the desktop, nor in Wine")
        if _own_program(words[0]):  # by its own file, which the agent cannot replace
            return *_wine(), found, *words[1:]
        return *prefix.preamble(), *argv


def _wine() -> tuple[str, ...]:
    return *prefix.preamble(), "wine"


def _own_program(name: str) -> Path | None:
    stem = name.lower().removesuffix(".exe")
    return next(prefix.own_files(f"{stem}.exe"), None) if stem.isalnum() else None


def _as_tasklist(table: bytes) -> bytes:
    """Turn what `wmic` printed into the first two columns of `tasklist`."""
    rows = re.findall(r"(?m)^(.+?) +(\d+) *\r?$", decode_text(table))
    return "".join(f'"{name}","{pid}"\r\n' for name, pid in rows).encode()
