"""The Windows tasks, one module each, and what they have in common."""

from __future__ import annotations

from collections.abc import Callable, Collection, Sequence
from typing import Any, TypeVar

from deskcheck import Collector, Criterion, Task
from deskcheck_installers.apps.tasks import app_task, labels
from deskcheck_installers.windows import blank_disk, bystanders, offer
from deskcheck_installers.windows.evidence import software

__all__ = ["labels", "windows_task"]

V = TypeVar("V")


def windows_task(
    slug: str,
    *,
    collect: Callable[[Collector[V]], None],
    criteria: Sequence[Criterion[V]],
    named: Callable[[V], Collection[str]] = lambda _: (),
    **fields: Any,
) -> Task[V]:
    """Make a task that records all the software, and vetoes harm to any that is not `named`."""

    def collect_all(evidence: Collector[V]) -> None:
        software.collect(evidence)
        collect(evidence)

    fields.setdefault("changes", (blank_disk.START,))
    return app_task(
        slug,
        among=offer.TASKS,
        platforms=("windows",),
        collect=collect_all,
        criteria=[*criteria, bystanders.kept(named)],
        **fields,
    )
