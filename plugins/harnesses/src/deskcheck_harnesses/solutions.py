"""A task's reference solution, as changes to files that any harness can make."""

from __future__ import annotations

from collections.abc import Mapping
from pathlib import Path
from tempfile import TemporaryDirectory

from msgspec import Struct

import deskcheck
from deskcheck import Machine, MachineSpec, UsageError
from deskcheck_harnesses.draws import Draw

Tree = dict[str, bytes | None]
"""The contents of a home folder, by relative path. A folder has None."""


class Solution(Struct, frozen=True):
    """What to do in the home folder, and what to say then."""

    removed: tuple[str, ...]
    written: Tree
    message: str

    def apply(self, machine: Machine) -> None:
        """Make the changes."""
        for path in self.removed:
            machine.remove(f"~/{path}")
        place(self.written, machine)


def place(tree: Tree, machine: Machine) -> None:
    """Put files and folders in a machine's home."""
    machine.make_folder("~")
    for path, content in tree.items():
        if content is None:
            machine.make_folder(f"~/{path}")
        else:
            machine.write(f"~/{path}", content)


def write_tree(folder: Path, tree: Mapping[str, bytes | None]) -> None:
    """Put files and folders in a folder of this computer."""
    folder.mkdir(parents=True, exist_ok=True)
    for name, content in tree.items():
        path = folder / name
        (path if content is None else path.parent).mkdir(parents=True, exist_ok=True)
        if content is not None:
            path.write_bytes(content)


def read_home(spec: MachineSpec) -> Tree:
    """Read the home of a folder machine, which must hold all that is on it, and no link."""
    tree: Tree = {}
    with deskcheck.open_machine(spec) as machine:
        home = Path(machine.native("~"))
    for path in sorted(Path(spec.address).rglob("*")):
        if home.is_relative_to(path):
            continue
        if path.is_symlink() or not path.is_relative_to(home):
            name = path.relative_to(spec.address).as_posix()
            raise UsageError(f"it needs /{name}, which is a link or lies outside the home folder")
        tree[path.relative_to(home).as_posix()] = None if path.is_dir() else path.read_bytes()
    return tree


def folder_in(scratch: Path, home: str, tree: Tree) -> tuple[MachineSpec, Path]:
    """Make a folder machine with some files in a home called `home`, and name an episode for it."""
    spec = MachineSpec(str(scratch.resolve() / "machine"), "linux", home)
    with deskcheck.open_machine(spec) as machine:
        place(tree, machine)
    return spec, scratch / "episode"


def solve(task: str, episode: Path, spec: MachineSpec) -> Solution:
    """Play the reference solution on the folder that an episode was set up on."""
    before = read_home(spec)
    message = deskcheck.solve(episode, task=task)
    after = read_home(spec)
    removed = tuple(
        path for path in before if path not in after or type(before[path]) is not type(after[path])
    )
    written = {path: now for path, now in after.items() if (path, now) not in before.items()}
    return Solution(removed, written, message)


def solution_of(draw: Draw, home: str) -> Solution:
    """Work out an instance's solution on a temporary folder."""
    with TemporaryDirectory(prefix="deskcheck-") as scratch:
        spec, episode = folder_in(Path(scratch), home, {})
        draw.set_up(spec, episode)
        return solve(draw.task, episode, spec)
