"""A folder that stands for a machine: a mounted disk, a copy, or a proof's end state."""

from __future__ import annotations

import errno
import os
import stat
from collections import Counter, deque
from collections.abc import Sequence
from contextlib import suppress
from pathlib import Path

import msgspec

from deskcheck._errors import Unavailable, UsageError
from deskcheck._machines import paths
from deskcheck._machines.base import Completed, Facts, MachineSpec, Phase
from deskcheck._machines.disk import DiskMachine, from_host, to_host
from deskcheck._machines.local import host_facts, host_system
from deskcheck._machines.recordings import Recording, Screen
from deskcheck._machines.ui import UiAction, UiNode

_MAX_LINKS = 40


class FolderMachine(DiskMachine):
    r"""Maps `~` to `DIR/home`, `/x` to `DIR/x` and `C:\x` to `DIR/C/x`, and runs nothing.

    No path leads out of the folder: a link is followed as the machine itself would follow
    it. Names match as on the system that it stands for, whatever disk holds it.
    """

    live = False

    def __init__(self, spec: MachineSpec) -> None:
        self.os = spec.os or host_system()
        self.root = Path(spec.address).expanduser().resolve()
        self._recordings = Path(spec.recordings).resolve() if spec.recordings else None
        self._recording = Recording()
        self._played: Counter[tuple[str, ...] | str] = Counter()  # by command, or by app
        self.disposable = spec.disposable
        self._home_name = spec.home
        self._home = ["home"] if spec.home is None else self._names_of_home(spec.home)
        if self.root.exists() and not self.root.is_dir() and not self.disposable:
            raise UsageError(f"{self.root} is a file: --machine takes 'local' or a folder")
        if self._recordings and not self._recordings.is_dir():
            raise UsageError(f"there is no folder of recordings at {self._recordings}")
        if self._recordings and self.reaches(self._recordings):
            raise UsageError(
                f"the recordings lie inside {self.root}, where the agent could write them: "
                "move them out"
            )

    def begin(self, phase: Phase) -> None:
        if self._recordings:
            self._recording = Recording.load(self._recordings, phase)
            self._played.clear()

    def facts(self) -> Facts:
        with self._trying("look at", "~"):
            home = self.root.joinpath(*self._home) if self.disposable else self.locate("~")
            if not self.disposable and not home.is_dir():
                raise Unavailable(
                    f"the machine has no home folder at {home}: "
                    "check --machine and --home, and that the disk is mounted",
                    retry=True,
                )
        own = msgspec.to_builtins(host_facts(home))
        unknown = {"home": self._home_name or str(home), "version": None, "display": None}
        try:
            return msgspec.convert(own | unknown | self._recording.facts, Facts)
        except msgspec.ValidationError as error:
            raise UsageError(f"the facts in {self._recordings} are not usable: {error}") from error

    def locate(self, path: str, *, follow: bool = False) -> Path:
        anchor, names = paths.split(path)
        start = self._home if anchor == "~" else [anchor.removesuffix(":")] if anchor else []
        pending = deque([*start, *names])
        place, links = str(self.root), 0  # as text, which is several times quicker than a `Path`
        while pending:
            name = pending.popleft()
            if name == "..":  # only a link's target holds one
                place = place if place == str(self.root) else str(Path(place).parent)
                continue
            entry, is_link = self._entry(place, name)
            if not (is_link and (pending or follow or not names)):
                place = entry
                continue
            if (links := links + 1) > _MAX_LINKS:
                raise OSError(errno.ELOOP, os.strerror(errno.ELOOP))
            target = Path(entry).readlink()
            if target.anchor:
                place = str(self.root)
            pending.extendleft(map(from_host, reversed(self._names_from_root(target))))
        return Path(place)

    def reaches(self, path: Path) -> bool:
        return path.resolve().is_relative_to(self.root)

    def which(self, program: str) -> str | None:
        raise Unavailable("a folder has no search path")

    def run(self, argv: Sequence[str], *, stdin: bytes = b"", timeout: float = 60) -> Completed:
        # Each command gets its own replies in order, and then the last again.
        command = tuple(argv)
        replies = [reply for reply in self._recording.commands if reply.argv == command]
        if not replies:
            raise _not_recorded(f"run `{' '.join(command)}`")
        reply = replies[min(self._played[command], len(replies) - 1)]
        self._played[command] += 1
        self.replayed = True
        return reply.completed()

    def start(self, argv: Sequence[str]) -> None:
        raise Unavailable(f"a folder cannot start {argv[0]}")

    def ui_tree(self, app: str) -> UiNode | None:
        tree = self._screens_ahead(app)[0].tree
        self.replayed = True
        return tree

    def ui_act(self, app: str, action: UiAction) -> None:
        recorded = next((screen.after for screen in self._screens_ahead(app)[1:]), None)
        if action != recorded:
            raise Unavailable(
                f"cannot {action} in {app}: the recording goes on to {recorded or 'nothing'}"
            )
        self._played[app] += 1
        self.replayed = True

    def _screens_ahead(self, app: str) -> list[Screen]:
        """An app shows one screen until the action that was recorded next is done to it."""
        if not (screens := self._recording.ui.get(app)):
            raise _not_recorded(f"show the window of {app}")
        return screens[self._played[app] :]

    def _entry(self, folder: str, name: str) -> tuple[str, bool]:
        """Return the entry that the machine's system takes `name` for, and if it is a link."""
        if os.name == "nt" and ("\\" in name or ":" in name):  # it would lead somewhere else
            raise OSError(errno.ENOENT, os.strerror(errno.ENOENT))
        exact = f"{folder.removesuffix(os.sep)}{os.sep}{to_host(name)}"
        with suppress(FileNotFoundError, NotADirectoryError):
            return exact, stat.S_ISLNK(os.lstat(exact).st_mode)
        if self.os != "linux":
            wanted = paths.fold(name, self.os)
            with suppress(FileNotFoundError, NotADirectoryError), os.scandir(folder) as entries:
                alike = [e for e in entries if paths.fold(from_host(e.name), self.os) == wanted]
                return min(((e.path, e.is_symlink()) for e in alike), default=(exact, False))
        return exact, False

    def _names_from_root(self, path: Path) -> tuple[str, ...]:
        """Split a link's target, which a program run on the folder may have spelt in full."""
        if path.is_relative_to(self.root):
            return path.relative_to(self.root).parts
        return path.parts[1:] if path.anchor else path.parts

    def _names_of_home(self, home: str) -> list[str]:
        if Path(home).is_relative_to(self.root):
            home = Path(home).relative_to(self.root).as_posix()
        try:
            anchor, names = paths.split(home if home[1:2] == ":" else f"/{home}")
        except ValueError as error:
            raise UsageError(f"--home is not usable: {error}") from error
        return [anchor.removesuffix(":"), *names] if anchor else names


def _not_recorded(deed: str) -> Unavailable:
    return Unavailable(
        f"a folder cannot {deed}, and no recording has it: use a live machine, or --recordings"
    )
