"""Declaring a task whose state is in a web service, and its veto on damage."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Mapping
from typing import Any, TypeVar, get_type_hints

from deskcheck import Dice, Labels, Outcome, Task, all_of

V = TypeVar("V")


def web_task(
    slug: str,
    *,
    family: str,
    catalog: Mapping[str, str],
    draw: Callable[[Dice], V],
    instruction: str | Callable[[V], str],
    **fields: Any,
) -> Task[V]:
    """Make a task from the fields of `Task` and of `Labels`. A family fills in those it shares.

    The instruction is worded from what `draw` returns. The proofs' module is named for the slug.
    """
    labels = {name: fields.pop(name) for name in Labels.__struct_fields__ if name in fields}
    return Task(
        id=f"{family}/{slug}",
        catalog_id=catalog[slug],
        footing="documented",
        labels=Labels(**labels),
        values=get_type_hints(draw)["return"],
        draw=draw,
        instruction=(lambda at: instruction(at.values)) if callable(instruction) else instruction,
        changes=(),
        proofs=f"deskcheck_{family}.proofs.{slug.replace('-', '_')}:proofs",
        **fields,
    )


def unharmed(expected: str, harms: Iterable[tuple[str, str]]) -> Outcome:
    """Judge that no harm was done, given the words and the place of each."""
    outcomes = [Outcome(0, expected, words, where) for words, where in harms]
    return all_of(*outcomes) if outcomes else Outcome(1, expected, "as expected")
