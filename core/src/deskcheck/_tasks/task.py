"""A task as data, and a task at a seed."""

from __future__ import annotations

import importlib
import re
from collections.abc import Callable, Iterable, Mapping, Sequence
from fnmatch import fnmatchcase
from math import isclose
from pathlib import Path
from typing import Any, Generic, Literal, TypeVar

from msgspec import Struct

import deskcheck  # for annotations that name what in turn imports this module
from deskcheck._errors import UsageError
from deskcheck._machines.base import Machine
from deskcheck._machines.paths import SYSTEMS, System, below, canonical, fold
from deskcheck._tasks.criteria import Criterion
from deskcheck._tasks.dice import Dice
from deskcheck._tasks.rules import Rule, Scale
from deskcheck.needs import Need

V = TypeVar("V")

Platform = Literal["linux", "macos", "windows", "web", "android", "ios"]
Footing = Literal["live", "real-files", "documented", "imported"]
GuiNeed = Literal["G3", "G2", "HY", "CL", "AP"]

_ID = re.compile(r"[a-z][a-z0-9_]*/[a-z0-9][a-z0-9_-]*")
# What lives in a browser or on a phone is graded from a computer that can reach it.
_REACHED_FROM: dict[str, tuple[System, ...]] = {
    "web": SYSTEMS,
    "android": SYSTEMS,
    "ios": ("macos",),
}


class Labels(Struct, frozen=True, kw_only=True):
    """What users filter and group tasks by. `docs/commands.md` explains the codes.

    Attributes:
        apps: The apps that the agent works in.
        interfaces: How it reaches them.
        gui_need: How far the task, as set, needs a GUI.
        gui_need_ordinary: The same for someone with ordinary access to the machine.
        primitives: The kinds of interaction that it takes.
        product: The kind of thing that it produces.
        conditions: What makes it harder.
        control_pair: The id of a task that reaches the same end by another route.
        twin_of: The id of the task that this one sets in another app. A seed draws alike for both.
    """

    apps: tuple[str, ...] = ()
    interfaces: tuple[Literal["desktop", "browser", "touch", "terminal", "api"], ...] = ()
    gui_need: GuiNeed | None = None
    gui_need_ordinary: GuiNeed | None = None
    primitives: tuple[
        Literal[
            "click", "type", "key", "drag", "hover", "touch", "nav", "geom", "vis", "multi", "code"
        ],
        ...,
    ] = ()
    product: Literal["WP01", "WP02", "WP03", "WP08", "WP09", "WP12"] | None = None
    conditions: tuple[
        Literal["multiapp", "risk", "hidden", "long", "licensed", "clarify"], ...
    ] = ()
    control_pair: str | None = None
    twin_of: str | None = None


class Parameter(Struct, frozen=True):
    """Something that only the operator knows, given as `--set NAME=VALUE`.

    Episodes keep it, so it is never a secret. Without a default it is required.
    """

    name: str
    description: str
    default: str | None = None


class FirstStart(Struct, frozen=True, kw_only=True):
    """How an app starts in the new home of a private desktop, with no dialog in the way.

    Attributes:
        window: A regular expression that the title of its window has once it is ready.
        maximised: Whether that window is made to fill the screen.
        options: Added to its command.
        environment: Variables to set for it.
        files: Text files to put in place first, such as its settings, unless the task has. One that
            depends on the app's version is a function of the machine.
        reads: What it needs of the computer besides `/usr`, such as its folder in `/etc`.
    """

    window: str = ""
    maximised: bool = True
    options: tuple[str, ...] = ()
    environment: Mapping[str, str] = {}
    files: Mapping[str, str | Callable[[Machine], str]] = {}
    reads: tuple[str, ...] = ()


