"""Wine's Task Manager, and its Add/Remove Programs."""

from __future__ import annotations

from typing import Any

from deskcheck.proofs import Player, Point
from deskcheck_installers.windows.proofs.by_hand.focus import answer_box, await_window
from deskcheck_kit.screen import picture

_PROCESSES_TAB = (550, 249)
_BASELINES = range(297, 530, 13)
_NAME_X, _ELLIPSIS_XS = 490, range(557, 566)
_FIRST_PROGRAM, _REMOVE = (100, 208), (400, 356)
_UNINSTALLER = (430, 271)
_CLOSE_LABEL = (780, 506, 825, 517)
_BLACK = 0


def end_residents(player: Player[Any], *, from_menu: bool = False) -> None:
    """End the two processes whose names are too long for their column.

    By the button the tray goes first, and from the menu the service.
    """
    player.click(_PROCESSES_TAB)
    for left in (2, 1):
        rows = _await_rows(player, left)
        if from_menu:
            player.click(rows[0], "right")
            player.press("e")
        else:
            player.click(rows[-1])
            player.press("alt+e")
        answer_box(player, "the warning")
    player.until("both to be gone", lambda screen: not _long_names(screen))


def start_uninstaller(player: Player[Any]) -> None:
    """Ask for the one program that is listed to be removed."""
    player.click(_FIRST_PROGRAM)
    player.click(_REMOVE)


def uninstall(player: Player[Any], *, keep_settings: bool) -> None:
    """Go through the uninstaller, and close it."""
    start_uninstaller(player)
    await_window(player, "the uninstaller", _UNINSTALLER)
    player.press("Return")
    answer_box(player, "the question", "alt+y" if keep_settings else "alt+n")
    player.until("the uninstaller to end", _can_be_closed)
    player.press("Return")


def _can_be_closed(screen: bytes) -> bool:
    """Whether the last button is no longer greyed out."""
    return _BLACK in picture(screen).crop(_CLOSE_LABEL).convert("L").tobytes()


def _await_rows(player: Player[Any], count: int) -> list[Point]:
    def listed(screen: bytes) -> list[Point] | None:
        return rows if len(rows := _long_names(screen)) == count else None

    return player.until(f"{count} long names", listed)


def _long_names(screen: bytes) -> list[Point]:
    image = picture(screen)
    dotted = (y for y in _BASELINES if len({image.getpixel((x, y)) for x in _ELLIPSIS_XS}) > 1)
    return [(_NAME_X, y - 3) for y in dotted]
