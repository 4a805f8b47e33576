"""Showing a task's input on a private desktop, in programs that can neither edit nor save it."""

from __future__ import annotations

import re
from collections.abc import Mapping
from pathlib import PurePosixPath

from deskcheck import FirstStart, Launch, needs

TEXT_NEED = needs.app(
    "gxmessage",
    "gxmessage",
    fix="Install the package gxmessage.",
    packages=("gxmessage", "fonts-dejavu-core"),
)
PICTURE_NEED = needs.app("feh", "feh", fix="Install the package feh.", packages=("feh",))

# An action that is named without a key has none. Escape would quit, and the others write files.
_UNBOUND_IN_FEH = {"~/.config/feh/keys": "quit\ndelete\nsave_image\nsave_filelist\n"}


def text(path: str, font: str = "DejaVu Sans 11") -> Launch:
    """Show a short text, which can be selected and copied, at the bottom right of the screen."""
    looks = ("-geometry", "420x310+850+455", "-font", font, "-wrap", "-buttons", "")
    return _showing(path, ("gxmessage", "-title", _name(path), *looks, "-file"))


def picture(path: str, width: int = 540) -> Launch:
    """Show a picture at the left of the screen, in a window so many pixels wide."""
    looks = ("--geometry", f"{width}x730+0+0", "--scale-down", "--no-menus")
    return _showing(path, ("feh", "--title", _name(path), *looks), _UNBOUND_IN_FEH)


def _showing(path: str, command: tuple[str, ...], files: Mapping[str, str] = {}) -> Launch:
    first_start = FirstStart(window=re.escape(_name(path)), maximised=False, files=files)
    return Launch(_name(path), (*command, path), first_start=first_start)


def _name(path: str) -> str:
    return PurePosixPath(path).name
