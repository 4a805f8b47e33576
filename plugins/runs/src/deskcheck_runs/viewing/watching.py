"""`watch`: a person looks on while agents work."""

from __future__ import annotations

import threading
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from os import PathLike
from pathlib import Path

import msgspec

from deskcheck_desktop.desktop import screens
from deskcheck_desktop.wire import Screen
from deskcheck_runs.viewing import requirements
from deskcheck_runs.viewing.opening import open_browser, private_folder
from deskcheck_runs.viewing.scenes import Scene
from deskcheck_runs.viewing.server import serving
from deskcheck_runs.viewing.site import Site


@contextmanager
def watch(
    folder: str | PathLike[str] | None = None, *, port: int = 0, browser: bool = True
) -> Iterator[str]:
    """Serve a page that shows desktops as they come and go, and yield its secret address.

    It can send them no input, and they cannot tell that they are watched.

    Args:
        folder: An episode, or a folder of them such as a run's. By default, all of this user's.
        port: The port on loopback. By default, any that is free.
        browser: Whether to open the page, if this computer has a screen.
    """
    requirements.require()
    lookout = _Lookout(Path(folder or "/").resolve())
    with private_folder() as private, serving(Site(lookout.find), port) as address:
        if browser:
            open_browser(address, private)
        yield address


class _Lookout:
    """Finds the desktops whose episodes lie in a folder, and reads each episode only once."""

    def __init__(self, folder: Path) -> None:
        self._folder = folder
        self._known: dict[Screen, Scene] = {}
        self._lock = threading.Lock()

    def find(self) -> list[Scene]:
        """Return them in the order in which they were first seen."""
        with self._lock:
            running = set(screens())
            self._known = {each: scene for each, scene in self._known.items() if each in running}
            for screen in running - self._known.keys():
                if screen.episode and Path(screen.episode).resolve().is_relative_to(self._folder):
                    with suppress(OSError, msgspec.DecodeError):  # setup has not written it yet
                        self._known[screen] = Scene.of(screen, Path(screen.episode))
            return list(self._known.values())
