"""What every kind of machine can do."""

from __future__ import annotations

from abc import ABC, abstractmethod
from collections.abc import Callable, Iterator, Sequence
from datetime import datetime
from pathlib import Path
from typing import TYPE_CHECKING, BinaryIO, Literal

from msgspec import Struct

from deskcheck._errors import Unavailable
from deskcheck._machines import paths
from deskcheck._machines.paths import System
from deskcheck._machines.ui import UiAction, UiNode

if TYPE_CHECKING:
    from deskcheck import Launch, Trajectory
    from deskcheck.needs import Need

LOCAL = "local"
DESKTOP = "desktop"

Phase = Literal["before", "after", "reset"]


class MachineSpec(Struct, frozen=True, omit_defaults=True):
    r"""How to reach a machine. An episode keeps it, so it holds no secret.

    Attributes:
        address: `local`, `desktop`, a folder's path, or an address that a plugin knows.
        os: The system that a folder stands for.
        home: Where `~` is on the machine, such as `/Users/ann` or `C:\Users\ann`.
        recordings: A folder of recorded commands and UI trees for a folder machine to replay.
        disposable: Whether it was made for this episode alone, as `Machine` explains.
    """

    address: str
    os: System | None = None
    home: str | None = None
    recordings: str | None = None
    disposable: bool = False

    @property
    def is_folder(self) -> bool:
        """Whether the address is a folder's path."""
        return self.address not in {LOCAL, DESKTOP} and "://" not in self.address

    @property
    def kind(self) -> str:
        """`folder`, `local`, `desktop`, or what an address has before its `://`."""
        return "folder" if self.is_folder else self.address.partition("://")[0]


class Facts(Struct, frozen=True, kw_only=True, omit_defaults=True):
    """What a checker may need to know of a machine. None means that it could not be told.

    Attributes:
        home: What the machine's own programs call `~`.
        now: The machine's clock, with its offset from UTC.
        version: The system's version, such as `15.3` or `10.0.26100`.
        time_zone: The zone's IANA name, or on Windows its own name.
        locale: The user's regional settings, such as `en_GB`.
        display: Whether there is a screen for windows to open on.
    """

    home: str
    now: datetime
    version: str | None = None
    time_zone: str | None = None
    locale: str | None = None
    display: bool | None = None


class FileInfo(Struct, frozen=True, omit_defaults=True):
    """What is at a path. A link is described, not followed.

    Attributes:
        kind: `other` is a pipe, socket or device.
        size: A file's length in bytes.
        modified_ns: When it was last written, in nanoseconds since 1970.
        mode: Its permission bits.
        target: Where a link points.
    """

    kind: Literal["file", "folder", "link", "other"]
    size: int = 0
    modified_ns: int = 0
    mode: int = 0
    target: str | None = None


class Completed(Struct, frozen=True):
    """A command that ran to its end, whatever its exit status."""

    argv: tuple[str, ...]
    status: int
    stdout: bytes
    stderr: bytes


