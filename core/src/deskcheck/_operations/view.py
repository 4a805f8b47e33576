"""`view`: showing a file as its reader sees it, or an episode."""

from __future__ import annotations

import os
from os import PathLike
from pathlib import Path
from typing import Any, Literal

import msgspec

from deskcheck._episodes.episode import Episode, episodes_under
from deskcheck._errors import BadEvidence, GraderError, UsageError, log
from deskcheck._operations.story import story
from deskcheck._plugins.plugin import Plugin
from deskcheck._plugins.registry import Registry, default_registry
from deskcheck._plugins.views import View, ViewedFile
from deskcheck.limits import capped
from deskcheck.pointers import Dangling, follow


def view(
    file: str | PathLike[str],
    pointer: str = "",
    *,
    raw: bool = False,
    kind: str | None = None,
    registry: Registry | None = None,
) -> Any:
    """Return a file's typed model, or an episode's `Story`, as plain lists and dicts.

    Args:
        file: A file, a folder that an app treats as one thing, or an episode.
        pointer: A part of it, as `deskcheck.pointers` names one.
        raw: Give the structure as it is stored instead.
        kind: The view to use, if not the one that recognises the file.
        registry: The plugins to use.
    """
    if (episode := episode_at(file)) and not (raw or kind):
        shown = msgspec.json.encode(story(episode))
    else:
        shown = capped(_show, file, kind, registry or default_registry(), "raw" if raw else "read")
    plain, steps = msgspec.json.decode(shown), pointer.removeprefix("/")
    try:
        return follow(plain, f"/{steps}" if steps else "")
    except (Dangling, ValueError) as error:
        raise UsageError(str(error)) from error


def episode_at(path: str | PathLike[str]) -> Path | None:
    """Return the episode that a folder is, or holds as an attempt of `run` does."""
    return next((each for each in (Path(path), Path(path, "episode")) if _is_episode(each)), None)


def picture(
    file: str | PathLike[str], *, kind: str | None = None, registry: Registry | None = None
) -> bytes:
    """Return a file drawn as a PNG, where its view can draw. The arguments are `view`'s."""
    return capped(_show, file, kind, registry or default_registry(), "picture")


def _is_episode(folder: Path) -> bool:
    """Other folders have a `manifest.json` too, such as a browser's extensions."""
    episode = Episode(folder)
    return os.path.isdir(episode.evidence.folder) and episode.exists  # noqa: PTH112 - never raises


def _show(
    file: str | PathLike[str],
    kind: str | None,
    registry: Registry,
    way: Literal["read", "raw", "picture"],
) -> bytes:
    """Return the JSON or the PNG that the best view makes of a file."""
    subject, views = ViewedFile(Path(file)), registry.views
    try:
        subject.path.stat()
        _ = subject.head
    except OSError as error:
        raise UsageError(f"cannot read {file}: {error.strerror}") from error
    fitting = _fitting(subject, views, kind)
    if not fitting and not kind and any(map(_is_episode, episodes_under(subject.path))):
        raise UsageError(f"{file} holds episodes: name one, or use `deskcheck report --html`")
    if not fitting:
        known = ", ".join(sorted(each.name for _, each in views)) or "none"
        lack = f"is called {kind!r}" if kind else f"recognises {file}"
        raise UsageError(f"no installed view {lack}: name one with --as (installed: {known})")
    for plugin, each in fitting:
        if (produce := getattr(each, way)) is not None:
            try:
                with plugin.blamed(f"view {each.name}"):
                    shown = produce(subject)
                    return bytes(shown) if way == "picture" else msgspec.json.encode(shown)
            except BadEvidence as error:
                raise UsageError(f"cannot read {file} as {each.name}: {error}") from error
    product = "picture" if way == "picture" else "stored structure"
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
