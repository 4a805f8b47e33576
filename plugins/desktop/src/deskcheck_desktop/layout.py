"""Where a desktop keeps its things, outside its sandbox and inside."""

from __future__ import annotations

import os
import shutil
import subprocess
from pathlib import Path
from tempfile import gettempdir

HOME = "/home/user"
PATH = "/usr/local/bin:/usr/bin:/bin"
EXCHANGE = "/run/deskcheck"
"""In the desktop, where commands leave their output. In the agent's sandbox, its socket's place."""
AGENT_SOCKET = f"{EXCHANGE}/socket"
WINE_SOCKET = f"{EXCHANGE}/wine"
FRAMEBUFFER = "/dev/shm/Xvfb_screen0"

PREFIX = "deskcheck-desktop-"
_SCHEME = "desktop://"


class Folder:
    """A desktop's private folder, which is removed when the desktop ends.

    Attributes:
        root: The desktop's `/`, less the system's folders that it is lent.
        home: Its `~`.
        exchange: Its `EXCHANGE`.
        logs: Its process logs, which nothing in a sandbox can reach.
        screens: A PNG file for each different screen.
        agent: For the files of the agent's command, so that they too end with the desktop.
        control: The socket that the grader talks to.
        socket: The one that the agent talks to.
        wine: The one that runs Windows programs for an agent on track `open`, if there is Wine.
    """

    def __init__(self, path: Path) -> None:
        self.path = path
        self.root = path / "root"
        self.home = self.root / HOME.lstrip("/")
        self.exchange = path / "exchange"
        self.logs = path / "logs"
        self.screens = path / "screens"
        self.agent = path / "agent"
        self.control = path / "control"
        self.socket = path / "socket"
        self.wine = path / "wine"

    @classmethod
    def new(cls) -> Folder:
        """Choose a place that is not in use. Nothing is made yet."""
        return cls(Path(gettempdir(), PREFIX + os.urandom(8).hex()).resolve())

    @classmethod
    def at(cls, address: str) -> Folder | None:
        """Return the folder that an address names, if it is the address of a desktop."""
        path = Path(address.removeprefix(_SCHEME))
        is_ours = address.startswith(_SCHEME) and path.name.startswith(PREFIX)
        return cls(path) if is_ours and path.is_absolute() else None

    @property
    def address(self) -> str:
        """The machine's address."""
        return f"{_SCHEME}{self.path}"

    def remove(self) -> None:
        """Delete it."""
        remove_tree(self.path)


def remove_tree(path: Path) -> None:
    """Delete a folder that an agent has had, however deep it is, and whatever its permissions."""
    if os.name == "nt":
        shutil.rmtree(path, ignore_errors=True)
    elif os.path.lexists(path):
        script = 'rm -rf "$0" || { chmod -R u+rwX "$0"; rm -rf "$0"; }'
        subprocess.run(["/bin/sh", "-c", script, path], capture_output=True, check=False)