class Launch(Struct, frozen=True):
    """An app that should be open when the agent starts.

    Attributes:
        app: Its name, for a person.
        command: What opens it. A word that starts with `~/` is a path.
        systems: Where that command applies.
        first_start: What more it takes on a private desktop; as `module:name`, loaded only there.
        desktop_only: Open it only there. Elsewhere the agent opens the one that it prefers.
    """

    app: str
    command: tuple[str, ...]
    systems: tuple[System, ...] = SYSTEMS
    first_start: FirstStart | str | None = None
    desktop_only: bool = False


class Instance(Struct, Generic[V], frozen=True, kw_only=True):
    """A task at a seed, on one system. Its `values` hold the answer: never show them."""

    task: Task[V]
    seed: int
    os: System
    values: V
    parameters: Mapping[str, str]

    @property
    def instruction(self) -> str:
        """What the agent is told."""
        wording = self.task.instruction
        return wording if isinstance(wording, str) else wording(self)

    def guarded(self, placed: Iterable[str]) -> list[str]:
        """Return those of some paths that are not among the task's `changes`."""
        changes = self.task.changes or ()
        named = changes(self) if callable(changes) else changes
        patterns = [fold(canonical(each), self.os) for each in named]

        def is_changed(path: str) -> bool:
            return any(path == p or below(path, p) or fnmatchcase(path, p) for p in patterns)

        return [path for path in placed if not is_changed(fold(path, self.os))]


