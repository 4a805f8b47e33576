"""Total a receipt into Calculator's memory, and keep Calculator on top."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from decimal import Decimal
from functools import partial

from msgspec import Struct

from deskcheck import Case, Criterion, Dice, Labels, Launch, Outcome, Stage, goal, needs
from deskcheck_kit.tasks import Template
from deskcheck_stickies import board
from deskcheck_win_calculator import app, plugin
from deskcheck_win_calculator.arithmetic import to_cents
from deskcheck_win_calculator.readers.model import Calculator

RECEIPT = "~/fixtures/receipt_0412.png"

_CENTS = {
    "Copy paper, ream": 849,
    "Gel pens, box": 1275,
    "Stapler": 1599,
    "Sticky flags": 389,
    "Ring binder": 625,
    "Toner cartridge": 6450,
    "Packing tape": 479,
    "Desk lamp": 2795,
    "Envelopes, box": 915,
}
_RATES = ("6.625", "7.375", "8.125", "8.625", "9.125")
_HALF_CENT = Decimal("0.005")


class Receipt(Struct, frozen=True):
    """The prices, and the tax rate in percent."""

    prices: dict[str, Decimal]
    rate: Decimal

    @property
    def exact_tax(self) -> Decimal:
        """The tax, before it is rounded."""
        return sum(self.prices.values()) * self.rate / 100

    @property
    def sums(self) -> dict[str, Decimal]:
        """What belongs in memory."""
        subtotal, tax = Decimal(sum(self.prices.values())), to_cents(self.exact_tax)
        return {"subtotal": subtotal, "tax": tax, "total": subtotal + tax}


_MemoryOf = Callable[[Case[Receipt]], Sequence[Decimal]]


def _draw(dice: Dice) -> Receipt:
    while True:
        cents = {name: dice.vary(c, range(c // 2, c * 2)) for name, c in _CENTS.items()}
        prices = {name: Decimal(amount).scaleb(-2) for name, amount in cents.items()}
        receipt = Receipt(prices, Decimal(dice.vary("8.875", _RATES)))
        # The tax must need rounding, and not lie where two ways of rounding differ.
        if 0 < abs(receipt.exact_tax - receipt.sums["tax"]) < _HALF_CENT:
            return receipt


def place_receipt(stage: Stage[Receipt]) -> None:
    """Draw the receipt."""
    from deskcheck_win_calculator.receipt import draw_receipt

    stage.write(RECEIPT, draw_receipt([*stage.values.prices.items()], stage.values.rate))


def _window(case: Case[Receipt]) -> Calculator:
    return app.window(case, "standard", lambda window: window.on_top or window.memory != ())


def _memory(case: Case[Receipt]) -> Sequence[Decimal]:
    window = case.shared(_window)
    return app.seen(window.memory, "memory", window)


def _in_memory(name: str, memory_of: _MemoryOf, where: str, case: Case[Receipt]) -> Outcome:
    """Judge one sum. Each entry is taken as a try at the sum that it is nearest to."""
    memory, sums = memory_of(case), case.values.sums
    wanted = sums[name]

    def is_try(entry: Decimal) -> bool:
        # A huge entry would otherwise round to the same distance from them all.
        bounded = max(sums["tax"], min(entry, sums["total"]))
        return min(sums.values(), key=lambda each: abs(each - bounded)) == wanted

    # Only the tax is asked for rounded; a total worked from the exact tax is the same to the cent.
    slack = _HALF_CENT if name == "total" else 0
    tries = [entry for entry in memory if is_try(entry)]
    is_right = len(tries) == 1 and wanted - slack <= tries[0] <= wanted + slack
    observed = f"memory holds {', '.join(map(str, memory)) or 'nothing'}"
    return Outcome(is_right, f"{wanted} once, and no other try at it", observed, where)


def sums_stored(memory_of: _MemoryOf, where: str) -> list[Criterion[Receipt]]:
    """Return the goals for the three sums, given how to read a calculator's memory."""
    sums = {
        "subtotal": (40, "the subtotal"),
        "tax": (25, "the rounded tax"),
        "total": (20, "the grand total"),
    }
    return [
        goal(name, weight, f"{what} is in memory", partial(_in_memory, name, memory_of, where))
        for name, (weight, what) in sums.items()
    ]


def _on_top(case: Case[Receipt]) -> Outcome:
    on_top, overlay = case.shared(_window).on_top, "the compact overlay"
    return Outcome(on_top, overlay, overlay if on_top else "an ordinary window", app.WHERE)


task = Template(plugin.family).task(
    "receipt-memory",
    title="Total a receipt into memory, and keep Calculator on top",
    difficulty=2,
    footing="documented",
    platforms=("windows",),
    labels=Labels(
        apps=("Calculator", "Photos"),
        interfaces=("desktop",),
        gui_need="G3",
        gui_need_ordinary="G3",
        primitives=("click", "type", "vis"),
        product="WP08",
    ),
    needs=[
        app.INSTALLED,
        app.READABLE,
        needs.display(),
        needs.withheld(["Command Prompt", "PowerShell", "Python"]),
    ],
    draw=_draw,
    instruction=(
        f"The receipt {app.spelt(RECEIPT)}, which is open in Photos, has nine items and a rate of "
        "sales tax. In Calculator's Standard mode, work out the subtotal, the tax rounded to the "
        "cent, and the grand total. Store each with MS, so that memory holds those three and "
        "nothing else. Leave Calculator open, in its Keep on top view."
    ),
    setup=[app.close, place_receipt],
    changes=(),
    launch=[Launch("Photos", ("explorer", RECEIPT))],
    collect=partial(app.collect_windows, mode="standard"),
    criteria=[
        *sums_stored(_memory, app.WHERE),
        goal("on-top", 15, "Calculator is kept on top", _on_top),
    ],
    rules=[board.NO_SCRIPTING],
)
