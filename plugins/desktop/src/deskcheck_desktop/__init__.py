"""A private Linux desktop for each episode, and the sandbox in which an agent works it.

Every command imports this package, as does each desktop's keeper, so its API loads on first use.
"""

from __future__ import annotations

from importlib import import_module
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from deskcheck_desktop.client import Action, Computer, connect
    from deskcheck_desktop.confinement import Access, Confinement
    from deskcheck_desktop.desktop import Desktop
    from deskcheck_desktop.wire import Observation

__all__ = ["Access", "Action", "Computer", "Confinement", "Desktop", "Observation", "connect"]

_HOMES = {
    "Access": "confinement",
    "Action": "client",
    "Computer": "client",
    "Confinement": "confinement",
    "Desktop": "desktop",
    "Observation": "wire",
    "connect": "client",
}


def __getattr__(name: str) -> object:
    if name not in _HOMES:
        raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
    return getattr(import_module(f"{__name__}.{_HOMES[name]}"), name)
