"""Setting an instance up once, and seeing that it still grades truly as a copy of its files."""

from __future__ import annotations

import logging
from collections.abc import Sequence
from pathlib import Path, PurePosixPath
from pkgutil import resolve_name
from tempfile import TemporaryDirectory
from typing import Any

from msgspec import Struct

import deskcheck
from deskcheck import DeskcheckError, Task, UsageError
from deskcheck_harnesses.draws import Draw, Terms, explain
from deskcheck_harnesses.exports.key import Key
from deskcheck_harnesses.solutions import Solution, Tree, folder_in, read_home, solve

log = logging.getLogger("deskcheck.harnesses")

DEFAULT_HOME, DEFAULT_IMAGE = "/home/user", "python:3.12-slim"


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


def freeze_all(
    draws: Sequence[Draw], folder: Path, terms: Terms, home: str, *, keeps_folders: bool
) -> list[Frozen]:
    """Freeze instances for an export into a new folder, warning of each that is left out.

    Args:
        draws: The instances.
        folder: Where they will be written.
        terms: How they are to be graded.
        home: Where `~` will be.
        keeps_folders: Whether the harness shows the grader empty folders.
    """
    terms.check()
    if folder.exists() and (not folder.is_dir() or any(folder.iterdir())):
        raise UsageError(f"{folder} is in use: give a new folder as --out")
    parts = PurePosixPath(home).parts
    if not home.startswith("/") or len(parts) < 2 or not all(map(_is_plain, parts[1:])):
        raise UsageError(f"--home must be an absolute path of plain names, such as {DEFAULT_HOME}")
    frozen = []
    for draw in draws:
        try:
            frozen.append(_freeze(draw, terms, home, keeps_folders=keeps_folders))
        except DeskcheckError as error:
            log.warning("%s is left out: %s", draw.task, error)
    if not frozen:
        raise UsageError("none of those can be graded from files alone: use `deskcheck run`")
    return frozen


def write_tree(folder: Path, tree: Tree) -> None:
    """Write files and folders."""
    folder.mkdir(parents=True, exist_ok=True)
    for name, content in tree.items():
        (folder / name if content is None else (folder / name).parent).mkdir(
            parents=True, exist_ok=True
        )
        if content is not None:
            (folder / name).write_bytes(content)


def _freeze(draw: Draw, terms: Terms, home: str, *, keeps_folders: bool) -> Frozen:
    if _reaches_outside(deskcheck.Registry().catalog.find(draw.task).task):
        raise UsageError("it needs a server, or a setup that changes more than files")
    with TemporaryDirectory(prefix="deskcheck-") as scratch:
        spec, episode = folder_in(Path(scratch, "machine"), home), Path(scratch, "episode")
        prepared = draw.set_up(spec, episode)
        start, key = read_home(spec), Key.of(episode, terms, home)
        solution = solve(episode, spec)
        solved = read_home(spec)
        if any(spec.address.encode() in (data or b"") for data in start.values()):
            raise UsageError("its files name the folder that they were set up in")
        trials = (("an idle run", start, "", 0), ("its solution", solved, solution.message, 1))
        for run, tree, message, wanted in trials:
            seen = {name: data for name, data in tree.items() if keeps_folders or data is not None}
            verdict = key.grade_files(Path(scratch, run), seen, message)
            if verdict.score != wanted:
                reason = explain(verdict).replace("\n", "; ")
                raise UsageError(f"from files alone, {run} does not score {wanted} ({reason})")
    return Frozen(draw.name, prepared.task, prepared.instruction, start, solution, key)


def _reaches_outside(task: Task[Any]) -> bool:
    """Tell this from what a task declares, since trying it would call on its servers."""
    proofs = resolve_name(task.proofs) if isinstance(task.proofs, str) else task.proofs
    return task.undo is not None or (proofs is not None and proofs.world is not None)


def _is_plain(name: str) -> bool:
    return name != ".." and all(each.isalnum() or each in "._-" for each in name)
