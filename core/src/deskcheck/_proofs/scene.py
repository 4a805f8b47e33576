"""The folder machine on which a proof plays the agent."""

from __future__ import annotations

from collections.abc import Sequence
from pathlib import Path
from typing import TypeVar

import msgspec
from msgspec import Struct

from deskcheck._episodes.run import Context
from deskcheck._machines.base import Completed
from deskcheck._machines.folder import FolderMachine
from deskcheck._machines.recordings import Recording, Reply, Screen
from deskcheck._machines.ui import UiAction, UiNode
from deskcheck._tasks.task import Instance

V = TypeVar("V")


class Process(Struct, frozen=True):
    """A program that a proof's agent ran.

    Attributes:
        argv: The program, as the system would log it, and its arguments.
        under: The programs that started it, outermost first, below the agent itself.
        writes: The files that it wrote, as the machine's own programs spell them.
    """

    argv: tuple[str, ...]
    under: tuple[str, ...] = ()
    writes: tuple[str, ...] = ()


class Scene(Context[V]):
    """Changes files, and scripts what the machine will answer when evidence is collected.

    Whatever a proof does not script is answered as it was at the start.

    Attributes:
        machine: The folder, for what the methods here do not cover.
        instruction: What the agent was told.
        placed: The files that setup wrote.
        message: The agent's final message, for a proof to set.
        transcript: Its transcript, likewise.
        audit_log: A process log as its system writes it, likewise; or else use `ran`.
    """

    def __init__(
        self,
        instance: Instance[V],
        memo: dict[str, msgspec.Raw],
        machine: FolderMachine,
        instruction: str,
    ) -> None:
        super().__init__(instance, memo)
        self.machine = machine
        self.instruction = instruction
        self.placed: Sequence[str] = ()
        self.message = ""
        self.transcript: str | None = None
        self.audit_log: bytes | None = None
        self.recording = Recording()
        self.processes: list[Process] = []

    def path(self, path: str) -> Path:
        """Return where a machine path lies on the grader's disk."""
        return self.machine.locate(path)

    def read(self, path: str) -> bytes:
        """Return a file's bytes."""
        return self.path(path).read_bytes()

    def write(self, path: str, content: bytes | str) -> None:
        """Create or replace a file."""
        self.machine.write(path, content.encode() if isinstance(content, str) else content)

    def remove(self, path: str) -> None:
        """Remove a file or a folder."""
        self.machine.remove(path)

    def reply(
        self, argv: Sequence[str], stdout: str | bytes = "", *, status: int = 0, stderr: str = ""
    ) -> None:
        """Script a command's next answer. The last one is repeated."""
        out = stdout.encode() if isinstance(stdout, str) else stdout
        done = Completed(tuple(argv), status, out, stderr.encode())
        self.recording.commands.append(Reply.of(done))

    def show(self, app: str, tree: UiNode | None, *, after: UiAction | None = None) -> None:
        """Script what an app shows first (None: no window), or next, `after` an action."""
        screens = self.recording.ui.setdefault(app, [])
        if after is None:
            screens.clear()
        screens.append(Screen(tree, after))

    def set_facts(self, **facts: object) -> None:
        """Script fields of the machine's `Facts`, such as `now` or `locale`."""
        self.recording.facts |= msgspec.to_builtins(facts)

    def ran(self, *argv: str, under: Sequence[str] = (), writes: Sequence[str] = ()) -> None:
        """Have the process log show that the agent ran a program, which wrote machine paths."""
        home = self.machine.facts().home
        spelt = [home + path[1:] if path.startswith("~") else path for path in writes]
        if self.os == "windows":
            spelt = [path.replace("/", "\\") for path in spelt]
        self.processes.append(Process(argv, tuple(under), tuple(spelt)))
