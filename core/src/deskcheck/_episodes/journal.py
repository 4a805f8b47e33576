"""The record of what setup changed, written before each change, and the way back."""

from __future__ import annotations

import shutil
import time
from collections.abc import Callable
from itertools import takewhile
from pathlib import Path
from typing import Any

import msgspec
from msgspec import Struct

from deskcheck._episodes import reset_order
from deskcheck._episodes.blobs import Blobs, Digest, digest_of
from deskcheck._episodes.manifest import storable
from deskcheck._episodes.set_aside import SetAside
from deskcheck._errors import GraderError, UsageError, log
from deskcheck._machines import paths
from deskcheck._machines.base import FileInfo, Machine
from deskcheck._machines.disk import DiskMachine
from deskcheck.limits import NESTING
from deskcheck.writing import is_draft, replacing

_TASKS_OWN = "/undo"
"""Stands, among the paths that a setup holds, for whatever its task's `undo` puts back."""

_LOCKS = (".~lock.{}#", "~${}")
"""The names that office suites give to a lock beside a document, which stays if they are ended."""
_LOCK_BYTES = 1024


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
    fixtures: dict[str, Digest] = {}
    started: list[str] = []
    began_ns: int = 0
    is_marked: bool = False
    was_reset: bool = False


class Journal:
    """An episode's `undo.json`, with the user's own files in `kept/` until they are put back."""

    def __init__(self, episode: Path) -> None:
        self._path = episode / "undo.json"
        self._kept = Blobs(episode / "kept", durable=True)
        self._aside = SetAside(episode / "set-aside")
        try:
            self._state = msgspec.json.decode(self._path.read_bytes(), type=_State)
        except FileNotFoundError:
            self._state = _State(began_ns=time.time_ns())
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
        return not (self._state.steps or self._state.started)

    def covers(self, path: str) -> bool:
        """Whether reset will already put this canonical path back."""
        return any(
            step.path == path or paths.below(path, step.path)
            for step in self._state.steps
            if isinstance(step, _Restore)
        )

    def keep(self, machine: Machine, path: str) -> None:
        """Copy all that is at a path, so that reset can put it back."""
        kept = []
        for entry, info in machine.walk(path):
            if entry.count("/") - path.count("/") > NESTING.most:
                raise UsageError(f"{path} is over {NESTING} deep: move it away first")
            kept.append(self._copy(machine, entry, info))
        above = reversed(paths.parents(path)[1:])
        new_folders = list(takewhile(lambda folder: machine.info(folder) is None, above))
        self._state.steps.append(_Restore(path, kept, new_folders))
        self._note(machine, holds=bool(kept))

    def add_undo(self, machine: Machine, data: object, *, forced: bool) -> None:
        """Note a change that only the task knows how to reverse."""
        self._state.steps.append(_Undo(msgspec.to_builtins(data)))
        self._note(machine, holds=forced)

    def started(self, mark: str) -> None:
        """Note a program that reset is to end, by a mark from `Machine.track`."""
        self._state.started.append(mark)
        self.save()

    def wrote(self, path: str, content: bytes) -> None:
        """Note a fixture, which reset may delete without keeping a copy."""
        self._state.fixtures[path] = digest_of(content)

    def save(self, *, durable: bool = False) -> None:
        """Write the journal."""
        with replacing(self._path, private=True, durable=durable) as file:
            file.write(msgspec.json.encode(self._state, order="deterministic"))

    def unwind(self, machine: Machine, undo: Callable[[Any], None]) -> tuple[list[str], list[Path]]:
        """End what setup started, then reverse each change, the last first.

        If interrupted, it can be run again.

        Args:
            machine: Where the changes were made.
            undo: Reverses what was given to `add_undo`.

        Returns:
            The paths that were put back, and the copies of what lay in their way.

        Raises:
            UsageError: A later setup has to be reset first.
        """
        state, restored = self._state, []
        if not machine.disposable:
            reset_order.require_turn(machine, state.began_ns, self._held())
        state.was_reset = True
        self.save()
        if state.started:  # first, or an app could save over what is put back
            machine.end(state.started)
            state.started = []
            self.save()
        while state.steps:
            if isinstance(step := state.steps[-1], _Undo):
                undo(step.data)
            elif not machine.disposable:
                self._restore(machine, step)
                restored.append(step.path)
            state.steps.pop()
            if state.is_marked and not state.steps:
                reset_order.unmark(machine, state.began_ns)
            self.save()
        shutil.rmtree(self._kept.folder, ignore_errors=True)
        return restored[::-1], self._aside.copies()

    def discard(self) -> None:
        """Delete a journal that has been unwound after a setup failed, and name any copies."""
        for copy in self._aside.copies():
            log.warning("kept a copy of what setup removed: %s", copy)
        self._path.unlink(missing_ok=True)

    def _note(self, machine: Machine, *, holds: bool) -> None:
        """Save a new step, which `holds` something of the user's or of an earlier setup's."""
        state = self._state
        if not (machine.disposable or state.is_marked):
            state.is_marked = holds or (len(state.steps) == 1 and reset_order.any_marked(machine))
        self.save(durable=holds)
        if state.is_marked:
            reset_order.mark(machine, state.began_ns, self._held())

    def _held(self) -> list[str]:
        return [s.path if isinstance(s, _Restore) else _TASKS_OWN for s in self._state.steps]

    def _copy(self, machine: Machine, path: str, info: FileInfo) -> _Kept:
        if info.kind == "other" or any(storable(t) != t for t in (path, info.target or "")):
            raise UsageError(f"setup cannot keep a copy of {storable(path)}: move it away first")
        attributes = {name: self._kept.put(v) for name, v in machine.attributes(path).items()}
        if info.kind != "file":
            return _Kept(path, info, None, attributes)
        with machine.open(path) as stream:
            return _Kept(path, info, self._kept.put(stream), attributes)

    def _restore(self, machine: Machine, step: _Restore) -> None:
        for name in {kept.content for kept in step.kept if kept.content}:
            self._kept.verify(name)  # nothing is removed unless all that replaces it is sound
        blocked = _no_longer_a_folder(machine, step.path) if step.kept else None
        self._clear(machine, blocked or step.path, step.kept)
        self._sweep_beside(machine, step.path)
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

    def _sweep_beside(self, machine: Machine, path: str) -> None:
        """Remove the drafts in a path's folder, and any lock put on the path since setup."""
        parent = paths.parents(path)[-1]
        locks = [pattern.format(path.rpartition("/")[2]) for pattern in _LOCKS]
        for name in machine.names(parent):
            beside = paths.join(parent, name)
            if is_draft(name) or (name in locks and self._is_new_lock(machine.info(beside))):
                machine.remove(beside)

    def _is_new_lock(self, info: FileInfo | None) -> bool:
        if info is None or info.kind != "file":
            return False
        return info.size <= _LOCK_BYTES and info.modified_ns >= self._state.began_ns

    def _clear(self, machine: Machine, top: str, kept: list[_Kept]) -> None:
        """Remove a path, first copying all that is neither a fixture nor about to be put back."""
        known = {*self._state.fixtures.items(), *((k.path, k.content) for k in kept)}
        links = {(k.path, k.info.target) for k in kept}
        places = {path for path, _ in known}

        def is_strange(path: str, info: FileInfo) -> bool:
            if info.kind != "file":
                return info.kind == "link" and (path, info.target) not in links
            if path not in places:
                return not is_draft(path.rpartition("/")[2])
            with machine.open(path) as stream:
                return (path, digest_of(stream)) not in known

        if isinstance(machine, DiskMachine):
            machine.flatten(top)
        self._aside.take(machine, top, (each for each in machine.walk(top) if is_strange(*each)))
        machine.remove(top)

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


def _no_longer_a_folder(machine: Machine, path: str) -> str | None:
    """Return the file or pipe that stands where a folder should lead to a path, if any."""
    infos = ((folder, machine.info(folder)) for folder in paths.parents(path)[1:])
    return next((f for f, info in infos if info and info.kind in {"file", "other"}), None)
