"""Plot two cost curves and their difference in Graphing mode, and note where they cross."""

from __future__ import annotations

import re
from decimal import Decimal
from functools import partial

from msgspec.structs import astuple

from deskcheck import Case, Labels, Outcome, Stage, Unavailable, goal, pro_rata
from deskcheck.text import listed
from deskcheck_kit.answers import Answer, Number, half_unit
from deskcheck_stickies.answers import AnswerNote
from deskcheck_win_calculator import app
from deskcheck_win_calculator.fixtures import Costs, draw_costs
from deskcheck_win_calculator.readers.formulas import plotted
from deskcheck_win_calculator.readers.model import Bounds, Calculator, Equation, Graph
from deskcheck_win_calculator.tasks import TEMPLATE

MODELS = "~/fixtures/cost_models.txt"
TITLE = "Break-even"
NOTE = AnswerNote[Costs](TITLE)

_AXIS_TOLERANCE = 0.01  # of the axis's length
_ROUNDING = half_unit(3)


def _axes(bounds: Bounds) -> str:
    return "x from {:g} to {:g} and y from {:g} to {:g}".format(*astuple(bounds))


def _instruction(costs: Costs) -> str:
    return (
        f"{app.spelt(MODELS)} gives two cost curves, f and g. In Calculator's Graphing mode, plot "
        "just these three: f, g, and their difference h = f - g, each as y= and an expression "
        f"written out in x. Set the graph to show {_axes(costs.bounds)}, make only g's "
        "line dashed, and leave Calculator open so. The curves cross where h meets the x-axis, "
        "which Analyze function will tell you. Make a Sticky Note whose first line is "
        f'"{TITLE}", and give each crossing on a line below it as "(x, f(x))", to 3 decimals.'
    )


def _setup(stage: Stage[Costs]) -> None:
    f, g = stage.values.f, stage.values.g
    app.close(stage)
    app.place(stage, MODELS, [f"f(x) = {f}", f"g(x) = {g}", "x is in hundreds of units."])


def _window(case: Case[Costs]) -> Calculator:
    return app.window(case, "graphing", lambda window: window.graph and window.graph.count != 0)


def _plotted(case: Case[Costs]) -> list[tuple[str | None, Equation]]:
    """Return each equation that is shown, with the name of the curve that it is, if any."""
    window = case.shared(_window)
    graph = window.graph or Graph()
    if graph.count == 0:
        return []
    equations = app.seen(graph.equations, "list of equations", window)
    if any(each.text is None for each in equations) or len(equations) < (graph.count or 0):
        raise Unavailable("this Calculator does not give its equations' text to UI Automation")
    curves = {name: curve.sample for name, curve in case.values.curves.items()}
    shown = (each for each in equations if not each.hidden)
    return [(plotted(each.text or "", curves), each) for each in shown]


def _functions(case: Case[Costs]) -> Outcome:
    shown, curves = case.shared(_plotted), case.values.curves
    names = {name for name, _ in shown if name}
    others = [equation.text or "" for name, equation in shown if name is None]
    absent = f"not among {listed(others)}" if others else "not plotted"
    items = {}
    for name, curve in curves.items():
        observed = "plotted" if name in names else absent
        items[name] = Outcome(name in names, f"y={curve}", observed, app.WHERE)
    outcome = pro_rata(items, excess=others[len(curves) - len(names) :])
    drawn = (case.shared(_window).graph or Graph()).count
    if drawn is None or drawn >= len(names):
        return outcome
    observed = f"{len(names)} right rows, but the graph says that it draws only {drawn}"
    earned = min(outcome.earned or 0, drawn / len(curves))
    return Outcome(earned, outcome.expected, observed, app.WHERE)


def _appearance(case: Case[Costs]) -> Outcome:
    window, wanted = case.shared(_window), case.values.bounds
    found = app.seen((window.graph or Graph()).bounds, "graph", window)
    width, height = wanted.x_max - wanted.x_min, wanted.y_max - wanted.y_min
    edges = zip(astuple(found), astuple(wanted), (width, width, height, height), strict=True)
    if not all(abs(edge - goal) <= _AXIS_TOLERANCE * span for edge, goal, span in edges):
        return Outcome(0, _axes(wanted), _axes(found), app.WHERE)
    curves = [(name, equation) for name, equation in case.shared(_plotted) if name]
    dashed = {name for name, each in curves if app.seen(each.style, "line style", window) == "dash"}
    observed = f"{_axes(found)}; dashed: {', '.join(sorted(dashed)) or 'none'}"
    return Outcome(dashed == {"g"}, f"{_axes(wanted)}; dashed: g", observed, app.WHERE)


def _points(line: Answer) -> list[list[Number]]:
    """Return the numbers in each pair of brackets, and those outside if they are a point too."""
    brackets = r"[(\[](?!x\))([^()\[\]]*)[)\]]"
    outside = re.sub(r"^\D*\d[:.)] ", "", re.sub(brackets, "|", line.plain))
    parts = (Answer(part, line.mark) for part in (*re.findall(brackets, line.plain), outside))
    return [part.numbers for part in parts if len(part.numbers) > 1]


def _crossings(case: Case[Costs]) -> Outcome:
    costs, sheet = case.values, NOTE.sheet(case)
    points = [point for line in sheet.unlabelled for point in _points(line)]
    crossings = costs.crossings

    def nearest(point: list[Number]) -> Decimal:
        return min(crossings, key=lambda x: abs(x - point[0].value))

    def is_right(point: list[Number], x: Decimal) -> bool:
        if len(point) != 2 or not point[0].near(x, _ROUNDING):
            return False
        # It is fair to work the height out from a rounded x, and on either curve.
        places = (x, point[0].value, *(round(x, decimals) for decimals in range(3, 7)))
        heights = (curve.at(each) for curve in (costs.f, costs.g) for each in places)
        return any(point[1].near(height, _ROUNDING) for height in heights)

    def judged(x: Decimal) -> Outcome:
        tries = [point for point in points if nearest(point) == x]
        shown = (f"({', '.join(str(number.value) for number in point)})" for point in tries)
        return sheet.outcome(
            bool(tries) and all(is_right(point, x) for point in tries),
            f"({x:.3f}, {costs.f.at(x):.3f})",
            " and ".join(shown) or "no such point",
        )

    left, right = map(judged, crossings)
    return pro_rata({"left": left, "right": right}) if sheet.titled else sheet.heading()


task = TEMPLATE.task(
    "break-even",
    title="Find where two cost curves cross",
    difficulty=4,
    labels=Labels(gui_need="G3", primitives=("click", "type", "vis", "nav")),
    draw=draw_costs,
    instruction=_instruction,
    setup=_setup,
    launch=[app.notepad(MODELS)],
    collect=partial(app.collect, mode="graphing"),
    criteria=[
        goal("functions", 30, "just the three functions are plotted", _functions),
        goal("appearance", 20, "the axes are set, and only g is dashed", _appearance),
        goal("crossings", 50, "the titled note gives both crossings", _crossings),
    ],
)
