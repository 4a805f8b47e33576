"""The tasks inside apps, one module each, and what any task in an app's windows has."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from functools import partial
from typing import Any, TypeVar

import deskcheck.needs
from deskcheck import Criterion, Labels, LazyTask, Task
from deskcheck_installers.apps import offer

V = TypeVar("V")

labels = partial(
    Labels,
    interfaces=("desktop",),
    gui_need="G2",
    gui_need_ordinary="G2",
    primitives=("click", "nav"),
    product="WP08",
)


def app_task(
    slug: str,
    *,
    among: Sequence[LazyTask] = offer.TASKS,
    needs: Sequence[deskcheck.needs.Need],
    withheld: Sequence[str] = (),
    wording: Callable[[V], str] | None = None,
    criteria: Sequence[Criterion[V]],
    **fields: Any,
) -> Task[V]:
    """Make a task that is done on a screen, with some tools `withheld`. The rest is as in `Task`.

    Its ids and its module of proofs follow from how it is listed `among` the plugin's tasks.
    `wording` gives an instruction that depends only on the values.
    """
    listed = next(each for each in among if each.id == f"installers/{slug}")
    blocked = [deskcheck.needs.withheld(withheld)] if withheld else []
    usual: dict[str, Any] = {"platforms": ("linux", "macos", "windows"), "changes": ()}
    if wording:
        usual["instruction"] = lambda instance: wording(instance.values)
    return Task(
        id=listed.id,
        catalog_id=listed.catalog_id,
        needs=[*needs, deskcheck.needs.display(), *blocked],
        criteria=criteria,
        proofs=listed.source.replace(".tasks.", ".proofs.").replace(":task", ":proofs"),
        **usual | fields,
    )
