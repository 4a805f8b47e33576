"""VS Code's command palette and Extensions view, as code-server shows them."""

from __future__ import annotations

from typing import Any

from deskcheck.proofs import Player
from deskcheck_kit.screen import awaiting, picture

_Box = tuple[int, int, int, int]

_INSTALL_BUTTON = (793, 60, 799, 74)
_NOTICE = (870, 742, 1200, 768)
_MORE_ACTIONS = (314, 62, 334, 76)
_FIRST_EXTENSION = (64, 166, 106, 208)
_DISABLE = (554, 180, 596, 194)
_AUTO_UPDATE = (684, 180, 698, 194)
_INK = 128
_LIST_SHARE = 0.005


def begin_from_the_palette(player: Player[Any]) -> None:
    """Run Install from VSIX by its name."""
    with awaiting(player, "the palette", _LIST_SHARE):
        player.press("F1")
    player.type("Install from VSIX")
    player.press("Return")
    _await(player, "the file picker", _INSTALL_BUTTON)


def begin_from_the_menu(player: Player[Any]) -> None:
    """Run Install from VSIX, which is last in the menu of the Extensions view."""
    player.press("ctrl+shift+x")
    _await(player, "the Extensions view", _MORE_ACTIONS)
    with awaiting(player, "its menu", _LIST_SHARE):
        _click(player, _MORE_ACTIONS)
    player.press("End Return")
    _await(player, "the file picker", _INSTALL_BUTTON)


def pick(player: Player[Any], file: str) -> None:
    """Give a file to the picker, which starts in the home, and wait until it is installed."""
    player.type(file.removeprefix("~/"))
    player.press("Return")
    _await(player, "the notice that it is installed", _NOTICE)


def open_the_extension(player: Player[Any]) -> None:
    """Open the page of the first extension in the Extensions view."""
    _await(player, "the extension's row", _FIRST_EXTENSION)
    _click(player, _FIRST_EXTENSION)
    _await(player, "its page", _DISABLE)


def flip_auto_update(player: Player[Any]) -> None:
    """Tick or untick the box on that page."""
    _click(player, _AUTO_UPDATE)


def disable(player: Player[Any]) -> None:
    """Press Disable on that page."""
    _click(player, _DISABLE)


def _click(player: Player[Any], box: _Box) -> None:
    left, top, right, bottom = box
    player.click(((left + right) // 2, (top + bottom) // 2))


def _await(player: Player[Any], what: str, box: _Box) -> None:
    """Wait for something dark to be drawn in a blank part of the screen."""
    player.until(what, lambda now: any(picture(now).crop(box).convert("L").histogram()[:_INK]))
    player.act("screenshot")
