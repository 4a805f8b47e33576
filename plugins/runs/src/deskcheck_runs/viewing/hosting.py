"""A person works a desktop in a browser, and what they do is kept as actions."""

from __future__ import annotations

from collections.abc import Callable
from operator import itemgetter
from pathlib import Path

from deskcheck_desktop import Desktop
from deskcheck_runs.viewing import gestures, requirements
from deskcheck_runs.viewing.opening import open_browser, private_folder
from deskcheck_runs.viewing.scenes import Game, Scene
from deskcheck_runs.viewing.server import serving
from deskcheck_runs.viewing.site import Site


def host(
    desktop: Desktop,
    episode: Path,
    *,
    heading: str,
    port: int = 0,
    browser: bool = True,
    announce: Callable[[str], object] = print,
) -> list[dict[str, object]]:
    """Serve a desktop as a page until the person is done, and return what they did.

    Args:
        desktop: One that has been started. It is left running.
        episode: The episode that was set up on it, which has the instruction.
        heading: What the person is to do this time, shown above the instruction.
        port: The port on loopback. By default, any that is free.
        browser: Whether to open the page, if this computer has a screen.
        announce: Is told the page's address, which is a secret.

    Returns:
        Actions of Anthropic's computer tool, in order.
    """
    requirements.require()
    scenes, game = [Scene.of(desktop.screen(), episode)], Game(desktop.computer, heading)
    with private_folder() as private, serving(Site(lambda: scenes, game), port) as address:
        announce(address)
        if browser:
            open_browser(address, private)
        game.message.result()
        game.show("recorded")
    return gestures.actions(sorted(game.events, key=itemgetter(0)))
