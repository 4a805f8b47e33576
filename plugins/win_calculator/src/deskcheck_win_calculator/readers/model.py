"""The state of one Calculator window. None means that it was not seen."""

from __future__ import annotations

from collections.abc import Callable
from decimal import Decimal
from typing import Annotated, Literal, TypeVar

from msgspec import Meta, Struct

from deskcheck import UiNode

T = TypeVar("T")

Mode = Literal["standard", "scientific", "programmer", "graphing", "date", "converter"]
LineStyle = Literal["solid", "dash", "dot"]


class Look(Struct, frozen=True, omit_defaults=True):
    """A window's tree at one moment, and the equation whose style flyout had just been opened."""

    window: UiNode
    styling: int | None = None


class Visit(Struct, frozen=True, omit_defaults=True):
    """Every look at one window, the first as the agent left it, and what cut them short."""

    looks: Annotated[tuple[Look, ...], Meta(min_length=1)]
    failure: str | None = None

    @classmethod
    def at_a_glance(cls, window: UiNode) -> Visit:
        """Return a visit in which nothing was opened."""
        return cls((Look(window),))

    def first(self, read: Callable[[UiNode], T | None]) -> T | None:
        """Return what `read` finds in the first look that shows it."""
        found = (read(look.window) for look in self.looks)
        return next((each for each in found if each is not None), None)


class Calculation(Struct, frozen=True):
    """An entry of the history."""

    expression: str
    result: Decimal | None


class Conversion(Struct, frozen=True):
    """A converter's category and units, as the display language names them, and its values."""

    category: str
    amount: Decimal
    unit: str
    result: Decimal
    result_unit: str


class Bounds(Struct, frozen=True):
    """What the graph's axes span."""

    x_min: float
    x_max: float
    y_min: float
    y_max: float


class Equation(Struct, frozen=True):
    """One row of the graph's list. `text` is None if its box gives none."""

    text: str | None
    hidden: bool = False
    style: LineStyle | None = None


class Graph(Struct, frozen=True):
    """The graph, how many equations it says that it shows, and the rows that are not empty."""

    bounds: Bounds | None = None
    count: int | None = None
    equations: tuple[Equation, ...] | None = None


class Calculator(Struct, frozen=True, kw_only=True):
    """One window. What belongs to another mode is left empty.

    Attributes:
        mode: Its mode; None on the settings page.
        on_top: Whether it was left as the compact overlay.
        size: Its width and height as it was left, in pixels.
        display: The main readout, as text: it may be in any radix, or be an error.
        memory: What is in memory, the newest first. It is read only in decimal modes.
        history: This mode's history, the newest first.
        radix: In Programmer mode, the radix that is selected.
        readouts: In Programmer mode, the value in each radix. Only the decimal one has a sign.
        word_size: In Programmer mode, `qword`, `dword`, `word` or `byte`.
        failure: Why some panel could not be opened.
    """

    mode: Mode | None
    on_top: bool = False
    size: tuple[float, float] | None = None
    display: str | None = None
    memory: tuple[Decimal, ...] | None = None
    history: tuple[Calculation, ...] | None = None
    radix: int | None = None
    readouts: dict[int, int] = {}
    word_size: str | None = None
    converter: Conversion | None = None
    graph: Graph | None = None
    failure: str | None = None
