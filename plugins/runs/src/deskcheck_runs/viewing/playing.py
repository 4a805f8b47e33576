"""`play`: a person does a task in a browser."""

from __future__ import annotations

import secrets
from collections.abc import Callable, Mapping
from contextlib import ExitStack
from os import PathLike
from pathlib import Path

import deskcheck
from deskcheck import Verdict
from deskcheck_desktop.desktop import Desktop
from deskcheck_runs.viewing import requirements
from deskcheck_runs.viewing.opening import open_browser, private_folder
from deskcheck_runs.viewing.scenes import Game, Result, Scene
from deskcheck_runs.viewing.server import serving
from deskcheck_runs.viewing.site import Site


def play(
    task: str,
    *,
    seed: int | None = None,
    episode: str | PathLike[str] | None = None,
    parameters: Mapping[str, str] | None = None,
    labels: Mapping[str, str] | None = None,
    port: int = 0,
    browser: bool = True,
    announce: Callable[[str], object] = print,
) -> Verdict:
    """Set a task up on a private desktop, serve it as a page, and grade when the person is done.

    Args:
        task: An id, a catalog id or a task file.
        seed: By default, one that is hard to guess.
        episode: Where to keep the episode. By default it is deleted.
        parameters: What only the operator knows.
        labels: Copied into the verdict. `player` is always `person`, as `agent` is by default.
        port: The port on loopback. By default, any that is free.
        browser: Whether to open the page, if this computer has a screen.
        announce: Is told the page's address, which is a secret, once the task is ready.
    """
    info = deskcheck.show(task)
    requirements.require(task)
    scenes: list[Scene] = []
    with ExitStack() as stack:
        private, desktop = stack.enter_context(private_folder()), Desktop()
        folder, game = Path(episode or private / "episode"), Game(desktop.computer)
        address = stack.enter_context(serving(Site(lambda: scenes, game), port))
        deskcheck.setup(
            task,
            stack.enter_context(desktop).address,
            folder,
            seed=secrets.randbits(53) if seed is None else seed,
            parameters=parameters,
            labels={"agent": "person", **(labels or {}), "player": "person"},
        )
        stack.callback(deskcheck.reset, folder)
        scenes.append(Scene.of(desktop.screen(), folder))
        announce(address)
        if browser:
            open_browser(address, private)
        verdict = deskcheck.collect_and_grade(folder, message=game.message.result())
        described = {each.id: each.description for each in (*info.criteria, *info.vetoes)}
        game.show(Result(verdict, described))
    return verdict
