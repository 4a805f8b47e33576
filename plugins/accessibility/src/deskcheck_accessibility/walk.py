"""Turn live elements into a tree within limits, and find the target of an action in it."""

from __future__ import annotations

import time
from collections.abc import Iterable

from msgspec.structs import replace

from deskcheck import UiAction, UiNode, Unavailable, limits
from deskcheck_accessibility.adapter import Element, Vanished, Windows, no_answer

MAX_VIRTUAL_CHILDREN = 5_000
READ_SECONDS = 120.0
SETTLE_SECONDS = 0.5
_ATTEMPTS = 3

_Path = tuple[int, ...]


def read_tree(app: str, windows: Windows) -> UiNode | None:
    """Return the app's node, or None if it has no window."""
    found = _steady_walk(app, windows).windows
    return UiNode(role="application", name=app, children=found) if found else None


def perform(app: str, windows: Windows, action: UiAction) -> None:
    """Carry out an action on the element that it picks from what `read_tree` would show."""

    def cannot(reason: str, *, retry: bool = False) -> Unavailable:
        return Unavailable(f"Cannot {action} in {app}: {reason}", retry=retry)

    walk = _steady_walk(app, windows)
    if not walk.windows:
        raise cannot("the app is not running or has no window. Open it, then try again.")
    matches = [(node, element) for node, element in walk.elements if action.target.matches(node)]
    if not 0 <= action.index < len(matches):
        found = f"index {action.index} is not among the {len(matches)} found"
        raise cannot(f"{found if matches else 'there is none'}. Check what the app is showing.")
    node, element = matches[action.index]
    try:
        obstacle = _act(action, node, element)
    except Vanished:
        raise cannot("it disappeared. Try again.", retry=True) from None
    if obstacle:
        raise cannot(f"{obstacle}. Check what the app is showing.")
    time.sleep(SETTLE_SECONDS)


def _act(action: UiAction, node: UiNode, element: Element) -> str | None:
    """Do the action, or return what stands in its way."""
    if action.verb == "hover":
        if node.bounds is None or "offscreen" in node.states:
            return "it is not on the screen"
        left, top, width, height = node.bounds
        moved = element.point_at(left + width / 2, top + height / 2)
        return None if moved else "the pointer cannot be moved"
    # Toolkits report success for a disabled element, and do nothing.
    if "disabled" in node.states:
        return "it is disabled"
    accepted = element.press() if action.verb == "press" else element.select()
    return None if accepted else f"this {node.role} does not accept that"


def _steady_walk(app: str, windows: Windows) -> _Walk:
    """Walk until the result can be trusted.

    An element that vanishes may have been replaced by one that the walk missed, so the tree
    is read again. Losing the same places twice running means that the app lists dead elements,
    which no user sees either.
    """
    deadline = time.monotonic() + READ_SECONDS
    lost: list[_Path] = []
    for attempt in range(_ATTEMPTS):
        if attempt:
            time.sleep(SETTLE_SECONDS)
        try:
            walk = _Walk(app, windows(), deadline)
        except Vanished:
            continue
        if not walk.lost or walk.lost == lost:
            return walk
        lost = walk.lost
    raise Unavailable(
        f"The interface of {app} kept changing while it was read. Let it settle, then try again.",
        retry=True,
    )


class _Walk:
    """One pass over an app's windows.

    Attributes:
        windows: The tree of each window.
        elements: Each element with its description, in document order.
        lost: Where elements vanished, as child indexes from the app down.
    """

    def __init__(self, app: str, windows: Iterable[Element], deadline: float) -> None:
        self._app = app
        self._deadline = deadline
        self._count = 1  # The app's own node.
        self.elements: list[tuple[UiNode, Element]] = []
        self.lost: list[_Path] = []
        self.windows = self._read_all(windows, ())

    def _read_all(self, elements: Iterable[Element], parent: _Path) -> tuple[UiNode, ...]:
        nodes = []
        for index, element in enumerate(elements):
            path, known = (*parent, index), len(self.elements)
            try:
                nodes.append(self._read(element, path))
            except Vanished:
                self.lost.append(path)
                del self.elements[known:]
        return tuple(nodes)

    def _read(self, element: Element, path: _Path) -> UiNode:
        self._count += 1
        limits.FILE_COUNT.of("elements").check(self._count, f"the interface of {self._app}")
        limits.NESTING.check(len(path), f"the interface of {self._app}")
        if time.monotonic() > self._deadline:
            raise no_answer(self._app)
        node = element.describe()
        self.elements.append((node, element))
        if element.virtual_count() > MAX_VIRTUAL_CHILDREN:
            return replace(node, extra={**node.extra, "children": "omitted"})
        return replace(node, children=self._read_all(element.children(), path))
