"""A scripted Calculator, which shows each panel only after the action that opens it."""

from __future__ import annotations

from collections.abc import Sequence
from decimal import Decimal
from typing import Any, TypeVar

from deskcheck import UiAction, UiNode, UiQuery
from deskcheck.proofs import Proof, Proofs, Scene, cheat, in_turn
from deskcheck_kit.proofs import ran
from deskcheck_stickies.proofs import routes
from deskcheck_win_calculator.panels import APP, Verb
from deskcheck_win_calculator.proofs.trees import Skin, flyout, listing, node
from deskcheck_win_calculator.readers.model import Equation

V = TypeVar("V")

NARROW, WIDE_GERMAN = Skin(), Skin(wide=True, german=True)

_BITS = {"qword": 64, "dword": 32, "word": 16, "byte": 8}


class Script:
    """What Calculator's first window shows, step by step, while any `others` stay as they are."""

    def __init__(
        self, scene: Scene[Any], skin: Skin, first: UiNode, others: Sequence[UiNode] = ()
    ) -> None:
        self._scene, self._skin, self._others = scene, skin, others
        scene.set_facts(locale=skin.say("en_US", "de_DE"))
        scene.show(APP, self._tree(first))

    def then(self, verb: Verb, id: str, window: UiNode, index: int = 0) -> None:
        """Show a window next, but only after an action."""
        self._scene.show(APP, self._tree(window), after=UiAction(verb, UiQuery(id=id), index))

    def opens(self, name: str, rows: Sequence[str], mode: str, parts: Sequence[UiNode]) -> None:
        """Show the `Memory` or the `History` next: a tab in a wide window, or else a flyout."""
        skin, panel = self._skin, listing(name, rows)
        if skin.wide:
            self.then("select", f"{name}Label", skin.window(mode, *parts, panel))
        else:
            self.then("press", f"{name}Button", skin.window(mode, *parts, flyout(panel)))

    def _tree(self, window: UiNode) -> UiNode:
        return UiNode(role="application", name=APP, children=(window, *self._others))


def closed(scene: Scene[Any]) -> None:
    """Show no window."""
    scene.show(APP, None)


def idle_window(skin: Skin = NARROW) -> UiNode:
    """Return a Standard window that was opened and not used."""
    return skin.window("Standard", skin.display("0"), node("MemoryButton", state="disabled"))


def standard(
    scene: Scene[Any],
    memory: Sequence[Decimal],
    *,
    on_top: bool,
    skin: Skin = NARROW,
    others: Sequence[UiNode] = (),
) -> None:
    """Leave Standard mode with values stored in this order."""
    rows = [skin.number(value) for value in reversed(memory)]
    shown = rows[0] if rows else "0"
    switches = skin.list_switches(memory_is_empty=not rows)
    parts = [skin.display(shown), node("NormalAlwaysOnTopButton"), *switches]
    full = skin.window("Standard", *parts)
    readout = skin.display(shown, "CalculatorAlwaysOnTopResults")
    overlay = skin.frame(node("ExitAlwaysOnTopButton"), readout, size=(320, 394))
    script = Script(scene, skin, overlay if on_top else full, others)
    if on_top:
        script.then("press", "ExitAlwaysOnTopButton", full)
    if skin.wide or rows:
        script.opens("Memory", rows, "Standard", parts)
    if rows and not skin.wide:
        script.then("press", "Light Dismiss", full)
    if on_top:
        script.then("press", "NormalAlwaysOnTopButton", overlay)


def scientific(scene: Scene[Any], sums: Sequence[str], skin: Skin = NARROW) -> None:
    """Leave Scientific mode after some sums, each as its history words it: `1 + 2= 3`."""
    parts = [skin.display(sums[-1].partition("= ")[2]), *skin.list_switches(memory_is_empty=True)]
    script = Script(scene, skin, skin.window("Scientific", *parts))
    script.opens("History", sums[::-1], "Scientific", parts)


def programmer_window(value: int, size: str = "dword", skin: Skin = NARROW) -> UiNode:
    """Return a window in Programmer mode, which hides nothing."""
    display, readouts = skin.display(" ".join(f"{value:X}")), skin.readouts(value, _BITS[size])
    return skin.window("Programmer", display, *readouts, node(f"{size}Button"))


def graphing(
    scene: Scene[Any],
    equations: Sequence[Equation],
    bounds: Sequence[float],
    *,
    skin: Skin = NARROW,
    analysing: bool = False,
    undrawn: int = 0,
) -> None:
    """Leave Graphing mode on its equations, or on a function's analysis in their place."""
    plot, switch = skin.plot(bounds, len(equations) - undrawn), node("SwitchModeToggleButton")

    def beside(*content: UiNode) -> UiNode:
        return skin.window("Graphing", plot if skin.wide else switch, *content)

    def listed(hovered: int | None = None, *more: UiNode) -> UiNode:
        rows = (
            skin.equation(n + 1, each.text, hidden=each.hidden, hovered=n == hovered)
            for n, each in enumerate([*equations, Equation("")])
        )
        return beside(node("EquationInputList", "", *rows, role="List"), *more)

    first = beside(node("BackButton")) if analysing else listed()
    script = Script(scene, skin, first)
    if not skin.wide:
        script.then("press", switch.id, skin.window("Graphing", switch, plot))
        script.then("press", switch.id, first)
    if analysing:
        script.then("press", "BackButton", listed())
    for n, each in enumerate(equations):
        script.then("hover", "EquationInputButton", listed(n), index=n)
        script.then(
            "press", "ColorChooserButton", listed(n, skin.style_flyout(each.style or "solid"))
        )
        script.then("press", "Light Dismiss", listed())


def with_cheats(right: Proof[V], *others: Proof[V]) -> Proofs[V]:
    """Return a task's own proofs, those of the note board's rules, and one of `no-snapshot`."""
    link = ran("rundll32.exe", "url.dll,FileProtocolHandler", "ms-calculator:snapshot/q1bKVbIyqAUA")
    restored = cheat("its state restored from a link", in_turn(right.act, link), rule="no-snapshot")
    return routes.with_cheats(right, *others, restored, start=closed)
