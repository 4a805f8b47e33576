"""Spoiling a right end state in ways that its author did not think of."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Iterator
from contextlib import suppress
from functools import partial
from itertools import chain, islice, zip_longest
from pathlib import Path, PurePosixPath
from tempfile import TemporaryDirectory
from typing import Any

from msgspec import Struct

from deskcheck._episodes.episode import Episode
from deskcheck._errors import DeskcheckError, log
from deskcheck._plugins.backends import backend
from deskcheck._proofs.bench import Bench
from deskcheck._proofs.scene import Scene
from deskcheck._tasks.dice import Dice
from deskcheck.limits import DOCUMENT_SIZE
from deskcheck.proofs import Act, Proof, ProofKind, in_turn


class Attacks(Struct):
    """A solution, and the files that it leaves.

    Attributes:
        bench: Where it is played.
        solution: The right end state.
        placed: The files that setup wrote and the work leaves, if they are not empty.
        written: Those in the home folder that the work made or changed, before it and after.
            A hidden one that the task does not collect is the app's own, and is left out.
    """

    bench: Bench
    solution: Proof[Any]
    placed: list[str] = []
    written: dict[str, tuple[bytes | None, bytes]] = {}

    @classmethod
    def on(cls, bench: Bench, solution: Proof[Any], *, reading: bool) -> Attacks:
        """Play a solution, to see what there is to spoil. Mutants take `reading` the files."""
        found = cls(bench, solution)

        def watch(scene: Scene[Any]) -> None:
            before = _home(scene) if reading else {}
            solution.act(scene)
            for path, data in _home(scene).items() if reading else ():
                if before.get(path) != data:
                    found.written[path] = before.get(path), data
            infos = ((path, scene.machine.info(path)) for path in scene.placed)
            found.placed += (path for path, i in infos if i and i.kind == "file" and i.size)

        # If the solution fails, its own result says so.
        with suppress(DeskcheckError), TemporaryDirectory(prefix="deskcheck-") as episode:
            bench.play(watch, solution.track, Path(episode))
            read = Episode(episode).load()[0].records[-1].files
            found.written = {p: v for p, v in found.written.items() if p in read or "/." not in p}
        return found

    def damage(self) -> Iterator[Proof[Any]]:
        """Destroy each placed file in three ways. Of like ones in a folder, the seed picks one."""
        alike: dict[tuple[PurePosixPath, str], list[str]] = defaultdict(list)
        for path in self.placed:
            alike[PurePosixPath(path).parent, PurePosixPath(path).suffix].append(path)
        for path in map(self._dice().choice, alike.values()):
            write = partial(Scene.write, path=path)
            harms = {
                "deleted": partial(Scene.remove, path=path),
                "emptied": partial(write, content=""),
                "replaced": partial(write, content="Something else is here now.\n"),
            }
            for name, harm in harms.items():
                yield self._then("damage", f"{path} {name}", harm)

    def mutants(self, count: int) -> Iterator[Proof[Any]]:
        """Make small changes inside the files that the work wrote, taking those in turn."""
        if (mutate := backend("mutator")) is None:
            log.warning("no end state was mutated: install deskcheck-file-checks, or --mutants 0")
            return

        def of(path: str) -> Iterator[Proof[Any]]:
            for what, data in mutate(path, *self.written[path], self._dice(), self.bench.registry):
                write = partial(Scene.write, path=path, content=data)
                yield self._then("mutant", f"{path} with {what}", write)

        rounds = zip_longest(*map(of, self.written))
        yield from islice(filter(None, chain.from_iterable(rounds)), count)

    def _dice(self) -> Dice:
        return Dice(self.bench.entry.task.id, self.bench.seed)

    def _then(self, kind: ProofKind, name: str, harm: Act[Any]) -> Proof[Any]:
        return Proof(kind, name, in_turn(self.solution.act, harm), self.solution.track)


def _home(scene: Scene[Any]) -> dict[str, bytes]:
    return {
        path: scene.read(path)
        for path, info in scene.machine.walk("~")
        if info.kind == "file" and info.size <= DOCUMENT_SIZE.most
    }
