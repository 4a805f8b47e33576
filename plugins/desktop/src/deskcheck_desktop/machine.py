"""A desktop as a machine, for setup to write on and collectors to read."""

# ruff: noqa: D102 - `Machine` says what its methods do

from __future__ import annotations

import logging
import platform
import shutil
import sys
from collections.abc import Sequence
from datetime import UTC, datetime
from pathlib import Path
from typing import BinaryIO

from deskcheck import (
    Completed,
    Facts,
    FileInfo,
    FolderMachine,
    Launch,
    MachineSpec,
    System,
    Trajectory,
    UiAction,
    UiNode,
    Unavailable,
    UsageError,
)
from deskcheck.needs import Need
from deskcheck_audit.places import TRACES
from deskcheck_desktop import blueprint, requirements, sandbox
from deskcheck_desktop.desktop import Desktop, ask, end, gone, reserved
from deskcheck_desktop.layout import HOME, PATH, Folder
from deskcheck_desktop.wire import Order

log = logging.getLogger("deskcheck.desktop")

_NO_TREES = "a desktop has no accessibility trees: use --machine local for this task"


class DesktopMachine(FolderMachine):
    """Reads and writes a desktop's folder, and runs programs in its sandbox.

    The address `desktop` stands for a new one, which starts when it is first needed.
    """

    os: System = "linux"
    live = True
    is_desktop = True
    needs: Sequence[Need] = requirements.DESKTOP

    def __init__(self, spec: MachineSpec) -> None:
        if sys.platform != "linux":
            raise UsageError("desktops run only on Linux: use it, in a virtual machine if need be")
        if spec.os not in {None, self.os} or spec.home or spec.recordings:
            raise UsageError(
                f"a desktop runs Linux, with its home at {HOME}: "
                "leave out --os, --home and --recordings"
            )
        self._own = Desktop() if spec.address == "desktop" else None
        if (folder := self._own.folder if self._own else Folder.at(spec.address)) is None:
            raise UsageError(f"{spec.address} is not a desktop: give just `desktop`")
        super().__init__(MachineSpec(str(folder.root), self.os, HOME, disposable=True))
        self._folder = folder
        self._computer = FolderMachine(MachineSpec("/", "linux"))
        self._lent = blueprint.lent(())
        self._has_episode = self._is_over = False

    def attach(self, episode: Path, launches: Sequence[Launch]) -> str:
        """Start the desktop."""
        if (desktop := self._own or reserved.get(self._folder.address)) is None:
            raise UsageError("that desktop belongs to another episode: give just `desktop`")
        if self._own is not None:  # a probe may have started it, without the task's apps
            self._own.close()
            desktop = self._own = Desktop()
            self._folder, self.root = desktop.folder, desktop.folder.root
        if not launches:
            log.warning("a task that opens no app leaves the desktop's screen empty")
        self._boot(desktop, episode, launches)
        self._lent, self._has_episode = blueprint.lent(launches), True
        return desktop.address

    def launch(self, app: Launch) -> None:
        """Open an app, and wait until its window is painted."""
        first_start = blueprint.first_start(app)
        for path, text in first_start.files.items():
            if self.info(path) is None:
                self.write(path, (text if isinstance(text, str) else text(self)).encode())
        order = Order(
            "start",
            blueprint.command(app),
            window=first_start.window,
            maximised=first_start.maximised,
        )
        try:
            ask(self._folder, order, object)
        except Unavailable as error:
            raise Unavailable(f"{app.app} did not open: {error}", retry=True) from error

    def begin(self, phase: str) -> None:
        """End the agent's turn before its work is collected."""
        self._is_over = phase == "reset"
        if phase == "after":
            self.trajectory()

    def trajectory(self) -> Trajectory:
        """Return each action that the keeper passed on."""
        return ask(self._folder, Order("finish"), Trajectory)

    def close(self) -> None:
        """Leave an episode's desktop running until it is reset."""
        if self._own is not None and self._has_episode and not self._is_over:
            self._own.detach()
        elif self._own is not None:
            self._own.close()
        elif self._is_over:
            end(self._folder)

    def facts(self) -> Facts:
        """Describe it. Every desktop has the same zone and locale."""
        is_started = self._has_episode or not (self._own or self._folder.address in reserved)
        if is_started and not self._folder.path.is_dir():
            raise gone()
        now, version = datetime.now(UTC), platform.release()
        return Facts(home=HOME, now=now, version=version, time_zone="UTC", locale="C", display=True)

    def reaches(self, path: Path) -> bool:
        """Nothing of the grader's shows in the sandbox."""
        return False

    def native(self, path: str) -> str:
        return HOME + path[1:] if path.startswith("~") else path

    def locate(self, path: str, *, follow: bool = False) -> Path:
        """Return where a path lies. The process logs seem to be where a container keeps them."""
        if Path(path).is_relative_to(TRACES):
            return self._folder.logs / Path(path).relative_to(TRACES)
        if self._is_lent(path):
            raise Unavailable(f"{path} is the system's, and cannot be changed on a desktop")
        return super().locate(path, follow=follow)

    def info(self, path: str) -> FileInfo | None:
        return self._computer.info(path) if self._is_lent(path) else super().info(path)

    def names(self, path: str) -> list[str]:
        return self._computer.names(path) if self._is_lent(path) else super().names(path)

    def open(self, path: str) -> BinaryIO:
        return self._computer.open(path) if self._is_lent(path) else super().open(path)

    def attributes(self, path: str) -> dict[str, bytes]:
        return self._computer.attributes(path) if self._is_lent(path) else super().attributes(path)

    def which(self, program: str) -> str | None:
        """Find a program among those that a desktop is lent."""
        found = shutil.which(program, path=PATH)
        return found if found and self._is_lent(str(Path(found).resolve())) else None

    def run(self, argv: Sequence[str], *, stdin: bytes = b"", timeout: float = 60) -> Completed:
        order = Order("run", self._command(argv), stdin, timeout)
        return Completed(tuple(argv), *ask(self._folder, order, tuple[int, bytes, bytes]))

    def start(self, argv: Sequence[str]) -> None:
        """Start a program in the sandbox, such as a server on the desktop's own loopback."""
        ask(self._folder, Order("start", self._command(argv)), object)

    def ui_tree(self, app: str) -> UiNode | None:
        raise Unavailable(_NO_TREES)

    def ui_act(self, app: str, action: UiAction) -> None:
        raise Unavailable(_NO_TREES)

    def _boot(self, desktop: Desktop, episode: Path | None, launches: Sequence[Launch]) -> None:
        desktop.start(episode, launches)

    def _command(self, argv: Sequence[str]) -> list[str]:
        words = blueprint.spelt(argv)
        if not (self.info(words[0]) if words[0].startswith("/") else self.which(words[0])):
            raise Unavailable(f"the program {argv[0]} was not found on the desktop: install it")
        if self._own is not None and not self._folder.path.exists():
            self._boot(self._own, None, ())  # for a probe of `doctor`'s
        return words

    def _is_lent(self, path: str) -> bool:
        return sandbox.is_within(Path(path), self._lent)
