"""One of their tasks, as one of ours."""

from __future__ import annotations

import pkgutil
from collections.abc import Callable
from typing import Any

from deskcheck import Labels, Task, goal
from deskcheck.needs import Need
from deskcheck_opencomputer.apps import APPS
from deskcheck_opencomputer.checkout import Source

FAMILY = "opencomputer"

_DESKTOP = Need("a private desktop", "Use --machine desktop.", lambda machine: machine.is_desktop)


def task_of(source: Source) -> Task[str]:
    """Make a task whose checks weigh the same. Every seed gives the same instance."""
    spec, app = source.spec, APPS[source.spec.app]
    weight = 100 / len(spec.verification)
    # Their descriptions state the answers, so a criterion is described by its command's name.
    names = [check.name for check in spec.verification]
    return Task(
        id=f"{FAMILY}/{spec.id}",
        title=spec.id.replace("_", " ").capitalize(),
        difficulty=spec.metadata.estimated_difficulty,
        footing="imported",
        platforms=("linux",),
        labels=Labels(apps=(app.name,), interfaces=("desktop",)),
        needs=[_DESKTOP, *app.needs],
        values=str,
        draw=lambda _: source.fingerprint,
        instruction=spec.task,
        setup=_later("staging:setup", source),
        changes=["~", "/tmp"],  # they do not say which inputs the work leaves alone
        launch=[app.launch([each.path for each in spec.env.files])],
        collect=_later("staging:collect", source),
        criteria=[
            goal(f"check-{number + 1}", weight, name, _later("judging:judge", source, number))
            for number, name in enumerate(names)
        ],
        infers_guards=True,
        sources=[source.root],
    )


def _later(name: str, *given: object) -> Callable[[Any], Any]:
    """Bind a function's first arguments, and import it only when it is called."""
    return lambda context: pkgutil.resolve_name(f"{__package__}.{name}")(*given, context)
