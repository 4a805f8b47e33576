"""Recorded commands and UI trees, which a folder replays in place of running anything.

A recordings folder holds one file for each phase: `before.json` (setup included),
`after.json` and `reset.json`.
"""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path
from typing import Any, Literal

import msgspec
from msgspec import Struct

from deskcheck._errors import UsageError
from deskcheck._machines.base import Completed, Machine, Phase
from deskcheck._machines.ui import UiAction, UiNode


class Reply(Struct, frozen=True, omit_defaults=True, forbid_unknown_fields=True):
    """One run of a command. Output that is not UTF-8 is kept as `latin-1`, byte for byte."""

    argv: tuple[str, ...]
    status: int = 0
    stdout: str = ""
    stderr: str = ""
    encoding: Literal["utf-8", "latin-1"] = "utf-8"

    @classmethod
    def of(cls, done: Completed) -> Reply:
        """Record a run."""
        try:
            return cls(done.argv, done.status, done.stdout.decode(), done.stderr.decode())
        except UnicodeDecodeError:
            stdout, stderr = done.stdout.decode("latin-1"), done.stderr.decode("latin-1")
            return cls(done.argv, done.status, stdout, stderr, "latin-1")

    def completed(self) -> Completed:
        """Return the run that was recorded."""
        stdout, stderr = (text.encode(self.encoding) for text in (self.stdout, self.stderr))
        return Completed(self.argv, self.status, stdout, stderr)


class Screen(Struct, frozen=True, omit_defaults=True, forbid_unknown_fields=True):
    """What an app showed (None: no window), at the start or `after` an action."""

    tree: UiNode | None
    after: UiAction | None = None


class Recording(Struct, omit_defaults=True, forbid_unknown_fields=True):
    """Everything recorded for one phase.

    Attributes:
        facts: Fields of `Facts` that differ from the grader's own.
        commands: Replies, in the order given.
        ui: For each app, its screens in the order shown.
        excerpted: The items of which only an excerpt was kept, and not what it was made from.
    """

    facts: dict[str, Any] = {}
    commands: list[Reply] = []
    ui: dict[str, list[Screen]] = {}
    excerpted: list[str] = []

    @classmethod
    def load(cls, folder: Path, phase: Phase) -> Recording:
        """Read a phase's file. Without one, nothing is recorded."""
        path = folder / f"{phase}.json"
        try:
            return msgspec.json.decode(path.read_bytes(), type=cls)
        except FileNotFoundError:
            return cls()
        except (OSError, msgspec.DecodeError) as error:
            raise UsageError(f"{path} is not a usable recording: {error}") from error

    def save(self, folder: Path, phase: Phase) -> None:
        """Write a phase's file."""
        folder.mkdir(parents=True, exist_ok=True)
        (folder / f"{phase}.json").write_bytes(msgspec.json.format(msgspec.json.encode(self)))


class Recorder:
    """Stands in for a machine, and records what it answers."""

    def __init__(self, machine: Machine) -> None:
        self.recording = Recording()
        self._machine = machine

    def __getattr__(self, name: str) -> Any:
        return getattr(self._machine, name)

    def run(self, argv: Sequence[str], **options: Any) -> Completed:
        """Run a command on the machine."""
        done = self._machine.run(argv, **options)
        self.recording.commands.append(Reply.of(done))
        return done

    def ui_tree(self, app: str) -> UiNode | None:
        """Read a tree from the machine. The last look before an action is the one kept."""
        tree = self._machine.ui_tree(app)
        screens = self._screens(app)
        screens[-1] = Screen(tree, screens[-1].after)
        return tree

    def ui_act(self, app: str, action: UiAction) -> None:
        """Act on the machine."""
        self._machine.ui_act(app, action)
        self._screens(app).append(Screen(None, action))

    def shorten(self, whole: bytes, excerpt: bytes = b"") -> None:
        """Put an excerpt in place of each output that was `whole`, and drop each such tree."""
        commands = self.recording.commands
        for index, reply in enumerate(commands):
            if (done := reply.completed()).stdout == whole:
                commands[index] = Reply.of(msgspec.structs.replace(done, stdout=excerpt))
        for screens in self.recording.ui.values():
            for index, screen in enumerate(screens):
                if msgspec.json.encode(screen.tree) == whole:
                    screens[index] = Screen(None, screen.after)

    @contextmanager
    def making(self, items: Sequence[str]) -> Iterator[None]:
        """If a block excerpts one of these items, forget the answers that it was made from."""
        count = len(self.recording.commands)
        ui = {app: list(screens) for app, screens in self.recording.ui.items()}
        yield
        if any(name in self.recording.excerpted for name in items):
            del self.recording.commands[count:]
            self.recording.ui = ui

    def _screens(self, app: str) -> list[Screen]:
        return self.recording.ui.setdefault(app, [Screen(None)])
