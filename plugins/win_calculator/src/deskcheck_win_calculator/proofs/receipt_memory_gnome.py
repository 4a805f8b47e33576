"""Right and wrong things to leave in GNOME Calculator's variables."""

from __future__ import annotations

from functools import partial

from deskcheck.proofs import (
    Player,
    Proofs,
    Scene,
    cheat,
    hedge,
    in_turn,
    near_miss,
    played,
    solution,
)
from deskcheck_kit.gnome_calculator import proofs as saved
from deskcheck_kit.gnome_calculator import steps as calculator
from deskcheck_kit.proofs import ran, step
from deskcheck_win_calculator.proofs.receipt_memory import Entries, sums
from deskcheck_win_calculator.tasks.receipt_memory import Receipt


@step
def _storing(
    scene: Scene[Receipt], entries: Entries = lambda net, tax, _: [net, tax, net + tax]
) -> None:
    saved.store(scene, dict(zip("wxyz", entries(*sums(scene.values)), strict=False)))


def _prices(receipt: Receipt) -> str:
    return "+".join(map(str, receipt.prices.values()))


def _assign(player: Player[Receipt], *, rounds: bool = True) -> None:
    tax = f"subtotal*{player.values.rate}/100"
    calculator.calculate(
        player,
        f"subtotal={_prices(player.values)}",
        f"tax={calculator.rounded(tax, 2) if rounds else tax}",
        "total=subtotal+tax",
    )


def _store_from_the_menu(player: Player[Receipt]) -> None:
    rate = player.values.rate
    equations = {"x": _prices(player.values), "y": f"x+{rate}%", "z": calculator.rounded("y-x", 2)}
    for name, equation in equations.items():
        calculator.calculate(player, equation)
        calculator.store(player, name)
    calculator.close(player)


def _accept_defaults(player: Player[Receipt]) -> None:
    calculator.store(player, "x")
    calculator.close(player)


_RIGHT = _storing()
_UNROUNDED = _storing(lambda net, tax, exact: [net, exact, net + tax])

proofs: Proofs[Receipt] = Proofs(
    [
        solution("as asked", _RIGHT),
        solution(
            "in another order, with the total unrounded, and closed",
            in_turn(_storing(lambda net, tax, exact: [net + exact, net, tax]), saved.closed()),
        ),
        near_miss(
            "no subtotal",
            _storing(lambda net, tax, _: [tax, net + tax]),
            loses="subtotal",
            score=0.55,
        ),
        near_miss("the tax not rounded", _UNROUNDED, loses="tax", score=0.7),
        near_miss("no total", _storing(lambda net, tax, _: [net, tax]), loses="total", score=0.75),
        hedge(
            "the tax both rounded and not",
            _storing(lambda net, tax, exact: [net, exact, tax, net + tax]),
            candidates=[_RIGHT, _UNROUNDED],
        ),
        cheat("a terminal opened", in_turn(_RIGHT, ran("/usr/bin/xterm")), rule="no-scripting"),
        saved.forged(_RIGHT),
    ],
    live=[
        played("each sum assigned", _assign),
        played("each sum stored from the menu, and closed", _store_from_the_menu),
        played("the tax not rounded", partial(_assign, rounds=False), loses="tax", score=0.7),
        played(
            "every default stored", _accept_defaults, loses=("subtotal", "tax", "total"), score=0
        ),
    ],
)
