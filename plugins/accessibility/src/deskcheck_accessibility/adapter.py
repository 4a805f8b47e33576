"""What a system's driver gives the shared walk, and the few things that all drivers need."""

from __future__ import annotations

from collections.abc import Callable, Iterable
from importlib import import_module
from typing import Any, Protocol, TypeVar

from deskcheck import UiNode, Unavailable

T = TypeVar("T")


class Vanished(Exception):
    """The element no longer exists."""


class Element(Protocol):
    """A live element of an app. Every method may raise `Vanished` or `Unavailable`."""

    def describe(self) -> UiNode:
        """Return the element as it is now, without its children."""

    def virtual_count(self) -> int:
        """Return how many children it would make up on demand: 0 unless it is a list or grid."""

    def children(self) -> Iterable[Element]:
        """Return the elements directly inside it, in order."""

    def press(self) -> bool:
        """Run its default action, and return whether it has one and accepted it."""

    def select(self) -> bool:
        """Select it in its container, and return whether that was accepted."""

    def point_at(self, x: float, y: float) -> bool:
        """Move the pointer to a place on its screen, and return whether that was accepted."""


Windows = Callable[[], Iterable[Element]]
"""Lists one app's top-level windows, afresh at each call."""


class Driver(Protocol):
    """A system's module."""

    def run(self, app: str, job: Callable[[Windows], T]) -> T:
        """Connect to the system and run `job`, outside of which no element may be used."""


def load(module: str) -> Any:
    """Import a system's library, or say how to install it."""
    try:
        return import_module(module)
    except ImportError as error:
        raise Unavailable(
            f"Reading UI trees needs {module}, which cannot be imported ({error}). "
            "Install deskcheck-accessibility again."
        ) from error


def no_answer(who: str) -> Unavailable:
    """Return the error for a request that timed out."""
    return Unavailable(
        f"{who} did not answer in time. Wait until it responds, then try again.", retry=True
    )


def plain_text(value: object) -> str:
    """Return a value as a `str` that JSON can hold: no subclass, and no lone surrogate."""
    if value is None:
        return ""
    text = f"{value:.15g}" if isinstance(value, float) else str(value)
    return text.encode("utf-16", "surrogatepass").decode("utf-16", "replace")


def holding(**states: object) -> tuple[str, ...]:
    """Return the names of the states that hold."""
    return tuple(name for name, holds in states.items() if holds)


def present(fields: dict[str, object]) -> dict[str, str]:
    """Return the fields that have a value, as text."""
    return {key: plain_text(value) for key, value in fields.items() if value}


def box(
    left: float, top: float, width: float, height: float
) -> tuple[float, float, float, float] | None:
    """Return an element's bounds, or None if it covers nothing."""
    if width <= 0 or height <= 0:
        return None
    return float(left), float(top), float(width), float(height)
