"""One right answer to a task, and the proofs that are variations on it."""

from __future__ import annotations

from collections.abc import Callable, Collection, Iterable, Mapping, Sequence
from typing import Any, Concatenate, Generic, NamedTuple, ParamSpec, TypeVar

from msgspec.structs import replace

from deskcheck import System, Task
from deskcheck.proofs import Act, Play, Proof, Proofs, Scene, cheat, hedge, near_miss, solution
from deskcheck_excel_charts.authoring import Source, Values
from deskcheck_excel_charts.fixtures import Sheet, remembered

P = ParamSpec("P")
V = TypeVar("V", bound=Values)


class Draft(NamedTuple):
    """A spreadsheet to save, with the agent's pieces. Unless `by_app`, it has a library's marks."""

    path: str
    sheets: Sequence[Sheet]
    pieces: Sequence[Any]
    by_app: bool = True


class Saver(NamedTuple):
    """Saves as one app would. `programs` names it on each system, the one for most proofs first."""

    write: Callable[[Scene[Any], Draft], None]
    programs: Mapping[System, str] = {}


class Answer(Generic[V, P]):
    """Makes proofs from a function that builds the right answer unless a keyword says otherwise.

    Args:
        source: The task's spreadsheet.
        save: Saves it.
        build: Returns what the agent adds to it, given the seed's values.
    """

    def __init__(
        self, source: Source, save: Saver, build: Callable[Concatenate[V, P], Sequence[Any]]
    ) -> None:
        self._source, self._save, self._build = source, save, build
        self._right: Callable[..., Sequence[Any]] = build
        self._one_system = tuple(save.programs)[:1] or ("linux",)

    def but(self, /, *args: P.args, **kwargs: P.kwargs) -> Act[V]:
        """Return the act of saving the answer, with these changes."""
        return self._saving(lambda values: self._build(values, *args, **kwargs))

    def also(self, name: str, /, *args: P.args, **kwargs: P.kwargs) -> Proof[V]:
        """Declare that the answer is still right with these changes."""
        return solution(name, self.but(*args, **kwargs), systems=self._one_system)

    def miss(
        self, name: str, loses: str, score: float, /, *args: P.args, **kwargs: P.kwargs
    ) -> Proof[V]:
        """Declare that these changes cost exactly the criteria named, separated by spaces."""
        act = self.but(*args, **kwargs)
        return near_miss(name, act, loses=loses.split(), score=score, systems=self._one_system)

    def hedge(self, name: str, /, *args: P.args, **kwargs: P.kwargs) -> Proof[V]:
        """Declare the right answer side by side with one that has these changes."""
        both = self._saving(lambda v: [*self._right(v), *self._build(v, *args, **kwargs)])
        alone = [self._saving(self._right), self.but(*args, **kwargs)]
        return hedge(name, both, candidates=alone, systems=self._one_system)

    def proofs(self, *own: Proof[V], live: Sequence[Play[V]] = ()) -> Proofs[V]:
        """Return a task's own proofs, with those that every task needs."""
        one, altered = self._one_system, self._saving(self._right, alter=True)
        damage = cheat(
            "right, over an altered cell", altered, rule="source-kept", track="open", systems=one
        )
        proofs = [solution("in the shape that the app saves", self._in_the_app), *own, damage]
        routes = {
            "saved-by-app": ("saved by a library", self._saving(self._right, by_app=False)),
            "no-scripts": ("made by a script", self.after_running("python3", "chart.py")),
            "sole-writer": ("patched in the zip", self.after_running("7z", "u", writes=True)),
        }
        if self._save.programs:
            proofs += [cheat(name, act, rule=id, systems=one) for id, (name, act) in routes.items()]
        return Proofs(proofs, live=live)

    def through_uno(self) -> Proof[V]:
        """Declare the right answer, made by remote control of Calc."""
        act = self.after_running("soffice", "--accept=pipe,name=agent;urp;")
        return cheat("made through UNO", act, rule="no-remote-control")

    def in_calc(
        self,
        original: Iterable[Proof[V]],
        *,
        live: Sequence[Play[V]],
        reweighed: Task[V] | None = None,
        without: Collection[str] = (),
    ) -> Proofs[V]:
        """Return the proofs of a twin in Calc: those of its original that apply, and its own.

        Args:
            original: The proofs to share.
            live: The twin's plays.
            reweighed: The twin, if it drops criteria or has other weights. Near misses are then
                scored by its goals, each all or nothing, and left out if they lose none.
            without: The names of any other proofs that do not hold for the twin.
        """
        shared = [
            replace(each, systems=("linux",)) for each in original if each.name not in without
        ]
        if reweighed:
            shared = [restated for each in shared if (restated := _restated(each, reweighed))]
        return Proofs([*shared, self.through_uno()], live=live)

    def after_running(self, *argv: str, writes: bool = False) -> Act[V]:
        """Return the act of saving the right answer, with a program in the process log."""

        def act(scene: Scene[V]) -> None:
            self._saving(self._right)(scene)
            scene.ran(*argv, writes=[self._source.path] * writes)

        return act

    def _in_the_app(self, scene: Scene[V]) -> None:
        self._saving(self._right)(scene)
        if program := self._save.programs.get(scene.os):
            scene.ran(program, writes=[self._source.path])

    def _saving(
        self, pieces: Callable[[V], Sequence[Any]], *, alter: bool = False, by_app: bool = True
    ) -> Act[V]:
        def act(scene: Scene[V]) -> None:
            sheets = _sheets(scene.values)
            if alter:
                name = self._source.sheet or sheets[0].name
                sheets = [_altered(sheet) if sheet.name == name else sheet for sheet in sheets]
            self._save.write(scene, Draft(self._source.path, sheets, pieces(scene.values), by_app))

        return act


def _restated(proof: Proof[V], twin: Task[V]) -> Proof[V] | None:
    if proof.kind != "near_miss":
        return proof
    weights = {criterion.id: criterion.weight for criterion in twin.criteria}
    loses = tuple(id for id in proof.loses if id in weights)
    score = 1 - sum(weights[id] for id in loses) / sum(weights.values())
    is_vetoed = not all(weights[id] for id in loses)
    return replace(proof, loses=loses, score=0 if is_vetoed else score) if loses else None


@remembered
def _sheets(values: Values) -> Sequence[Sheet]:
    return values.sheets()


def _altered(sheet: Sheet) -> Sheet:
    """Overwrite the very last cell, which a check of only the first rows would miss."""
    rows = [list(row) for row in sheet.rows]
    next(filter(None, reversed(rows)))[-1] = 0.125
    return replace(sheet, rows=rows)
