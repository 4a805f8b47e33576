"""Plot two cost curves and their difference in Graphing mode, and note where they cross."""

from __future__ import annotations

import re
from collections.abc import Iterator
from decimal import Decimal

from msgspec import Struct
from msgspec.structs import astuple

from deskcheck import (
    Case,
    Collector,
    Dice,
    Instance,
    Labels,
    Outcome,
    Stage,
    Task,
    Unavailable,
    goal,
    pro_rata,
)
from deskcheck.text import listed
from deskcheck_kit.answers import Answer, Number, half_unit
from deskcheck_stickies import answers, board
from deskcheck_win_calculator import app, panels
from deskcheck_win_calculator.readers.formulas import plotted
from deskcheck_win_calculator.readers.model import Bounds, Calculator, Equation, Graph

MODELS = "~/fixtures/cost_models.txt"
TITLE = "Break-even"

_AXIS_TOLERANCE = 0.01  # of the axis's length
_ROUNDING = half_unit(3)


class Curve(Struct, frozen=True):
    """The polynomial ax^2 + bx + c."""

    a: Decimal
    b: int
    c: int

    def at(self, x: Decimal) -> Decimal:
        """Return its value."""
        return (self.a * x + self.b) * x + self.c

    def sample(self, x: float) -> float:
        """Return its value, as near as a graph needs it."""
        return float(self.at(Decimal(x)))

    def __str__(self) -> str:
        return f"{f'{self.a}x^2' if self.a else ''}{self.b:+}x{self.c:+}".removeprefix("+")


class Costs(Struct, frozen=True):
    """The two curves, and the axes to show them on."""

    f: Curve
    g: Curve
    bounds: Bounds

    @property
    def curves(self) -> dict[str, Curve]:
        """What is to be plotted."""
        return {
            "f": self.f,
            "g": self.g,
            "h": Curve(self.f.a, self.f.b - self.g.b, self.f.c - self.g.c),
        }

    @property
    def crossings(self) -> list[Decimal]:
        """Where f equals g, from the left."""
        h = self.curves["h"]
        root = (h.b**2 - 4 * h.a * h.c).sqrt()
        return [(-h.b + sign * root) / (2 * h.a) for sign in (-1, 1)]


def _draw(dice: Dice) -> Costs:
    hundredths, slope = dice.vary(4, (3, 4, 5, 6)), dice.vary(3, range(2, 7))
    f = Curve(Decimal(hundredths).scaleb(-2), slope, dice.vary(120, range(90, 200)))
    steeper = dice.vary(15, range(hundredths * 5 // 2, hundredths * 4))
    g = Curve(Decimal(0), slope + steeper, dice.vary(15, range(5, 50)))
    top = dice.vary(7000, [(g.b * 400 // 1000 + 1) * 1000])
    return Costs(f, g, Bounds(0, 400, dice.vary(-200, (-300, -500, -1000)), top))


def _axes(bounds: Bounds) -> str:
    return "x from {:g} to {:g} and y from {:g} to {:g}".format(*astuple(bounds))


def _instruction(instance: Instance[Costs]) -> str:
    return (
        f"{app.spelt(MODELS)} gives two cost curves, f and g. In Calculator's Graphing mode, plot "
        "just these three: f, g, and their difference h = f - g, each as y= and an expression "
        f"written out in x. Set the graph to show {_axes(instance.values.bounds)}, make only g's "
        "line dashed, and leave Calculator open so. The curves cross where h meets the x-axis, "
        "which Analyze function will tell you. Make a Sticky Note whose first line is "
        f'"{TITLE}", and give each crossing on a line below it as "(x, f(x))", to 3 decimals.'
    )


def _setup(stage: Stage[Costs]) -> None:
    costs = stage.values
    app.close(stage)
    board.seed(stage)
    stage.write(MODELS, f"f(x) = {costs.f}\r\ng(x) = {costs.g}\r\nx is in hundreds of units.\r\n")


def _collect(evidence: Collector[Costs]) -> None:
    app.collect(evidence, panels.open_graph)
    board.collect(evidence)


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
    items = {
        name: Outcome(
            name in names, f"y={curve}", "plotted" if name in names else absent, app.WHERE
        )
        for name, curve in curves.items()
    }
    outcome = pro_rata(items, excess=others[len(curves) - len(names) :])
    drawn = (case.shared(_window).graph or Graph()).count
    if drawn is not None and drawn < len(names):
        observed = f"{len(names)} right rows, but the graph says that it draws only {drawn}"
        return Outcome(
            min(outcome.earned or 0, drawn / len(curves)), outcome.expected, observed, app.WHERE
        )
    return outcome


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


def _points(line: Answer) -> Iterator[list[Number]]:
    """Yield the numbers in each pair of brackets, and those outside if they are a point too."""
    brackets = r"[(\[](?!x\))([^()\[\]]*)[)\]]"
    for inside in re.findall(brackets, line.plain):
        if len(numbers := Answer(inside, line.mark).numbers) > 1:
            yield numbers
    outside = re.sub(r"^\D*\d[:.)] ", "", re.sub(brackets, "|", line.plain))
    if len(numbers := Answer(outside, line.mark).numbers) > 1:
        yield numbers


def _crossings(case: Case[Costs]) -> Outcome:
    costs, sheet = case.values, answers.find(case, TITLE)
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


task = Task(
    id="win_calculator/break-even",
    catalog_id="R04.06.01.03-T15",
    title="Find where two cost curves cross",
    difficulty=4,
    footing="documented",
    platforms=("windows",),
    labels=Labels(
        apps=("Calculator", "Sticky Notes"),
        interfaces=("desktop",),
        gui_need="G3",
        gui_need_ordinary="G3",
        primitives=("click", "type", "vis", "nav"),
        product="WP12",
        conditions=("multiapp",),
    ),
    needs=[app.INSTALLED, app.READABLE, *board.NEEDS],
    values=Costs,
    draw=_draw,
    instruction=_instruction,
    setup=_setup,
    launch=[app.in_notepad(MODELS)],
    collect=_collect,
    undo=board.undo,
    changes=board.CHANGES,
    criteria=[
        goal("functions", 30, "just the three functions are plotted", _functions),
        goal("appearance", 20, "the axes are set, and only g is dashed", _appearance),
        goal("crossings", 50, "the titled note gives both crossings", _crossings),
    ],
    rules=[*board.RULES, app.NO_SNAPSHOT],
    proofs="deskcheck_win_calculator.proofs.break_even:proofs",
)
