"""Putting a task's starting state on a machine, without destroying anything."""

from __future__ import annotations

from collections.abc import Mapping
from typing import TypeVar

import msgspec

from deskcheck._episodes.journal import Journal
from deskcheck._episodes.run import Context, Run
from deskcheck._errors import UsageError
from deskcheck._machines import paths
from deskcheck._machines.base import Machine

V = TypeVar("V")


class Occupied(UsageError):
    """A person's own data is in the way of a setup that was not forced."""

    def __init__(self, reason: str) -> None:
        super().__init__(reason)
        self.reason = reason

    def __str__(self) -> str:
        return (
            f"{self.reason}. If an earlier episode left it, reset that episode; or pass --force, "
            "which keeps what it replaces for `deskcheck reset` to put back"
        )


class Stage(Context[V]):
    """What a task's `setup` works through. Each change is noted first, for `reset` to reverse.

    Attributes:
        machine: For looking, and for changes that are announced with `keep` or `on_reset`.
        files: The paths written so far.
    """

    def __init__(self, run: Run, machine: Machine, journal: Journal, *, force: bool) -> None:
        super().__init__(run.instance, run.manifest.memo)
        self.machine = machine
        self.files: list[str] = []
        self._manifest = run.manifest
        self._journal = journal
        self._force = force
        self._was_forced = False
        self._claimed: list[str] = []

    def write(
        self,
        path: str,
        content: bytes | str,
        *,
        mode: int | None = None,
        modified_ns: int | None = None,
        attributes: Mapping[str, bytes] | None = None,
    ) -> None:
        """Place a fixture. Other content at its path takes `--force`, or a call to `keep`."""
        path = paths.canonical(path)
        data = content.encode() if isinstance(content, str) else content
        if not self._journal.covers(path):
            if self._holds(path, data):
                self.keep(path)
            else:
                self.claim(path)
        self._journal.wrote(path, data)
        self.machine.write(path, data, mode=mode, modified_ns=modified_ns)
        for name, value in (attributes or {}).items():
            self.machine.set_attribute(path, name, value)
        self.files.append(path)

    def claim(self, path: str) -> None:
        """Take a path for the task, such as a vault or the agent's output. It starts absent.

        Anything there but an empty folder takes `--force`.
        """
        path = paths.canonical(path)
        info = self.machine.info(path)
        is_ours = any(path == ours or paths.below(path, ours) for ours in self._claimed)
        if info and not is_ours and (info.kind != "folder" or self.machine.names(path)):
            self.refuse(f"{path} is already there, and this setup did not write it")
        self.keep(path)
        self._claimed.append(path)
        self.machine.remove(path)

    def folder(self, path: str) -> None:
        """Make sure that a folder exists, leaving alone whatever it holds."""
        if self.machine.info(path) is None:
            self.keep(path)
            self.machine.make_folder(path)

    def keep(self, path: str) -> None:
        """Have `reset` put a path back as it is now, whatever setup or the agent does to it."""
        path = paths.canonical(path)
        if not paths.parents(path):
            raise ValueError(f"a task cannot take over the whole of {path}")
        if not self._journal.covers(path):
            self._journal.keep(self.machine, path)

    def on_reset(self, data: object) -> None:
        """Have `reset` pass `data`, stored as JSON, to the task's `undo`. The last goes first."""
        if self.task.undo is None:
            raise ValueError(f"{self.task.id} calls on_reset, and has no undo")
        self._journal.add_undo(self.machine, data, forced=self._was_forced)

    def refuse(self, reason: str) -> None:
        """Stop, because a person's own data is in the way. With `--force`, go on."""
        if not self._force:
            raise Occupied(reason)
        self._was_forced = True

    def remember(self, name: str, value: object) -> None:
        """Keep in the episode what only setup can learn, such as the id of a page it made."""
        self._memo[name] = msgspec.Raw(msgspec.json.encode(value))

    def tell(self, sentence: str) -> None:
        """Add to the instruction what only setup can learn, such as that page's address."""
        self._manifest.instruction += f"\n\n{sentence}"

    def _holds(self, path: str, data: bytes) -> bool:
        info = self.machine.info(path)
        if info is None or info.kind != "file" or info.size != len(data):
            return False
        with self.machine.open(path) as stream:
            return stream.read() == data
