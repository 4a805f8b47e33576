"""Declaring a family's tasks from a template, which says once what they share."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Sequence
from typing import Any, Generic, Literal, Required, TypedDict, TypeVar, Unpack, get_type_hints

from msgspec import Struct
from msgspec.structs import asdict, replace

from deskcheck import (
    Collector,
    Criterion,
    Dice,
    Family,
    Instance,
    Labels,
    Launch,
    LazyTask,
    Machine,
    Parameter,
    Rule,
    Stage,
    Task,
)
from deskcheck.needs import Need

T = TypeVar("T")
V = TypeVar("V")

Steps = Callable[[T], object] | Sequence[Callable[[T], object]]
"""A function, or several that are called in turn."""


class Shared(TypedDict, Generic[V], total=False):
    """The fields of `Task` that a template may hold."""

    revision: int
    oldest_revision: int
    footing: Literal["live", "real-files", "documented"]
    platforms: tuple[Literal["linux", "macos", "windows", "web", "android", "ios"], ...]
    labels: Labels
    needs: Sequence[Need]
    parameters: Sequence[Parameter]
    setup: Steps[Stage[V]]
    changes: Sequence[str] | Callable[[Instance[V]], Iterable[str]]
    launch: Sequence[Launch]
    collect: Steps[Collector[V]]
    undo: Callable[[Machine, Instance[V], Any], None]
    rules: Sequence[Rule]
    proofs: str


class Own(Shared[V], total=False):
    """Those fields, and the two that every task gives."""

    title: Required[str]
    difficulty: Required[int]


class OfInstance(Struct, Generic[V], frozen=True):
    """An instruction that depends on the system or the parameters, and not only on the values."""

    word: Callable[[Instance[V]], str]


class Template:
    """What some tasks of a `family` share.

    A field that a task or a variant gives replaces the template's. Labels are replaced one by one.
    """

    def __init__(self, family: Family, /, **shared: Unpack[Shared[Any]]) -> None:
        self._family = family
        self._shared = shared

    def but(self, family: Family | None = None, /, **changes: Unpack[Shared[Any]]) -> Template:
        """Return a variant, which may be for the tasks of another family."""
        return Template(family or self._family, **self._with({**changes}))

    def task(
        self,
        slug: str,
        *,
        draw: Callable[[Dice], V],
        instruction: str | Callable[[V], str] | OfInstance[V],
        criteria: Sequence[Criterion[V]],
        **own: Unpack[Own[V]],
    ) -> Task[V]:
        """Make the task that the family lists, by `lazy_tasks`, under a slug.

        Its values are of the type that `draw` is annotated to return. If its module is
        `tasks.name`, its proofs are the `proofs` of the module `proofs.name`.
        """
        lazy = (each for each in self._family.tasks() if isinstance(each, LazyTask))
        listed = {each.id.partition("/")[2]: each for each in lazy}[slug]
        module = listed.source.partition(":")[0].replace(".tasks.", ".proofs.")
        fields = {"proofs": f"{module}:proofs", **self._with({**own})}
        for name in fields.keys() & {"setup", "collect"}:
            fields[name] = _in_turn(fields[name])
        return Task(
            id=listed.id,
            catalog_id=listed.catalog_id,
            values=get_type_hints(draw)["return"],
            draw=draw,
            instruction=_worded(instruction),
            criteria=criteria,
            **fields,
        )

    def _with(self, changes: dict[str, Any]) -> dict[str, Any]:
        usual, own = self._shared.get("labels", Labels()), changes.get("labels", Labels())
        given = {name: value for name, value in asdict(own).items() if value}
        return {**self._shared, **changes, "labels": replace(usual, **given)}


def _in_turn(steps: Steps[T]) -> Callable[[T], object]:
    return steps if callable(steps) else lambda context: [step(context) for step in steps]


def _worded(text: str | Callable[[V], str] | OfInstance[V]) -> str | Callable[[Instance[V]], str]:
    if isinstance(text, OfInstance):
        return text.word
    return text if isinstance(text, str) else lambda instance: text(instance.values)
