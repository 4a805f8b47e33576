"""What a system's driver gives the shared walk, and the few things that all drivers need."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Sequence
from importlib import import_module
from typing import Any, Protocol, TypeVar

from deskcheck import UiNode, Unavailable

T = TypeVar("T")

CALL_SECONDS = 5.0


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
"""Lists one app's top-level windows, afresh at each call, until the driver's job is over."""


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


def node(
    role: object,
    name: object,
    id: object,
    value: object,
    box: Sequence[float] | None,
    extra: dict[str, object],
    **states: object,
) -> UiNode:
    """Describe an element in plain values, without an empty box or extra, or a false state."""
    left, top, width, height = map(float, box or (0, 0, 0, 0))
    return UiNode(
        role=_text(role),
        name=_text(name),
        id=_text(id),
        value=None if value is None else _text(value),
        bounds=(left, top, width, height) if width > 0 and height > 0 else None,
        states=tuple(state for state, holds in states.items() if holds),
        extra={key: _text(each) for key, each in extra.items() if each},
    )


def _text(value: object) -> str:
    """Return a value as a `str` that JSON can hold: no subclass, and no lone surrogate."""
    if value is None:
        return ""
    text = f"{value:.15g}" if isinstance(value, float) else str(value)
    return text.encode("utf-16", "surrogatepass").decode("utf-16", "replace")
