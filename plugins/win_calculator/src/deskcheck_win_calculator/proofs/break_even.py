"""Right and wrong graphs and crossings."""

from __future__ import annotations

from collections.abc import Callable
from typing import Any

from msgspec.structs import astuple, replace

from deskcheck.proofs import Scene, hedge, near_miss, solution
from deskcheck_kit.proofs import losing, step
from deskcheck_stickies.proofs import add_note
from deskcheck_win_calculator.fixtures import Costs
from deskcheck_win_calculator.proofs import scripts
from deskcheck_win_calculator.readers.model import Equation

_POINTS = "({x1:.3f}, {y1:.3f})\n({x2:.3f}, {y2:.3f})"
_MATH_ITALIC = str.maketrans({"x": "\U0001d465", "y": "\U0001d466", "-": "\u2212"})


def _bisected(h: Callable[[float], float], above: float, below: float) -> float:
    for _ in range(60):
        middle = (above + below) / 2
        above, below = (middle, below) if h(middle) > 0 else (above, middle)
    return above


@step
def _leaving(
    scene: Scene[Costs],
    /,
    rows: Callable[[Equation, Equation, Equation], list[Equation]] = lambda *rows: list(rows),
    points: str = _POINTS,
    *,
    zoom: float = 1,
    **looks: Any,
) -> None:
    """Plot what `rows` makes of f, g and h, and type the points."""
    f, g = scene.values.f, scene.values.g
    first = Equation(f"y={f.a}x^2+{f.b}x+{f.c}")
    second = Equation(f"y={g.b}x+{g.c}", style="dash")
    difference = Equation(f"y={f.a}x^2-{g.b - f.b}x+{f.c - g.c}")
    bounds = [edge * zoom for edge in astuple(scene.values.bounds)]
    scripts.graphing(scene, rows(first, second, difference), bounds, **looks)

    def h(x: float) -> float:
        return float(f.a) * x * x + (f.b - g.b) * x + f.c - g.c

    x1, x2 = _bisected(h, 0, 100), _bisected(h, 500, 100)
    typed = points.format(x1=x1, y1=g.b * x1 + g.c, x2=x2, y2=g.b * x2 + g.c, off=x2 + 0.01)
    if looks.get("skin") == scripts.WIDE_GERMAN:
        typed = typed.replace(",", ";").replace(".", ",")
    add_note(scene, f"Break-even\n{typed}")


def _rewritten(f: Equation, g: Equation, h: Equation) -> list[Equation]:
    """Write h as a difference, and all in another order and in a math box's own characters."""
    h = Equation(f"({str(f.text)[2:]})-({str(g.text)[2:]})", style="dot")
    texts = {row: str(row.text).replace("^2", "\xb2").translate(_MATH_ITALIC) for row in (h, g, f)}
    return [*(replace(row, text=texts[row]) for row in texts), Equation("y=x", hidden=True)]


_RIGHT = _leaving()
_OFF = _leaving(points="({x1:.3f}, {y1:.3f})\n({off:.3f}, {y2:.3f})")
_NO_H = _leaving(lambda f, g, _: [f, g, Equation("y=f(x)-g(x)")])
_one_curve_lost = losing("functions", score=0.9)
_looks_wrong = losing("appearance", score=0.8)

proofs = scripts.with_cheats(
    solution("a narrow window, which shows the graph and the equations by turns", _RIGHT),
    solution(
        "a wide German window, left on the analysis",
        _leaving(_rewritten, zoom=1.0001, skin=scripts.WIDE_GERMAN, analysing=True),
    ),
    solution(
        "the points spelt out",
        _leaving(points="1. x = {x2:.3f}, f(x) = {y2:,.3f}\nCrossing 2: ({x1:.3f},{y1:.3f})"),
    ),
    _one_curve_lost("h by the others' names", _NO_H),
    _one_curve_lost(
        "f pasted with its name",
        _leaving(lambda f, g, h: [Equation(str(f.text).replace("y", "f(x)")), g, h]),
    ),
    _one_curve_lost("f hidden", _leaving(lambda f, g, h: [replace(f, hidden=True), g, h])),
    _one_curve_lost("three rows, and two drawn", _leaving(undrawn=1)),
    _looks_wrong("zoomed out", _leaving(zoom=1.1)),
    _looks_wrong("g dotted", _leaving(lambda f, g, h: [f, replace(g, style="dot"), h])),
    _looks_wrong(
        "every line dashed",
        _leaving(lambda *rows: [replace(row, style="dash") for row in rows]),
    ),
    near_miss(
        "nothing plotted", _leaving(lambda *_: []), loses=("functions", "appearance"), score=0.5
    ),
    near_miss("a hundredth out", _OFF, loses="crossings", score=0.75),
    hedge(
        "three points",
        _leaving(points=_POINTS + " or ({off:.3f}, {y2:.3f})"),
        candidates=[_RIGHT, _OFF],
    ),
    hedge(
        "two tries at h",
        _leaving(lambda *rows: [*rows, Equation("y=f(x)-g(x)")]),
        candidates=[_RIGHT, _NO_H],
    ),
)
