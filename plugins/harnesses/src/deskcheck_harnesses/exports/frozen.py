"""Setting an instance up once, and seeing that it still grades truly as a copy of its files."""

from __future__ import annotations

import logging
import re
from collections.abc import Sequence
from pathlib import Path, PurePosixPath
from pkgutil import resolve_name
from tempfile import TemporaryDirectory
from typing import Any

import msgspec
from msgspec import Struct

import deskcheck
from deskcheck import DeskcheckError, GraderError, MachineSpec, Task, UsageError, Verdict
from deskcheck_harnesses.draws import Draw, Terms, explain
from deskcheck_harnesses.solutions import Solution, Tree, folder_in, read_home, solve, write_tree

log = logging.getLogger("deskcheck.harnesses")

DEFAULT_HOME, DEFAULT_IMAGE = "/home/user", "python:3.12-slim"


class Key(Struct, frozen=True):
    """The answer, and the start that it is measured from. No agent may read it.

    Attributes:
        terms: How to grade.
        home: Where `~` is on the agent's machine.
        episode: The episode's files, by relative path.
    """

    terms: Terms
    home: str
    episode: dict[str, bytes]

    @classmethod
    def of(cls, episode: Path, terms: Terms, home: str) -> Key:
        """Pack an episode that has just been set up."""
        files = sorted(path for path in episode.rglob("*") if path.is_file())
        packed = {path.relative_to(episode).as_posix(): path.read_bytes() for path in files}
        return cls(terms, home, packed)

    @classmethod
    def decode(cls, data: bytes) -> Key:
        """Read a key's JSON."""
        try:
            key = msgspec.json.decode(data, type=cls)
        except msgspec.DecodeError as error:
            raise GraderError(f"the key is not usable ({error}): export the task again") from error
        if any(Path(name).anchor or ".." in Path(name).parts for name in key.episode):
            raise GraderError("the key names a file outside its episode: export the task again")
        return key

    def grade(self, episode: Path, machine: MachineSpec, message: str | None) -> Verdict:
        """Unpack the episode into a folder, and finish it with a machine's state."""
        write_tree(episode, self.episode)
        return self.terms.grade(episode, machine, message)

    def grade_files(self, files: Tree, message: str | None) -> Verdict:
        """Grade a copy of a home folder."""
        with TemporaryDirectory(prefix="deskcheck-") as scratch:
            spec, episode = folder_in(Path(scratch), self.home, files)
            return self.grade(episode, spec, message)


class Frozen(Struct, frozen=True):
    """An instance that is ready to be written out."""

    name: str
    task: str
    instruction: str
    start: Tree
    solution: Solution
    key: Key


class Exported(Struct, frozen=True):
    """Where an instance was written."""

    task: str
    name: str
    path: str


class Export(Struct, frozen=True):
    """A new folder to write to, and the terms, home and base image of what is written there."""

    folder: Path
    terms: Terms = Terms()
    home: str = DEFAULT_HOME
    image: str = DEFAULT_IMAGE

    def freeze(self, draws: Sequence[Draw], *, keeps_folders: bool) -> list[Frozen]:
        """Freeze instances, for a harness that may hide empty folders. Warn of each left out."""
        self.terms.check()
        if self.folder.exists() and (not self.folder.is_dir() or any(self.folder.iterdir())):
            raise UsageError(f"{self.folder} is in use: give a new folder as --out")
        parts = PurePosixPath(self.home).parts
        if not re.fullmatch(r"/[\w./-]+", self.home) or len(parts) < 2 or ".." in parts:
            raise UsageError("--home must be an absolute path of plain names, such as /home/user")
        frozen = []
        for draw in draws:
            try:
                frozen.append(_freeze(draw, self.terms, self.home, keeps_folders=keeps_folders))
            except DeskcheckError as error:
                log.warning("%s is left out: %s", draw.task, error)
        if not frozen:
            raise UsageError("none of those can be graded from files alone: use `deskcheck run`")
        return frozen


def _freeze(draw: Draw, terms: Terms, home: str, *, keeps_folders: bool) -> Frozen:
    if _reaches_outside(deskcheck.Registry().catalog.find(draw.task).task):
        raise UsageError("it needs a server, or a setup that changes more than files")
    with TemporaryDirectory(prefix="deskcheck-") as scratch:
        spec, episode = folder_in(Path(scratch), home, {})
        prepared = draw.set_up(spec, episode)
        start, key = read_home(spec), Key.of(episode, terms, home)
        solution = solve(draw.task, episode, spec)
        solved = read_home(spec)
    if any(spec.address.encode() in (data or b"") for data in start.values()):
        raise UsageError("its files name the folder that they were set up in")
    trials = (("an idle run", start, "", 0), ("its solution", solved, solution.message, 1))
    for run, tree, message, wanted in trials:
        seen = {name: data for name, data in tree.items() if keeps_folders or data is not None}
        if (verdict := key.grade_files(seen, message)).score != wanted:
            reason = explain(verdict).replace("\n", "; ")
            raise UsageError(f"from files alone, {run} does not score {wanted} ({reason})")
    return Frozen(draw.name, prepared.task, prepared.instruction, start, solution, key)


def _reaches_outside(task: Task[Any]) -> bool:
    """Tell this from what a task declares, since trying it would call on its servers."""
    proofs = resolve_name(task.proofs) if isinstance(task.proofs, str) else task.proofs
    return task.undo is not None or (proofs is not None and proofs.world is not None)
