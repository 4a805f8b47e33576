"""The stored form of an episode. `docs/episodes.md` describes it.

Every later release must open what this one wrote: give a new field a default, and never
change what an old one means without raising `FORMAT` and adding a migration.
"""

from __future__ import annotations

from collections.abc import Iterator
from datetime import datetime
from fnmatch import fnmatchcase
from typing import Literal

from msgspec import Raw, Struct, convert

from deskcheck._episodes.blobs import Digest
from deskcheck._episodes.trajectory import Trajectory
from deskcheck._errors import DeskcheckError, Malformed, OverLimit, Unavailable
from deskcheck._machines.base import Facts, FileInfo, MachineSpec
from deskcheck._machines.paths import System

FORMAT = 2
"""Format 1 kept all plugins' evidence together. It reads as this one does, with no `others`."""


class Gap(Struct, frozen=True, omit_defaults=True):
    """Why something was not collected. It is raised again for whoever asks for the thing."""

    kind: Literal["unavailable", "over-limit", "malformed"]
    reason: str
    retry: bool = False

    @classmethod
    def of(cls, error: Unavailable | OverLimit | Malformed) -> Gap:
        """Record a failure."""
        if isinstance(error, Unavailable):
            return cls("unavailable", storable(str(error)), error.retry)
        if isinstance(error, OverLimit):
            return cls("over-limit", storable(str(error)))
        return cls("malformed", storable(str(error)))

    def error(self) -> DeskcheckError:
        """Return the failure that was recorded."""
        if self.kind == "unavailable":
            return Unavailable(self.reason, retry=self.retry)
        return OverLimit(self.reason) if self.kind == "over-limit" else Malformed(self.reason)


class FileRecord(Struct, omit_defaults=True):
    """What was at a path. With neither `info` nor `gap`, nothing was."""

    info: FileInfo | None = None
    content: Digest | None = None
    attributes: dict[str, Digest] | None = None
    gap: Gap | None = None


class TreeRecord(Struct, omit_defaults=True):
    """A folder that was searched, so that a path which it covers and lacks is known absent."""

    folder: str
    include: tuple[str, ...] = ()
    exclude: tuple[str, ...] = ()
    depth: int | None = None
    gap: Gap | None = None

    def enters(self, relative: str) -> bool:
        """Whether the search went as far as this path below the folder."""
        names = relative.split("/")
        steps = ("/".join(names[: count + 1]) for count in range(len(names)))
        within = self.depth is None or len(names) <= self.depth
        return within and not (self.exclude and any(_like(step, self.exclude) for step in steps))

    def covers(self, relative: str) -> bool:
        """Whether the search would have recorded this path below the folder."""
        return self.enters(relative) and (not self.include or _like(relative, self.include))


class CommandRecord(Struct, frozen=True):
    """A command that ran to its end."""

    argv: tuple[str, ...]
    status: int
    stdout: Digest
    stderr: Digest


class Evidence(Struct, kw_only=True, omit_defaults=True):
    """What one plugin recorded in one phase. Commands, items and gaps share one set of names."""

    files: dict[str, FileRecord] = {}
    trees: list[TreeRecord] = []
    commands: dict[str, CommandRecord] = {}
    items: dict[str, Digest] = {}
    gaps: dict[str, Gap] = {}


class Record(Evidence, kw_only=True, omit_defaults=True):
    """One phase: the evidence of the task's own plugin, and in `others` that of each other.

    `ways` has each folder that led to evidence, with where it pointed if it was a link.
    `placed` has the files that setup wrote and the task does not change.
    """

    facts: Facts
    finished: datetime
    replayed: bool = False
    plugins: dict[str, str] = {}
    ways: dict[str, str | None] = {}
    placed: dict[str, FileRecord] | None = None
    others: dict[str, Evidence] = {}

    @property
    def parts(self) -> list[Evidence]:
        """All the evidence, ending with the task's own."""
        return [*self.others.values(), Evidence(files=self.placed or {}), self]

    def blame_the_agent(self) -> None:
        """Have each locked file count as broken. Any other gap may still be the grader's fault."""
        entries: list[FileRecord | TreeRecord] = []
        for part in self.parts:
            entries += [*part.files.values(), *part.trees]
        for entry in entries:
            if (gap := entry.gap) and gap.reason.startswith("no permission to "):
                cause = gap.reason.partition(": ")[0]  # without its advice to the operator
                entry.gap = Gap("malformed", f"it was left unreadable ({cause})")

    def digests(self) -> Iterator[Digest]:
        """Yield the name of everything stored for this phase."""
        for part in self.parts:
            for file in part.files.values():
                yield from filter(None, [file.content, *(file.attributes or {}).values()])
            for command in part.commands.values():
                yield from (command.stdout, command.stderr)
            yield from part.items.values()


class Manifest(Struct, kw_only=True):
    """Everything about an episode but the bytes. Without `before`, setup never finished."""

    format: int
    core: str
    task: str
    task_file: Digest | None = None
    revision: int
    plugin: str
    seed: int
    os: System
    instruction: str
    values: Raw
    parameters: dict[str, str] = {}
    memo: dict[str, Raw] = {}
    labels: dict[str, str] = {}
    machine: MachineSpec
    unconfined: bool = False
    imported: bool = False
    before: Record | None = None
    after: Record | None = None
    message: Digest | None = None
    transcript: Digest | None = None
    trajectory: Trajectory | None = None

    def __post_init__(self) -> None:
        if self.trajectory is not None:  # here its screens are hashes, and never paths
            convert(self.trajectory.screens, set[Digest])

    @property
    def records(self) -> list[Record]:
        """The phases that have been collected."""
        return [record for record in (self.before, self.after) if record is not None]

    def digests(self) -> set[Digest]:
        """Return the name of everything stored for this episode."""
        own = filter(None, (self.task_file, self.message, self.transcript))
        screens = self.trajectory.screens if self.trajectory else ()
        return {*own, *screens, *(name for record in self.records for name in record.digests())}


def storable(text: str) -> str:
    """Escape what JSON cannot hold, such as a file name that is not valid Unicode."""
    return text.encode(errors="backslashreplace").decode()


def _like(relative: str, patterns: tuple[str, ...]) -> bool:
    path = relative.casefold()
    name = path.rpartition("/")[2]
    return any(fnmatchcase(path if "/" in p else name, p.casefold()) for p in patterns)