class Machine(ABC):
    r"""Files, commands and UI of the place where an agent works.

    Paths start with `~`, `/` or a drive (`C:\`). Every method raises `Unavailable` when the
    machine cannot answer, so that a grader's trouble is never taken for a missing file. For a
    locked file, the message starts with `no permission to`.

    Attributes:
        os: The system that it runs, or stands for.
        live: Whether programs run on it. On a folder they do not.
        disposable: Whether it is made for one episode and thrown away after it. What is then
            missing or locked on it is the agent's doing, and reset puts no file back.
        is_desktop: Whether it is a private desktop, whose screen shows only what setup opens.
        needs: What it needs itself before any task can run on it, for `doctor`.
        replayed: Whether any answer so far came from a recording.
    """

    os: System
    live: bool = True
    disposable: bool = False
    is_desktop: bool = False
    needs: Sequence[Need] = ()
    replayed: bool = False

    @abstractmethod
    def facts(self) -> Facts:
        """Describe the machine as it is now."""

    @abstractmethod
    def native(self, path: str) -> str:
        """Spell a path as a program needs it in its arguments."""

    @abstractmethod
    def info(self, path: str) -> FileInfo | None:
        """Describe what is at `path`, or return None if nothing is."""

    @abstractmethod
    def names(self, path: str) -> list[str]:
        """List a folder, or the one that a link leads to, sorted. Anything else is empty."""

    @abstractmethod
    def open(self, path: str) -> BinaryIO:
        """Open a regular file for reading."""

    @abstractmethod
    def attributes(self, path: str) -> dict[str, bytes]:
        """Return the extended attributes at `path`; on Windows, its alternate streams."""

    @abstractmethod
    def write(
        self,
        path: str,
        content: bytes | BinaryIO,
        *,
        mode: int | None = None,
        modified_ns: int | None = None,
    ) -> None:
        """Create or replace a file, all at once, making the folders that lead to it."""

    @abstractmethod
    def set_attribute(self, path: str, name: str, value: bytes) -> None:
        """Set an extended attribute."""

    @abstractmethod
    def make_folder(self, path: str, *, mode: int | None = None) -> None:
        """Make a folder and those that lead to it, unless it exists."""

    @abstractmethod
    def make_link(self, path: str, target: str) -> None:
        """Make a symbolic link."""

    @abstractmethod
    def remove(self, path: str) -> None:
        """Remove whatever is at `path`, with all that it holds. Links are not followed."""

    @abstractmethod
    def which(self, program: str) -> str | None:
        """Return the path of a program on the search path, or None."""

    @abstractmethod
    def run(self, argv: Sequence[str], *, stdin: bytes = b"", timeout: float = 60) -> Completed:
        """Run a program, without a shell, and wait for it. `~/x` in `argv` is a path."""

    @abstractmethod
    def start(self, argv: Sequence[str]) -> None:
        """Start a program that outlives the grader. `~/x` in `argv` is a path.

        Reset ends what setup starts in this way, if the machine implements `track` and `end`.
        """

    @abstractmethod
    def ui_tree(self, app: str) -> UiNode | None:
        """Return an app's accessibility tree, or None if it shows no window."""

    @abstractmethod
    def ui_act(self, app: str, action: UiAction) -> None:
        """Act on one element of an app."""

    def attach(self, episode: Path, launches: Sequence[Launch]) -> str | None:
        """Take on a new episode. Return the address that it is to keep, if that is a new one."""
        return None

    def launch(self, app: Launch) -> None:
        """Open one of a task's apps."""
        # An app would seem to start, and end at once. Elsewhere a login can reach the desktop.
        if self.os == "linux" and self.facts().display is False:
            raise Unavailable("there is no display: set DISPLAY, and start it yourself")
        self.start(app.command)

    def track(self, note: Callable[[str], None]) -> None:  # noqa: B027
        """From now on, give `note` marks by which `end` can find what `start` starts."""

    def end(self, marks: Sequence[str]) -> None:  # noqa: B027
        """End the programs with those marks and all that they started, and no other."""

    def trajectory(self) -> Trajectory | None:
        """Return what the agent did, if its input passed through this machine."""
        return None

    def begin(self, phase: Phase) -> None:  # noqa: B027
        """Prepare for a phase of an episode. Setup is part of `before`."""

    def close(self) -> None:  # noqa: B027
        """Release any connection."""

    def reaches(self, path: Path) -> bool:
        """Whether an agent on this machine could read that path of the grader's."""
        return False

    def walk(self, path: str) -> Iterator[tuple[str, FileInfo]]:
        """Yield what is at `path` and everything below it, each folder before its entries."""
        pending = [paths.canonical(path)]
        while pending:
            current = pending.pop()
            if (info := self.info(current)) is None:
                continue
            yield current, info
            if info.kind == "folder":
                pending.extend(paths.join(current, name) for name in self.names(current)[::-1])
