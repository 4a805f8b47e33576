"""Graphing mode: the axes, and each equation with its line style."""

from __future__ import annotations

from deskcheck import UiNode
from deskcheck_win_calculator.readers import names
from deskcheck_win_calculator.readers.model import Bounds, Equation, Graph, LineStyle, Visit

GRAPH = "GraphingControl"
EQUATIONS = "EquationInputList"
EQUATION = "EquationInputButton"


def read_graph(visit: Visit) -> Graph:
    """Put the graph together. A narrow window shows its axes and its equations by turns."""
    plot = visit.first(lambda window: window.find(id=GRAPH))
    listing = visit.first(lambda window: window.find(id=EQUATIONS))
    styles = {look.styling: _style(look.window) for look in visit.looks if look.styling is not None}
    equations = None
    if listing is not None:
        rows = ((index, row) for index, row in enumerate(rows_of(listing)) if text_of(row) != "")
        equations = tuple(Equation(text_of(row), _is_hidden(row), styles.get(n)) for n, row in rows)
    if plot is None:
        return Graph(equations=equations)
    *edges, count = names.required_fields(plot, names.GRAPH)
    try:
        # .NET prints these with the regional decimal mark and minus sign, and never groups them.
        bounds = Bounds(*(float(each.replace(",", ".").replace("\u2212", "-")) for each in edges))
        return Graph(bounds, int(count), equations)
    except ValueError:
        raise names.unreadable(plot) from None


def rows_of(window: UiNode) -> list[UiNode]:
    """Return the rows of the list of equations, with the empty one at its end."""
    return [node for node in window.walk() if node.id == EQUATION]


def text_of(row: UiNode) -> str | None:
    """Return what a row's math box holds, or None if it does not say."""
    box = row.find(id="MathRichEditBox")
    return None if box is None or box.value is None else box.value.strip()


def _is_hidden(row: UiNode) -> bool:
    button = row.find(id="EquationButton")
    return button is not None and names.fields(button, names.HIDDEN_EQUATION) is not None


def _style(window: UiNode) -> LineStyle | None:
    """Return the one style that the flyout's box shows, or has selected if it lists them all."""
    if (box := window.find(id="StyleChooserBox")) is None:
        return None
    chosen = next((node for node in box.walk() if "selected" in node.states), box)
    said = {text for node in chosen.walk() for text in (names.spoken(node), node.value)}
    styles = [style for style, spellings in names.LINE_STYLES.items() if said & {*spellings}]
    return styles[0] if len(styles) == 1 else None
