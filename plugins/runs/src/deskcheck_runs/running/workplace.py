"""The machine of one attempt, and what the agent is given of it."""

from __future__ import annotations

import os
import subprocess
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from pathlib import Path

from msgspec import Struct

import deskcheck
from deskcheck import MachineSpec
from deskcheck_audit.places import AGENTS_STRACE
from deskcheck_desktop.confinement import Access
from deskcheck_desktop.desktop import Desktop
from deskcheck_desktop.layout import HOME, remove_tree
from deskcheck_runs.running.plan import Settings

_FULL_BYTES, _HOG_KIB = 8 << 20, 32 << 10
_FULL_FILES, _HOG_FILES = 100, 20_000


class Workplace(Struct, frozen=True):
    """Where an agent works.

    Attributes:
        spec: The machine to set up.
        scratch: A temporary folder for the attempt, whose path does not give the episode's away.
        desktop: The machine's desktop, if it is one.
    """

    spec: MachineSpec
    scratch: Path
    settings: Settings
    desktop: Desktop | None = None

    def access(self) -> Access:
        """Return what the agent gets, once the machine is set up."""
        if self.desktop is not None:
            folder = self.desktop.folder
            if self.settings.track == "gui":
                return Access(socket=folder.socket)
            home = folder.home if self.settings.unconfined else Path(HOME)
            log = folder.logs / Path(AGENTS_STRACE).name
            wine = folder.wine if folder.wine.exists() else None
            return Access(
                folders={home: folder.home}, home=home, socket=folder.socket, wine=wine, log=log
            )
        own_log = self.scratch / "audit" if self.settings.strace else None
        if (root := folder_of(self.spec)) is None:
            return Access(log=own_log)
        with deskcheck.open_machine(self.spec) as machine:
            home = Path(machine.native("~"))
        return Access(folders={root: root, home: home}, home=home, log=own_log)

    @property
    def address(self) -> str:
        """What the agent is told of the machine. A confined one finds its desktop by the socket."""
        is_hidden = self.desktop is not None and not self.settings.unconfined
        return "desktop" if is_hidden else self.spec.address

    def is_filled(self) -> bool:
        """Whether the disk is full, and what the agent wrote in this attempt is the reason."""
        if os.name == "nt":
            return False
        disk = os.statvfs(self.scratch)
        if disk.f_bavail * disk.f_frsize < _FULL_BYTES and self._uses("-k", _HOG_KIB):
            return True
        lacks_files = disk.f_files > 0 and disk.f_favail < _FULL_FILES
        return lacks_files and self._uses("--inodes", _HOG_FILES)

    def empty(self) -> None:
        """Delete all that the agent wrote on a machine of ours, and all that it was given there."""
        made = [self.scratch / name for name in ("machine", "tmp", "home")]
        if self.desktop is not None:
            made += [self.desktop.folder.home, self.desktop.folder.root / "tmp"]
        for folder in made:
            remove_tree(folder)
            folder.mkdir(exist_ok=True)

    def _uses(self, unit: str, most: int) -> bool:
        folder = self.scratch if self.desktop is None else self.desktop.folder.path
        done = subprocess.run(["du", "-s", unit, folder], capture_output=True, check=False)
        is_locked = b"denied" in done.stderr
        return is_locked or int(done.stdout.split()[0]) > most


@contextmanager
def workplace(
    machine: MachineSpec | None, scratch: Path, settings: Settings, hidden: Iterable[Path]
) -> Iterator[Workplace]:
    """Provide a machine: a temporary folder if none is given, or a desktop that ends after it."""
    if machine is not None and machine.kind == "desktop":
        with Desktop(size=settings.screen, max_steps=settings.max_steps, hidden=hidden) as desktop:
            yield Workplace(MachineSpec(desktop.address), desktop.folder.agent, settings, desktop)
        return
    scratch.mkdir(0o700)
    if machine is None:
        (scratch / "machine").mkdir()
        machine = MachineSpec(str(scratch / "machine"), disposable=True)
    yield Workplace(machine, scratch, settings)


def folder_of(machine: MachineSpec) -> Path | None:
    """Return the folder that holds what an agent may change of a machine on this computer."""
    if machine.kind == "local":
        return Path(machine.home or "~").expanduser().resolve()
    return Path(machine.address).expanduser().resolve() if machine.is_folder else None
