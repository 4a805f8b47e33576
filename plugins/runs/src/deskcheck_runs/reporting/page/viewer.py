"""`deskcheck view EPISODE`: a page that opens at one episode, or at two side by side."""

from __future__ import annotations

import os
import sys
from collections.abc import Sequence
from pathlib import Path

import click

import deskcheck
from deskcheck import UsageError
from deskcheck_runs.reporting.output import saving
from deskcheck_runs.reporting.page.build import one_file
from deskcheck_runs.reporting.summary import report

_NAME = "view.html"
_EPISODE_BYTES = 400_000_000  # a browser's longest string is not much more


def show(episodes: Sequence[Path], html: Path | None) -> Path:
    """Write the page, and return its path. Without one, it goes in the episode and is opened.

    An episode of a run has the verdict that the run stored. Any other is graded now.
    """
    if len({(story.task, story.seed) for story in map(deskcheck.story, episodes)}) > 1:
        raise UsageError("those episodes differ in task or seed: view each by itself")
    page = one_file(report(map(_graded, episodes)), episode_bytes=_EPISODE_BYTES, opened=True)
    path = html or episodes[0] / _NAME
    with saving(path, advice="name another place with --html") as file:
        file.write(page)
    has_screen = sys.platform != "linux" or {"DISPLAY", "WAYLAND_DISPLAY"} & os.environ.keys()
    if html is None and has_screen:
        click.launch(str(path.resolve()))
    return path


def _graded(episode: Path) -> Path:
    attempt = episode.resolve().parent
    is_of_run = episode.resolve().name == "episode" and (attempt / "verdict.json").is_file()
    return attempt if is_of_run else episode