class Task(Struct, Generic[V], frozen=True, kw_only=True, eq=False):
    """Everything about one task. `V` is the type of the values that a seed draws.

    Attributes:
        id: `family/slug`.
        catalog_id: Its id in the catalog that proposed it, accepted wherever `id` is.
        title: A few words for listings.
        revision: Raise it when episodes recorded earlier would no longer mean the same.
        oldest_revision: The earliest revision whose episodes it grades; by default, its own.
        difficulty: From 1 to 5.
        footing: The weakest ground that its checks stand on. `imported` is for a task of another
            benchmark, which has no proofs: reports keep it apart, and it runs only if named.
        platforms: Where the agent works.
        labels: What users filter and group by.
        needs: What `doctor` looks for on a machine.
        parameters: What the operator supplies.
        values: The type `V`, which msgspec must be able to store.
        draw: Draws the values. It runs at setup, and never again for that episode.
        instruction: What the agent is told, or a function that words it.
        setup: Puts the starting state in place.
        changes: The files among those that setup writes which the work, or the app, changes or
            removes: paths, folders or `fnmatch` patterns, or a function that gives them. The
            criteria must judge those; damage to any other costs the whole score. If it is left
            out, they are the files that the criteria read.
        launch: What starts open.
        collect: Gathers evidence, both before and after the agent works.
        undo: Reverses one change that `setup` announced with `Stage.on_reset`.
        criteria: Goals and guards, whose weights add up to 100, and any vetoes.
        all_or_nothing: Whether anything short of full marks scores 0.
        infers_guards: Whether a goal that the recorded start meets is graded as a guard.
        views: The views that its checks use through `Case.model`. Episodes need their plugins.
        rules: How the work may be done.
        proofs: Its `Proofs`, best as `module:name`, so that they load only for `prove`.
        sources: Files outside its plugin that give its answer away, for `run` to hide.
        demo: Whether `deskcheck demo` should prefer it.
    """

    id: str
    catalog_id: str | None = None
    title: str
    revision: int = 1
    oldest_revision: int | None = None
    difficulty: int
    footing: Footing
    platforms: tuple[Platform, ...]
    labels: Labels = Labels()
    needs: Sequence[Need] = ()
    parameters: Sequence[Parameter] = ()
    values: type[V]
    draw: Callable[[Dice], V]
    instruction: str | Callable[[Instance[V]], str]
    setup: Callable[[deskcheck.Stage[V]], object] | None = None
    changes: Sequence[str] | Callable[[Instance[V]], Iterable[str]] | None = None
    launch: Sequence[Launch] = ()
    collect: Callable[[deskcheck.Collector[V]], object] | None = None
    undo: Callable[[Machine, Instance[V], Any], None] | None = None
    criteria: Sequence[Criterion[V]]
    all_or_nothing: bool = False
    infers_guards: bool = False
    views: Sequence[str] = ()
    rules: Sequence[Rule] = ()
    proofs: str | deskcheck.proofs.Proofs[V] | None = None
    sources: Sequence[Path] = ()
    demo: bool = False

    def __post_init__(self) -> None:
        ids = [criterion.id for criterion in self.criteria]
        weights = [criterion.weight for criterion in self.criteria if criterion.kind != "veto"]
        scaled = {rule.effect.criterion for rule in self.rules if isinstance(rule.effect, Scale)}
        requirements = {
            "a list of paths as its changes": not isinstance(self.changes, str),
            "an id of the form family/slug, in lower case": _ID.fullmatch(self.id),
            "a difficulty from 1 to 5": 1 <= self.difficulty <= 5,
            "a platform": self.platforms and {*self.platforms} <= {*SYSTEMS, *_REACHED_FROM},
            "a goal": any(criterion.kind == "goal" for criterion in self.criteria),
            "positive weights that add up to 100": isclose(sum(weights), 100) and min(weights) > 0,
            "criteria with different ids": len(set(ids)) == len(ids),
            "the criteria that its rules scale": scaled <= set(ids),
        }
        if unmet := [need for need, met in requirements.items() if not met]:
            raise ValueError(f"task {self.id} needs {' and '.join(unmet)}")

    @property
    def family(self) -> str:
        """The first half of the id."""
        return self.id.partition("/")[0]

    @property
    def infers_changes(self) -> bool:
        """Whether each file that the criteria read counts as one of its `changes`."""
        return self.changes is None or self.infers_guards

    @property
    def systems(self) -> tuple[System, ...]:
        """The systems that its machine may run, those that it lists by name first."""
        named = [system for name in self.platforms for system in SYSTEMS if system == name]
        implied = [system for name in self.platforms for system in _REACHED_FROM.get(name, ())]
        return tuple(dict.fromkeys(named + implied))

    def dice(self, seed: int) -> Dice:
        """Return what `draw` is given at a seed."""
        return Dice(self.labels.twin_of or self.id, seed)

    def at(self, seed: int, os: System, parameters: Mapping[str, str] | None = None) -> Instance[V]:
        """Draw the instance for a seed.

        Raises:
            UsageError: A parameter is unknown, or a required one is missing.
        """
        given = dict(parameters or {})
        names = [parameter.name for parameter in self.parameters]
        if unknown := sorted(given.keys() - names):
            known = f"it takes {', '.join(names)}" if names else "it takes none"
            raise UsageError(f"{self.id} has no parameter {unknown[0]!r}: {known}")
        for parameter in self.parameters:
            if parameter.default is not None:
                given.setdefault(parameter.name, parameter.default)
            elif parameter.name not in given:
                raise UsageError(
                    f"{self.id} needs --set {parameter.name}=VALUE: {parameter.description}"
                )
        values = self.draw(self.dice(seed))
        return Instance(task=self, seed=seed, os=os, values=values, parameters=given)


class LazyTask(Struct, frozen=True):
    """A task's ids, and its source: `module:name`, or the absolute path of a task file."""

    id: str
    catalog_id: str | None
    source: str


def lazy_tasks(family: str, package: str, slugs: Mapping[str, str | None]) -> list[LazyTask]:
    """List tasks that are each the `task` of a module in `package`, named for the slug.

    Args:
        family: The first half of their ids.
        package: Holds `move_delivery.py` for the slug `move-delivery`.
        slugs: Each slug, with its catalog id or None.
    """
    return [
        LazyTask(f"{family}/{slug}", catalog_id, f"{package}.{slug.replace('-', '_')}:task")
        for slug, catalog_id in slugs.items()
    ]


def import_named(source: str) -> object:
    """Import the object that `module:name` stands for."""
    module, _, name = source.partition(":")
    return getattr(importlib.import_module(module), name)
