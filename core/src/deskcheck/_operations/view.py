"""`view`: showing a file as its reader sees it."""

from __future__ import annotations

from collections.abc import Callable
from os import PathLike
from pathlib import Path
from typing import Any, TypeVar

import msgspec

from deskcheck._errors import BadEvidence, GraderError, UsageError
from deskcheck._operations.run import log
from deskcheck._plugins.plugin import Plugin
from deskcheck._plugins.registry import Registry, default_registry
from deskcheck._plugins.views import View, ViewedFile
from deskcheck.limits import timed
from deskcheck.pointers import Dangling, follow

T = TypeVar("T")


def view(
    file: str | PathLike[str],
    pointer: str = "",
    *,
    raw: bool = False,
    kind: str | None = None,
    registry: Registry | None = None,
) -> Any:
    """Return a file's typed model, as plain lists and dicts.

    Args:
        file: A file, or a folder that an app treats as one thing.
        pointer: A part of it, as `deskcheck.pointers` names one.
        raw: Give the structure as it is stored instead.
        kind: The view to use, if not the one that recognises the file.
        registry: The plugins to use.
    """
    model = _apply(file, kind, registry, lambda v: v.raw if raw else v.read, "stored structure")
    plain, steps = msgspec.json.decode(msgspec.json.encode(model)), pointer.removeprefix("/")
    try:
        return follow(plain, f"/{steps}" if steps else "")
    except (Dangling, ValueError) as error:
        raise UsageError(str(error)) from error


def picture(
    file: str | PathLike[str], *, kind: str | None = None, registry: Registry | None = None
) -> bytes:
    """Return a file drawn as a PNG, where its view can draw. The arguments are `view`'s."""
    return _apply(file, kind, registry, lambda each: each.picture, "picture")


def _apply(
    file: str | PathLike[str],
    kind: str | None,
    registry: Registry | None,
    choose: Callable[[View], Callable[[ViewedFile], T] | None],
    product: str,
) -> T:
    subject = ViewedFile(Path(file))
    views = (registry or default_registry()).views
    try:
        subject.path.stat()
        _ = subject.head
    except OSError as error:
        raise UsageError(f"cannot read {file}: {error.strerror}") from error
    fitting = _fitting(subject, views, kind)
    if not fitting:
        known = ", ".join(sorted(each.name for _, each in views)) or "none"
        lack = f"is called {kind!r}" if kind else f"recognises {file}"
        raise UsageError(f"no installed view {lack}: name one with --as (installed: {known})")
    for plugin, each in fitting:
        if (produce := choose(each)) is not None:
            try:
                with timed("reading it"), plugin.blamed(f"view {each.name}"):
                    return produce(subject)
            except BadEvidence as error:
                raise UsageError(f"cannot read {file} as {each.name}: {error}") from error
    raise UsageError(f"the view {fitting[0][1].name} gives no {product}: leave that option out")


def _fitting(
    subject: ViewedFile, views: list[tuple[Plugin, View]], kind: str | None
) -> list[tuple[Plugin, View]]:
    """Return the views that may show a file, the best first."""
    if kind is not None:
        return [(plugin, each) for plugin, each in views if each.name == kind]
    by_content = [offer for offer in views if _accepts(*offer, subject)]
    by_name = [offer for offer in views if subject.suffix in offer[1].suffixes]
    return sorted(by_content + by_name, key=lambda offer: offer[1].generic)


def _accepts(plugin: Plugin, candidate: View, subject: ViewedFile) -> bool:
    try:
        with plugin.blamed(f"view {candidate.name}"):
            return candidate.accepts is not None and candidate.accepts(subject)
    except GraderError as error:
        log.warning("%s", error)
        return False
    except BadEvidence:
        return False
