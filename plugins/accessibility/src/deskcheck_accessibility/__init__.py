"""Read and act on the accessibility trees of the machine that deskcheck runs on.

`walk` holds what all systems share. `atspi`, `ax` and `uia` each adapt one system to it, and
load their library only when they are used.
"""

from __future__ import annotations

from importlib import import_module
from types import ModuleType

from deskcheck import UiAction, UiNode, Unavailable
from deskcheck_accessibility import walk

_MODULES = {"linux": "atspi", "macos": "ax", "windows": "uia"}


def read_tree(system: str, app: str) -> UiNode | None:
    """Read the interface of an app.

    Args:
        system: `linux`, `macos` or `windows`.
        app: On Linux, the AT-SPI application name. On macOS, a bundle id or the app's name.
            On Windows, a top-level window's title or its process's image name.

    Returns:
        A node with the role `application` that holds the top-level windows of every running
        instance, or None if there is no such window. A container of too many virtual elements,
        such as a spreadsheet's grid, is left empty and has `children: omitted` in its `extra`.

    Raises:
        Unavailable: The tree could not be read.
        OverLimit: The tree is too large or too deep.
    """
    tree: UiNode | None = _driver(system).run(app, lambda windows: walk.read_tree(app, windows))
    return tree


def perform(system: str, app: str, action: UiAction) -> None:
    """Act on an element that `read_tree` would show, and give the app a moment to respond."""
    _driver(system).run(app, lambda windows: walk.perform(app, windows, action))


def _driver(system: str) -> ModuleType:
    """Return a system's module, whose `run(app, job)` gives the job the app's `Windows`."""
    if system not in _MODULES:
        raise Unavailable(f"UI trees cannot be read on {system}. Use Linux, macOS or Windows.")
    return import_module(f"{__name__}.{_MODULES[system]}")
