"""`new`: writing a plugin to start from."""

from __future__ import annotations

import re
import shutil
from os import PathLike
from pathlib import Path
from string import Template

from msgspec import Struct

from deskcheck._errors import UsageError
from deskcheck._plugins.registry import Registry, default_registry
from deskcheck._plugins.suites import task_file_at
from deskcheck.hookspecs import API_VERSION

_TEMPLATES = Path(__file__).parent.parent / "_template"
_LONGEST_NAME = 30


class NewPlugin(Struct, frozen=True):
    """A plugin that was written: its family's name, and its folder."""

    family: str
    folder: str


def new(
    name: str,
    folder: str | PathLike[str] | None = None,
    *,
    tasks: str | PathLike[str] | None = None,
    registry: Registry | None = None,
) -> NewPlugin:
    """Write an installable plugin with a reader, a task, proofs and tests.

    Args:
        name: The family's name, such as `my_app` or `my-app`.
        folder: A new or empty folder; by default, `name` in the current one.
        tasks: A folder of task files, or one task's folder, for it to ship in place of that task.
        registry: The plugins whose names are taken.
    """
    family = re.sub("^deskcheck_", "", name.lower().replace("-", "_"))
    if not re.fullmatch("[a-z][a-z0-9]*(_[a-z0-9]+)*", family) or len(family) > _LONGEST_NAME:
        raise UsageError(
            f"{name!r} cannot name a plugin: use up to {_LONGEST_NAME} letters, digits and "
            "underscores, starting with a letter, and give any path as --out"
        )
    registry = registry or default_registry()
    if family in registry.plugins:
        raise UsageError(f"a plugin called {family} is installed already: choose another name")
    target = Path(name if folder is None else folder)
    words = {"family": family, "dashed": family.replace("_", "-"), "api": API_VERSION}
    package = f"src/deskcheck_{family}/"
    if tasks is not None:
        _require_shippable(Path(tasks), target, registry)
    try:
        if target.exists() and (not target.is_dir() or any(target.iterdir())):
            raise UsageError(f"{target} is already there: choose another name, or give --out")
        for template in (_TEMPLATES / "any", _TEMPLATES / ("files" if tasks else "python")):
            for source in sorted(template.rglob("*.in")):
                relative = source.relative_to(template).with_suffix("").as_posix()
                path = target / relative.replace("package/", package)
                path.parent.mkdir(parents=True, exist_ok=True)
                path.write_text(Template(source.read_text("utf-8")).substitute(words), "utf-8")
        if tasks is not None:
            inner = Path(tasks).resolve().name if task_file_at(Path(tasks)) else ""
            shutil.copytree(tasks, target / package / "tasks" / inner)
    except OSError as error:
        raise UsageError(f"cannot write {target}: {error.strerror}") from error
    return NewPlugin(family, str(target))


def _require_shippable(tasks: Path, target: Path, registry: Registry) -> None:
    if not tasks.is_dir():
        raise UsageError(f"{tasks} is not a folder: give --tasks the one that holds your tasks")
    if target.resolve().is_relative_to(tasks.resolve()):
        raise UsageError(f"the plugin cannot be written inside {tasks}: give another --out")
    for entry in registry.catalog.select([str(tasks.absolute())]):
        for source in entry.task.sources:
            if not source.resolve().is_relative_to(tasks.resolve()):
                raise UsageError(f"{entry.name} uses {source}: move that into {tasks}")
