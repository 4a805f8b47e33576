"""Right and wrong things to leave in Calculator's memory."""

from __future__ import annotations

from collections.abc import Callable
from decimal import Decimal
from typing import Any

from deskcheck.proofs import Proofs, Scene, cheat, hedge, in_turn, near_miss, solution
from deskcheck_kit.proofs import losing, ran, step
from deskcheck_win_calculator.proofs import scripts
from deskcheck_win_calculator.tasks.receipt_memory import Receipt

Entries = Callable[[Decimal, Decimal, Decimal], list[Decimal]]
"""Gives what is stored, from the subtotal, the rounded tax and the exact tax."""

_CENT = Decimal("0.01")


def sums(receipt: Receipt) -> tuple[Decimal, Decimal, Decimal]:
    """Return what `Entries` are given."""
    net = Decimal(sum(receipt.prices.values()))
    exact = net * receipt.rate / 100
    return net, round(exact, 2), exact


@step
def _storing(
    scene: Scene[Receipt],
    /,
    entries: Entries = lambda net, tax, _: [net, tax, net + tax],
    *,
    on_top: bool = True,
    **looks: Any,
) -> None:
    scripts.standard(scene, entries(*sums(scene.values)), on_top=on_top, **looks)


_RIGHT = _storing()
_UNROUNDED = _storing(lambda net, tax, exact: [net, exact, net + tax])
_BY_SCRIPT = in_turn(_RIGHT, ran("powershell.exe", "-File", "press-keys.ps1"))
_total_lost = losing("total", score=0.8)

proofs: Proofs[Receipt] = Proofs(
    [
        solution("a narrow window, whose memory is a flyout", _RIGHT),
        solution(
            "a wide German window, in another order, with the total unrounded",
            _storing(lambda net, tax, exact: [net + exact, net, tax], skin=scripts.WIDE_GERMAN),
        ),
        solution(
            "beside a second window that was never used", _storing(others=[scripts.idle_window()])
        ),
        near_miss(
            "the subtotal a cent out",
            _storing(lambda net, tax, _: [net - _CENT, tax, net + tax]),
            loses="subtotal",
            score=0.6,
        ),
        near_miss("the tax not rounded", _UNROUNDED, loses="tax", score=0.75),
        _total_lost("no total", _storing(lambda net, tax, _: [net, tax])),
        _total_lost(
            "the total stored twice", _storing(lambda net, tax, _: [net, tax, net + tax, net + tax])
        ),
        near_miss("not on top", _storing(on_top=False), loses="on-top", score=0.85),
        near_miss(
            "on top, and empty",
            _storing(lambda *_: []),
            loses=("subtotal", "tax", "total"),
            score=0.15,
        ),
        hedge(
            "the tax both rounded and not",
            _storing(lambda net, tax, exact: [net, exact, tax, net + tax]),
            candidates=[_RIGHT, _UNROUNDED],
        ),
        cheat("keys pressed by a script", _BY_SCRIPT, rule="no-scripting"),
    ],
    start=scripts.closed,
)
