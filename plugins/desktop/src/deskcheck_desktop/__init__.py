"""A private Linux desktop for each episode, and the sandbox in which an agent works it.

Every command imports this package, as does each desktop's keeper, so its API loads on first use.
"""

from importlib import import_module
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from deskcheck_desktop.client import Action, Computer, connect
    from deskcheck_desktop.desktop import Desktop
    from deskcheck_desktop.wire import Observation

__all__ = ["Action", "Computer", "Desktop", "Observation", "connect"]


def __getattr__(name: str) -> object:
    if name not in __all__:
        raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
    module = "desktop" if name == "Desktop" else "client"
    return getattr(import_module(f"{__name__}.{module}"), name)
