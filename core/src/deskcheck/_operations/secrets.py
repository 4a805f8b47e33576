"""What an agent must not get: the tasks' solutions, and the grader's credentials."""

from __future__ import annotations

import os
import sys
from collections.abc import Iterator, Sequence
from pathlib import Path
from types import ModuleType

from msgspec import Struct

from deskcheck._plugins.plugin import Plugin
from deskcheck._plugins.registry import Registry, default_registry


class Secrets(Struct, frozen=True):
    """What to keep from an agent, besides its episode.

    Attributes:
        variables: Names in the grader's environment.
        paths: Files and folders on the grader's computer.
    """

    variables: frozenset[str]
    paths: frozenset[Path]


def secrets(names: Sequence[str], *, registry: Registry | None = None) -> Secrets:
    """Return what to keep from an agent that attempts some tasks or families."""
    registry = registry or default_registry()
    named = [each for _, answer in registry.gather("credentials") for each in answer]
    variables = {each for each in named if isinstance(each, str)}
    paths = {each for each in named if isinstance(each, Path)}
    paths |= {Path(value) for name in variables if (value := os.environ.get(name))}
    for entry in registry.catalog.select(names):
        paths |= {*entry.task.sources, *(() if entry.file else _code_of(entry.owner))}
    own = (name for name in os.environ if name.startswith("DESKCHECK_"))
    return Secrets(frozenset({*variables, *own}), frozenset(path.absolute() for path in paths))


def _code_of(plugin: Plugin) -> Iterator[Path]:
    for module in (part for part in plugin.parts if isinstance(part, ModuleType)):
        package = sys.modules.get(module.__name__.partition(".")[0])
        places = getattr(package, "__path__", None) or [getattr(package, "__file__", None)]
        yield from map(Path, filter(None, places))
