"""Running commands in the terminal, and reading the hexadecimal numbers that they print."""

from __future__ import annotations

from string import hexdigits
from typing import Any

from deskcheck.proofs import Player
from deskcheck_kit.screen import picture

_TITLE_BAR = (900, 326)
_LEFT, _TOP = 3, 337
_WIDTH, _HEIGHT = 10, 19
_COLUMNS, _ROWS = 64, 12  # as much as is read


def numbers_from(player: Player[Any], *commands: str) -> list[str]:
    """Run commands, and return the digits with which each line of their output begins.

    Every digit is printed before and after them, which shows how it looks, and when they are done.
    """
    player.click(_TITLE_BAR)
    player.type(f"clear; d={hexdigits}; echo $d; {'; '.join(commands)}; echo $d\n")
    return player.until("the commands to end", _numbers)


def _numbers(screen: bytes) -> list[str] | None:
    first, *rest = _cells(screen)
    digits = dict(zip(first, hexdigits, strict=False))
    if len(digits) < len(hexdigits) or first not in rest:
        return None
    lines = ("".join(digits.get(cell, " ") for cell in row) for row in rest[: rest.index(first)])
    return [line.partition(" ")[0] for line in lines]


def _cells(screen: bytes) -> list[list[bytes]]:
    """Return the pixels of each character, less its edges, which a neighbour may touch."""
    image = picture(screen)
    lefts = range(_LEFT, _LEFT + _COLUMNS * _WIDTH, _WIDTH)
    return [
        [image.crop((x + 1, y, x + _WIDTH - 1, y + _HEIGHT)).tobytes() for x in lefts]
        for y in range(_TOP, _TOP + _ROWS * _HEIGHT, _HEIGHT)
    ]
