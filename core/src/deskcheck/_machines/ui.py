"""One shape for the accessibility trees of Linux, macOS and Windows, and for acting on them."""

from __future__ import annotations

from collections.abc import Iterator
from typing import Literal

from msgspec import Struct


class UiQuery(Struct, frozen=True, kw_only=True, omit_defaults=True):
    """Picks elements: every field that is given must be equal."""

    id: str | None = None
    role: str | None = None
    name: str | None = None

    def matches(self, node: UiNode) -> bool:
        """Whether `node` itself is such an element."""
        return (
            self.id in (None, node.id)
            and self.role in (None, node.role)
            and self.name in (None, node.name)
        )

    def __str__(self) -> str:
        fields = {"id": self.id, "role": self.role, "name": self.name}
        return ", ".join(f"{key}={value!r}" for key, value in fields.items() if value is not None)


class UiNode(Struct, frozen=True, kw_only=True, omit_defaults=True):
    """An element of an app's interface, in its system's own words.

    Attributes:
        role: The AT-SPI role name, the AXRole, or the UI Automation control type.
        name: The label that a screen reader would speak. It follows the display language.
        id: The identifier that the app's authors gave the element, if any.
        value: Its text or value.
        bounds: Left, top, width and height on the screen.
        states: Those of `checked`, `selected`, `expanded`, `focused`, `disabled`,
            `offscreen` and `topmost` that hold.
        extra: What only one system has, such as `class` on Windows or `subrole` on macOS.
        children: The elements inside it, in order.
    """

    role: str
    name: str = ""
    id: str = ""
    value: str | None = None
    bounds: tuple[float, float, float, float] | None = None
    states: tuple[str, ...] = ()
    extra: dict[str, str] = {}
    children: tuple[UiNode, ...] = ()

    def walk(self) -> Iterator[UiNode]:
        """Yield this element and all below it, in document order."""
        pending = [self]
        while pending:
            node = pending.pop()
            yield node
            pending.extend(reversed(node.children))

    def find(
        self, *, id: str | None = None, role: str | None = None, name: str | None = None
    ) -> UiNode | None:
        """Return the first element, this one included, that has all the given fields."""
        return next(filter(UiQuery(id=id, role=role, name=name).matches, self.walk()), None)


class UiAction(Struct, frozen=True, omit_defaults=True):
    """Something done to one element, to bring hidden state into view.

    Attributes:
        verb: `press` is the element's default action; `hover` puts the pointer over it.
        target: Picks the element.
        index: Which of several matches is meant, in document order.
    """

    verb: Literal["press", "select", "hover"]
    target: UiQuery
    index: int = 0

    def __str__(self) -> str:
        return f"{self.verb} the element with {self.target}"
