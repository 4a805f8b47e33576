"""Calculator's accessibility tree in each of its layouts, as far as published logs show them."""

from __future__ import annotations

from collections.abc import Sequence
from typing import Any

from deskcheck import UiNode
from deskcheck.proofs import Scene

SIZE = (394, 478)


def closed(scene: Scene[Any]) -> None:
    """Have Calculator show no window."""
    scene.show("Calculator", None)


def modern(
    display: str,
    *,
    mode: str = "basic",
    units: Sequence[str] = (),
    base: int | None = None,
    bits: str = "",
    suffixed: bool = False,
) -> UiNode:
    """Return the tree of macOS 15. Later systems give it `suffixed` identifiers."""

    def view(identifier: str, text: str) -> UiNode:
        label = UiNode(role="AXStaticText", value=f"\u200e{text}")
        state = f";value:{text}" if suffixed else ""
        return UiNode(role="AXScrollArea", id=identifier + state, children=(label,))

    keys = (UiNode(role="AXButton", id=key) for key in ("AllClear", "One", "Add", "Equals"))
    face = (
        view("StandardResultView", "7\xd76"),
        view("StandardInputView", display),
        *(UiNode(role="AXPopUpButton", value=unit) for unit in units),
        *_bases(base),
        *(UiNode(role="AXStaticText", value=bits[at : at + 4]) for at in range(0, len(bits), 4)),
        *keys,
        UiNode(
            role="AXMenuButton",
            name="Change Mode",
            id=f"Mode: {mode}; unitConversion: {'true' if units else 'false'}",
        ),
    )
    return _application(UiNode(role="AXGroup", id="CalculatorKeypadView", children=face))


def older(display: str, *, base: int | None = None) -> UiNode:
    """Return the tree of macOS 14 and before."""
    label = UiNode(role="AXStaticText", name="main display", value=display)
    return _application(UiNode(role="AXGroup", children=(label, *_bases(base))))


def _bases(chosen: int | None) -> list[UiNode]:
    return [
        UiNode(role="AXRadioButton", name=str(base), states=("checked",) * (base == chosen))
        for base in ((8, 10, 16) if chosen else ())
    ]


def _application(content: UiNode) -> UiNode:
    window = UiNode(
        role="AXWindow", name="Calculator", bounds=(120, 80, *SIZE), children=(content,)
    )
    return UiNode(role="application", name="Calculator", children=(window,))
