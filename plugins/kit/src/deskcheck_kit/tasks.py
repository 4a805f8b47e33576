"""Declaring a family's tasks from a template, which says once what they share."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Mapping, Sequence
from functools import partial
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


class Twin(Shared[V], total=False):
    """Those fields, and what else a twin may have of its own."""

    title: str
    difficulty: int
    criteria: Sequence[Criterion[V]]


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
        return Task(
            values=get_type_hints(draw)["return"],
            draw=draw,
            instruction=_worded(instruction),
            criteria=criteria,
            **self._fields(slug, {**own}),
        )

    def twin(
        self,
        slug: str,
        original: Task[V],
        *,
        reworded: Mapping[Any, str] = {},
        weights: Mapping[str, int] = {},
        **own: Unpack[Twin[V]],
    ) -> Task[V]:
        """Set a task in this template's app. Whatever neither gives is the original's.

        Args:
            slug: As for `task`.
            original: The task whose values, fixture and criteria it shares.
            reworded: Passages of the original's instruction, each with what replaces it. One that
                varies by seed is a `re.Pattern`.
            weights: New weights for some criteria. With 0, one that the app cannot meet is dropped.
            **own: What else differs.
        """
        fields = self._fields(slug, {**own})
        labels = _overlaid(original.labels, fields["labels"])
        fields["labels"] = replace(labels, control_pair=None, twin_of=original.id)
        criteria = [
            replace(each, weight=weights.get(each.id, each.weight))
            for each in fields.pop("criteria", original.criteria)
            if weights.get(each.id) != 0
        ]
        usual = {
            "title": f"{original.title}, in {labels.apps[0]}",
            "footing": "live",
            "oldest_revision": None,
            "instruction": partial(_reworded, original, reworded),
        }
        return replace(original, criteria=criteria, **(usual | fields))

    def _fields(self, slug: str, own: dict[str, Any]) -> dict[str, Any]:
        lazy = (each for each in self._family.tasks() if isinstance(each, LazyTask))
        listed = {each.id.partition("/")[2]: each for each in lazy}[slug]
        module = listed.source.partition(":")[0].replace(".tasks.", ".proofs.")
        fields = {"proofs": f"{module}:proofs", **self._with(own)}
        for name in fields.keys() & {"setup", "collect"}:
            fields[name] = _in_turn(fields[name])
        return fields | {"id": listed.id, "catalog_id": listed.catalog_id}

    def _with(self, changes: dict[str, Any]) -> dict[str, Any]:
        usual, own = self._shared.get("labels", Labels()), changes.get("labels", Labels())
        return {**self._shared, **changes, "labels": _overlaid(usual, own)}


def _overlaid(usual: Labels, own: Labels) -> Labels:
    return replace(usual, **{name: value for name, value in asdict(own).items() if value})


def _reworded(original: Task[V], passages: Mapping[Any, str], instance: Instance[V]) -> str:
    text = replace(instance, task=original).instruction
    for old, new in passages.items():
        kept = text.split(old) if isinstance(old, str) else old.split(text)[:: old.groups + 1]
        if len(kept) == 1:
            raise ValueError(f"the instruction of {original.id} does not say {old!r}")
        text = new.join(kept)
    return text


def _in_turn(steps: Steps[T]) -> Callable[[T], object]:
    return steps if callable(steps) else lambda context: [step(context) for step in steps]


def _worded(text: str | Callable[[V], str] | OfInstance[V]) -> str | Callable[[Instance[V]], str]:
    if isinstance(text, OfInstance):
        return text.word
    return text if isinstance(text, str) else lambda instance: text(instance.values)
