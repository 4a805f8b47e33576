"""Opening the panels in which Calculator hides its state. Nothing here has run on Windows."""

from __future__ import annotations

from collections import Counter
from collections.abc import Callable, Sequence
from contextlib import nullcontext, suppress
from typing import Literal

from deskcheck import Machine, UiAction, UiNode, UiQuery, Unavailable
from deskcheck_win_calculator.readers import graph
from deskcheck_win_calculator.readers.model import Look, Mode, Visit
from deskcheck_win_calculator.readers.window import EMPTY_NOTICES, EXIT_OVERLAY, mode_of

APP = "CalculatorApp"
"""Its process's name, which unlike its title is the same in every language."""
OLD_APP = "Calculator.exe"
"""That of version 10, which Windows 10 comes with. Without `.exe`, it would match a title too."""

Verb = Literal["press", "select", "hover"]

_MOST_EQUATIONS = 14  # all that Calculator allows
_SWITCH_VIEW = "SwitchModeToggleButton"
_STYLE_BUTTON = "ColorChooserButton"
_CLOSE_FLYOUT = "Light Dismiss"


def look(machine: Machine) -> tuple[str, UiNode | None]:
    """Return the name of Calculator's process on a machine, and its windows if it has any."""
    if (tree := machine.ui_tree(APP)) is not None:
        return APP, tree
    with nullcontext() if machine.live else suppress(Unavailable):  # recordings need not have both
        tree = machine.ui_tree(OLD_APP)
    return OLD_APP, tree


class Tour:
    """Acts on one of Calculator's windows, and keeps each look at it.

    Attributes:
        tree: All of Calculator's windows, as last seen.
    """

    def __init__(self, machine: Machine, app: str, tree: UiNode, window: UiNode) -> None:
        self.tree = tree
        self._machine, self._app = machine, app
        self._looks = [Look(window)]

    @property
    def window(self) -> UiNode:
        """The window, as last seen."""
        return self._looks[-1].window

    def shows(self, *ids: str) -> bool:
        """Whether the window has any of these elements."""
        return any(self.window.find(id=id) for id in ids)

    def act(
        self, verb: Verb, id: str, *, within: UiNode | None = None, styling: int | None = None
    ) -> None:
        """Act on an element of the window, or of a part of it, and look again."""
        if (target := (within or self.window).find(id=id)) is None:
            raise Unavailable(f"Calculator shows no {id} to {verb}")
        alike = (node for node in self.tree.walk() if node.id == id)
        index = next(index for index, node in enumerate(alike) if node is target)
        self._machine.ui_act(self._app, UiAction(verb, UiQuery(id=id), index))
        others = Counter(_traits(each) for each in self.tree.children if each is not self.window)
        self.tree = self._machine.ui_tree(self._app) or UiNode(role="application")
        self._looks.append(Look(_remaining(self.tree, others), styling))

    def run(self, mode: Mode) -> Visit:
        """Open the panels of a window in this mode. Return the looks, even if one will not open."""
        try:
            if mode in _OPENERS and mode_of(self.window) == mode:
                _OPENERS[mode](self)
        except Unavailable as error:
            return Visit(tuple(self._looks), str(error))
        return Visit(tuple(self._looks))


def _open_memory(tour: Tour) -> None:
    """Show the memory. The Keep on top view cannot, so switch out of it and back."""
    was_on_top = tour.shows(EXIT_OVERLAY)
    if was_on_top:
        tour.act("press", EXIT_OVERLAY)
    try:
        _open_list(tour, "Memory")
    finally:
        if was_on_top:  # or collecting again would find that the agent had never chosen it
            with suppress(Unavailable):
                _close_flyout(tour)
                tour.act("press", "NormalAlwaysOnTopButton")


def _open_graph(tour: Tour) -> None:
    """Show the axes, then the equations, then the style of each."""
    _close_flyout(tour)
    if not tour.shows(graph.GRAPH):
        tour.act("press", _SWITCH_VIEW)
    if not tour.shows(graph.EQUATIONS, "BackButton"):
        tour.act("press", _SWITCH_VIEW)
    if not tour.shows(graph.EQUATIONS):  # a function's analysis takes the list's place
        tour.act("press", "BackButton")
    for index, row in enumerate(graph.rows_of(tour.window)[:_MOST_EQUATIONS]):
        if graph.text_of(row) != "":
            _open_style(tour, index)


def _open_style(tour: Tour, index: int) -> None:
    def row() -> UiNode:
        if index >= len(rows := graph.rows_of(tour.window)):
            raise Unavailable("Calculator's list of equations changed while it was read")
        return rows[index]

    tour.act("hover", graph.EQUATION, within=row())
    if row().find(id=_STYLE_BUTTON):  # a row with an error has none
        tour.act("press", _STYLE_BUTTON, within=row(), styling=index)
        if not _close_flyout(tour):
            tour.act("press", _STYLE_BUTTON, within=row())


def _open_list(tour: Tour, name: str) -> None:
    """Show a list: a tab in a wide window, and in a narrow one a flyout, unless it is empty."""
    if tour.shows(f"{name}ListView", EMPTY_NOTICES[name]):
        return
    _close_flyout(tour)
    if tour.shows(f"{name}Label"):
        tour.act("select", f"{name}Label")
    elif not ((button := tour.window.find(id=f"{name}Button")) and "disabled" in button.states):
        tour.act("press", f"{name}Button")


_OPENERS: dict[Mode, Callable[[Tour], None]] = {
    "standard": _open_memory,
    "scientific": lambda tour: _open_list(tour, "History"),
    "graphing": _open_graph,
}


def _close_flyout(tour: Tour) -> bool:
    if is_open := tour.shows(_CLOSE_FLYOUT):
        tour.act("press", _CLOSE_FLYOUT)
    return is_open


def _traits(window: UiNode) -> tuple[object, ...]:
    """Return what tells a window from another, and does not change while it is left alone."""
    return window.bounds, *(node.name for node in window.walk() if node.id)


def find_again(tree: UiNode, windows: Sequence[UiNode], number: int) -> UiNode:
    """Return one of some windows, which was left alone, in a later tree.

    Windows that look alike are taken in turn, since their panels may not be alike.
    """
    traits = _traits(windows[number])
    alike = [each for each in tree.children if _traits(each) == traits]
    if not alike:
        raise Unavailable("one of Calculator's windows changed while another was read", retry=True)
    turn = sum(_traits(each) == traits for each in windows[:number])
    return alike[min(turn, len(alike) - 1)]


def _remaining(tree: UiNode, others: Counter[tuple[object, ...]]) -> UiNode:
    """Return the window that is none of the others. Acting on it may move it in the order."""
    for window in tree.children:
        if not others[traits := _traits(window)]:
            return window
        others[traits] -= 1
    raise Unavailable("Calculator's window closed while it was read")
