"""A desktop as the grader holds it: starting its keeper, giving it orders, and ending it."""

from __future__ import annotations

import os
import sys
import threading
import time
from collections.abc import Iterable, Iterator, Sequence
from contextlib import suppress
from pathlib import Path
from subprocess import PIPE, STDOUT, Popen
from tempfile import gettempdir
from typing import Self, TypeVar

import msgspec

from deskcheck import Launch, Unavailable, UsageError
from deskcheck_audit.advice import AGENTS_SHELL, STRACE
from deskcheck_desktop import blueprint, wire
from deskcheck_desktop.client import Computer
from deskcheck_desktop.layout import PREFIX, Folder
from deskcheck_desktop.wire import Order, Screen

T = TypeVar("T")

_LEAST_SIZE, _MOST_SIZE = (640, 480), (3840, 2160)
_ENDING_SECONDS = 60
_STARTING_SECONDS = 60
_ANSWERING_SECONDS = 5

reserved: dict[str, Desktop] = {}
"""The desktops that this process holds, by address, for `setup` to start."""


class Desktop:
    """A desktop that ends with its `with` block, or with this process if that is killed.

    It starts when a task is set up on its `address`. One that `setup` makes for itself, given just
    `desktop`, lasts until its episode is reset or deleted.

    Args:
        size: The screen's width and height.
        max_steps: How many actions the agent may take.
        hidden: Paths that it must not show, should they lie among the system's programs.

    Attributes:
        address: What to give `deskcheck.setup` as the machine.
        computer: Its screen, keyboard and mouse.
        folder: Its private folder.
    """

    def __init__(
        self,
        *,
        size: tuple[int, int] = wire.SIZE,
        max_steps: int | None = None,
        hidden: Iterable[Path] = (),
    ) -> None:
        if not all(a <= n <= b for a, n, b in zip(_LEAST_SIZE, size, _MOST_SIZE, strict=True)):
            raise UsageError("that screen is not possible: give a size from 640x480 to 3840x2160")
        if max_steps is not None and max_steps < 1:
            raise UsageError("an agent needs at least one step: raise max_steps")
        self.folder = Folder.new()
        self.address = self.folder.address
        self.computer = Computer(self.folder.socket)
        self._size, self._max_steps, self._hidden = size, max_steps, tuple(hidden)
        self._keeper: Popen[bytes] | None = None

    def __enter__(self) -> Self:
        reserved[self.address] = self
        return self

    def __exit__(self, *_: object) -> None:
        self.close()

    def start(
        self,
        episode: Path | None,
        launches: Sequence[Launch],
        *,
        withheld: Iterable[Path] = (),
        wine: tuple[str, ...] = (),
    ) -> None:
        """Start it. Its files can then be written.

        Args:
            episode: The folder of the episode that it serves.
            launches: The apps that it offers.
            withheld: Programs that it must not have.
            wine: What to put before a Windows command, if it stands for Windows.
        """
        if self._keeper is not None:
            raise UsageError("a desktop takes one episode: make another")
        hidden = [*self._hidden, *withheld, *filter(None, [episode])]
        plan = wire.Plan(
            folder=str(self.folder.path),
            episode=None if episode is None else str(episode.absolute()),
            sandbox=blueprint.options(self.folder, launches, hidden),
            tracer=STRACE,
            shell=AGENTS_SHELL,
            files=blueprint.starting_files(launches),
            size=self._size,
            max_steps=self._max_steps,
            wine=wine,
        )
        command = [sys.executable, "-P", "-m", "deskcheck_desktop.keeper", str(os.getpid())]
        keeper = Popen(command, stdin=PIPE, stdout=PIPE, stderr=STDOUT, start_new_session=True)
        self._keeper = keeper
        _sweep(self.folder.path.parent)
        assert keeper.stdin is not None
        assert keeper.stdout is not None
        with suppress(BrokenPipeError), keeper.stdin as plans:
            plans.write(msgspec.json.encode(plan))
        with keeper.stdout as output:  # it closes this once it listens, having said nothing
            said = output.read().decode(errors="replace").strip()
        if not self.folder.control.exists():
            cause = said.rpartition("\n")[2]
            raise Unavailable(f"the desktop did not start ({cause}): mend that, and try again")

    def screen(self) -> Screen:
        """Say where its screen can be read."""
        return ask(self.folder, Order("describe"), Screen)

    def overran(self) -> bool:
        """Whether the agent has tried to take more steps than it may."""
        with suppress(Unavailable):  # collecting will say so
            return self._max_steps is not None and ask(self.folder, Order("overran"), bool)
        return False

    def interrupt(self) -> None:
        """End the agent's turn now, even in the middle of an action."""
        with suppress(Unavailable):
            ask(self.folder, Order("finish"), object)

    def detach(self) -> None:
        """Leave it running, for other commands to find by its address."""
        ask(self.folder, Order("detach"), object)
        if (keeper := self._keeper) is not None:
            threading.Thread(target=keeper.wait, daemon=True).start()  # leaves no zombie
        self._keeper = None

    def close(self) -> None:
        """End it, and all that runs on it."""
        reserved.pop(self.address, None)
        if self._keeper is not None:
            self._keeper.terminate()
            self._keeper.wait()
            self.folder.remove()  # in case the keeper was killed


def ask(folder: Folder, order: Order, kind: type[T], timeout: float | None = None) -> T:
    """Give a desktop's keeper an order, and return its answer."""
    try:
        said = wire.exchange(folder.control, msgspec.json.encode(order), timeout)
        reply = msgspec.json.decode(said, type=wire.Reply)
    except (OSError, msgspec.DecodeError) as error:
        raise gone() from error
    if reply.error is not None:
        raise Unavailable(reply.error, retry=True)
    return msgspec.json.decode(reply.answer, type=kind)


def screens() -> Iterator[Screen]:
    """Yield the screen of each desktop of this user's, whichever process started it."""
    for folder in map(Folder, Path(gettempdir()).glob(f"{PREFIX}*")):
        with suppress(OSError, Unavailable):  # it is starting, or has ended
            if folder.path.lstat().st_uid == os.getuid():
                yield ask(folder, Order("describe"), Screen, _ANSWERING_SECONDS)


def end(folder: Folder) -> None:
    """End a desktop, whichever process started it. It may have ended already."""
    with suppress(OSError):
        wire.exchange(folder.control, msgspec.json.encode(Order("end")), _ENDING_SECONDS)
    folder.remove()


def gone() -> Unavailable:
    """Return the error for a desktop that no longer runs."""
    return Unavailable("the desktop has ended: set the task up again, in a new episode", retry=True)


def _sweep(temporary: Path) -> None:
    """Remove the folders of keepers that were themselves killed, as by a power cut."""
    for folder in map(Folder, temporary.glob(f"{PREFIX}*")):
        with suppress(OSError):
            status = folder.control.stat()
            if status.st_uid == os.getuid() and status.st_mtime < time.time() - _STARTING_SECONDS:
                try:
                    wire.exchange(folder.control, msgspec.json.encode(Order("overran")), 1)
                except ConnectionRefusedError:
                    folder.remove()
