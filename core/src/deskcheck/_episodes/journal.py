"""The record of what setup changed, written before each change, and the way back."""

from __future__ import annotations

import shutil
from collections.abc import Callable, Collection
from itertools import takewhile
from pathlib import Path
from typing import Any

import msgspec
from msgspec import Struct

from deskcheck._atomic import is_draft, replacing
from deskcheck._episodes.blobs import Blobs, Digest, digest_of
from deskcheck._episodes.manifest import storable
from deskcheck._errors import GraderError, UsageError
from deskcheck._machines import paths
from deskcheck._machines.base import FileInfo, Machine


class _Kept(Struct, frozen=True, omit_defaults=True):
    path: str
    info: FileInfo
    content: Digest | None = None
    attributes: dict[str, Digest] = {}


class _Restore(Struct, frozen=True, tag="restore"):
    """Make `path` hold `kept` again, and remove the `new_folders` above it if they are empty."""

    path: str
    kept: list[_Kept]
    new_folders: list[str]


class _Undo(Struct, frozen=True, tag="undo"):
    """Hand `data` to the task's `undo`."""

    data: Any


class _State(Struct):
    steps: list[_Restore | _Undo] = []
    written: set[Digest] = set()
    was_reset: bool = False


class Journal:
    """An episode's `undo.json`, with the user's own files in `kept/` until they are put back."""

    def __init__(self, episode: Path) -> None:
        self._path = episode / "undo.json"
        self._kept = Blobs(episode / "kept", durable=True)
        self._aside = episode / "set-aside"
        try:
            self._state = msgspec.json.decode(self._path.read_bytes(), type=_State)
        except FileNotFoundError:
            self._state = _State()
        except msgspec.DecodeError as error:
            raise GraderError(
                f"{self._path} is not usable ({error}): the files that setup replaced are in "
                f"{self._kept.folder}, to be put back by hand"
            ) from error

    @property
    def was_reset(self) -> bool:
        """Whether a reset has begun, so that the machine no longer shows the agent's work."""
        return self._state.was_reset

    @property
    def is_empty(self) -> bool:
        """Whether nothing is left to undo."""
        return not self._state.steps

    def covers(self, path: str) -> bool:
        """Whether reset will already put this canonical path back."""
        return any(
            step.path == path or paths.below(path, step.path)
            for step in self._state.steps
            if isinstance(step, _Restore)
        )

    def keep(self, machine: Machine, path: str) -> None:
        """Copy all that is at a path, so that reset can put it back."""
        kept = [self._copy(machine, entry, info) for entry, info in machine.walk(path)]
        above = reversed(paths.parents(path)[1:])
        new_folders = list(takewhile(lambda folder: machine.info(folder) is None, above))
        self._state.steps.append(_Restore(path, kept, new_folders))
        self.save(durable=bool(kept))

    def add_undo(self, data: object) -> None:
        """Note a change that only the task knows how to reverse."""
        self._state.steps.append(_Undo(msgspec.to_builtins(data)))
        self.save()

    def wrote(self, content: bytes) -> None:
        """Note a fixture, which reset may delete without keeping a copy."""
        self._state.written.add(digest_of(content))

    def save(self, *, durable: bool = False) -> None:
        """Write the journal."""
        with replacing(self._path, durable=durable) as file:
            file.write(msgspec.json.encode(self._state, order="deterministic"))

    def unwind(
        self, machine: Machine, undo: Callable[[Any], None], known: Collection[Digest]
    ) -> tuple[list[str], list[Path]]:
        """Reverse each change, the last first. If interrupted, it can be run again.

        Args:
            machine: Where the changes were made.
            undo: Reverses what was given to `add_undo`.
            known: Content that the episode holds already, and need not set aside.

        Returns:
            The paths that were put back, and the copies of what lay in their way.
        """
        steps, restored, set_aside = self._state.steps, [], []
        self._state.was_reset = True
        self.save()
        while steps:
            if isinstance(step := steps[-1], _Undo):
                undo(step.data)
            elif not machine.disposable:
                set_aside += self._restore(machine, step, {*known, *self._state.written})
                restored.append(step.path)
            steps.pop()
            self.save()
        shutil.rmtree(self._kept.folder, ignore_errors=True)
        return restored[::-1], set_aside

    def discard(self) -> None:
        """Delete a journal that has been unwound."""
        self._path.unlink(missing_ok=True)

    def _copy(self, machine: Machine, path: str, info: FileInfo) -> _Kept:
        if info.kind == "other" or any(storable(t) != t for t in (path, info.target or "")):
            raise UsageError(f"setup cannot keep a copy of {storable(path)}: move it away first")
        attributes = {name: self._kept.put(v) for name, v in machine.attributes(path).items()}
        if info.kind != "file":
            return _Kept(path, info, None, attributes)
        with machine.open(path) as stream:
            return _Kept(path, info, self._kept.put(stream), attributes)

    def _restore(self, machine: Machine, step: _Restore, known: set[Digest]) -> list[Path]:
        copies = {kept.content for kept in step.kept if kept.content}
        for name in copies:  # nothing is removed unless all that replaces it is sound
            self._kept.verify(name)
        strangers = [
            self._set_aside(machine, path, known | copies)
            for path, info in machine.walk(step.path)
            if info.kind == "file"
        ]
        machine.remove(step.path)
        parent = paths.parents(step.path)[-1]
        for name in filter(is_draft, machine.names(parent)):
            machine.remove(paths.join(parent, name))
        for kept in step.kept:
            self._put_back(machine, kept)
        for kept in reversed(step.kept):  # last, since a read-only folder takes no files
            if kept.info.kind == "folder":
                machine.make_folder(kept.path, mode=kept.info.mode)
        for folder in step.new_folders:
            if (info := machine.info(folder)) and info.kind == "folder":
                if machine.names(folder):
                    break
                machine.remove(folder)
        return [copy for copy in strangers if copy is not None]

    def _put_back(self, machine: Machine, kept: _Kept) -> None:
        path, info = kept.path, kept.info
        if info.target is not None:
            machine.make_link(path, info.target)
        elif kept.content is None:
            machine.make_folder(path)
        else:
            with self._kept.open(kept.content) as stream:
                machine.write(path, stream, mode=info.mode, modified_ns=info.modified_ns)
        for name, value in kept.attributes.items():
            machine.set_attribute(path, name, self._kept.get(value))

    def _set_aside(self, machine: Machine, path: str, known: set[Digest]) -> Path | None:
        """Copy a file that is about to go, unless the episode has its content already."""
        with machine.open(path) as stream:
            if (name := digest_of(stream)) in known:
                return None
        copy = self._aside / name[:12] / path.rpartition("/")[2]
        copy.parent.mkdir(parents=True, exist_ok=True)
        with machine.open(path) as stream, replacing(copy, durable=True) as file:
            shutil.copyfileobj(stream, file)
        return copy
