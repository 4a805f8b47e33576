"""`new`: writing a plugin to start from."""

from __future__ import annotations

import re
from os import PathLike
from pathlib import Path
from string import Template

from msgspec import Struct

from deskcheck._errors import UsageError
from deskcheck._plugins.registry import Registry, default_registry
from deskcheck.hookspecs import API_VERSION

_TEMPLATE = Path(__file__).parent.parent / "_template"
_LONGEST_NAME = 30


class NewPlugin(Struct, frozen=True):
    """A plugin that was written: its family's name, and its folder."""

    family: str
    folder: str


def new(
    name: str, folder: str | PathLike[str] | None = None, *, registry: Registry | None = None
) -> NewPlugin:
    """Write an installable plugin with a reader, a task, proofs and tests.

    Args:
        name: The family's name, such as `my_app` or `my-app`.
        folder: A new or empty folder; by default, `name` in the current one.
        registry: The plugins whose names are taken.
    """
    family = re.sub("^deskcheck_", "", name.lower().replace("-", "_"))
    if not re.fullmatch("[a-z][a-z0-9]*(_[a-z0-9]+)*", family) or len(family) > _LONGEST_NAME:
        raise UsageError(
            f"{name!r} cannot name a plugin: use up to {_LONGEST_NAME} letters, digits and "
            "underscores, starting with a letter, and give any path as --out"
        )
    if family in (registry or default_registry()).plugins:
        raise UsageError(f"a plugin called {family} is installed already: choose another name")
    target = Path(name if folder is None else folder)
    words = {"family": family, "dashed": family.replace("_", "-"), "api": API_VERSION}
    try:
        if target.exists() and (not target.is_dir() or any(target.iterdir())):
            raise UsageError(f"{target} is already there: choose another name, or give --out")
        for source in sorted(_TEMPLATE.rglob("*.in")):
            relative = source.relative_to(_TEMPLATE).with_suffix("").as_posix()
            path = target / relative.replace("package/", f"src/deskcheck_{family}/")
            path.parent.mkdir(parents=True, exist_ok=True)
            path.write_text(Template(source.read_text("utf-8")).substitute(words), "utf-8")
    except OSError as error:
        raise UsageError(f"cannot write {target}: {error.strerror}") from error
    return NewPlugin(family, str(target))
