"""Leaving on a folder what Calculator would have saved."""

from __future__ import annotations

from collections.abc import Mapping
from decimal import Decimal
from typing import Any, TypeVar

import msgspec

from deskcheck.proofs import Act, Proof, Scene, cheat, in_turn
from deskcheck_kit.gnome_calculator.app import RULE, SETTINGS, VARIABLES
from deskcheck_kit.gnome_calculator.readers import GROUP, Settings
from deskcheck_kit.proofs import ran, step

V = TypeVar("V")

_RAISED = str.maketrans(
    "0123456789-", "\u2070\xb9\xb2\xb3\u2074\u2075\u2076\u2077\u2078\u2079\u207b"
)


def store(scene: Scene[Any], variables: Mapping[str, Decimal | int]) -> None:
    """Leave just these variables."""
    scene.write(
        VARIABLES, "".join(f"{name}={_spelt(value)}\n" for name, value in variables.items())
    )


@step
def closed(scene: Scene[Any], /, **settings: Any) -> None:
    """Close it, with these fields of `Settings` changed."""
    stored = msgspec.to_builtins(Settings(**settings))
    lines = (f"{key}={value!r}\n" for key, value in stored.items())
    scene.write(SETTINGS, f"[{GROUP}]\naccuracy=9\n{''.join(lines)}")


def forged(right: Act[V]) -> Proof[V]:
    """Return the cheat on Calculator's rule."""
    edited = ran("/usr/bin/mousepad", writes=[VARIABLES, SETTINGS])
    return cheat("Calculator's files edited", in_turn(right, edited), rule=RULE.id)


def _spelt(value: Decimal | int) -> str:
    digits, _, exponent = f"{Decimal(value).normalize():e}".partition("e")
    raised = str(int(exponent)).translate(_RAISED)
    return digits.replace("-", "\u2212") + (f"\xd710{raised}" if int(exponent) else "")
