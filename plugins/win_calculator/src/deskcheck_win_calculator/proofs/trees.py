"""Made-up UI Automation trees of Calculator, with the ids and names of its XAML and resources."""

from __future__ import annotations

from collections.abc import Sequence
from decimal import Decimal

from msgspec import Struct

from deskcheck import UiNode

_GERMAN = {
    "Scientific": "Wissenschaftlich",
    "Programmer": "Programmierer",
    "Graphing": "Diagramm",
    "solid": "Linienart ohne Durchschuss",
    "dash": "Gedankenstrichlinienart",
    "dot": "Punktlinienart",
}


def node(
    id: str, name: str = "", *children: UiNode, role: str = "Button", state: str = ""
) -> UiNode:
    """Make an element."""
    return UiNode(role=role, id=id, name=name, children=children, states=tuple(state.split()))


class Skin(Struct, frozen=True):
    """How Calculator looks on one machine: wide or narrow, and in English or German."""

    wide: bool = False
    german: bool = False

    @property
    def size(self) -> tuple[int, int]:
        """The window's width and height."""
        return (920, 640) if self.wide else (336, 540)

    def say(self, english: str, german: str) -> str:
        """Choose by the language."""
        return german if self.german else english

    def number(self, value: Decimal | int) -> str:
        """Write a number as the display does."""
        text = f"{Decimal(value).normalize():,f}"
        return text.translate(str.maketrans(",.", ".,")) if self.german else text

    def frame(self, *content: UiNode, size: tuple[int, int] | None = None) -> UiNode:
        """Put content in a window."""
        title = self.say("Calculator", "Rechner")
        extra, bounds = {"class": "Windows.UI.Core.CoreWindow"}, (80, 60, *(size or self.size))
        core = UiNode(role="Window", name=title, extra=extra, children=content)
        return UiNode(role="Window", name=title, bounds=bounds, children=(core,))

    def window(self, mode: str, *content: UiNode) -> UiNode:
        """Make a window in a mode."""
        title = self.say(f"{mode} Calculator mode", f"Rechnermodus: {_GERMAN.get(mode, mode)}")
        return self.frame(node("Header", title, role="Text"), *content)

    def display(self, text: str, id: str = "CalculatorResults") -> UiNode:
        """Make the main readout."""
        return node(id, self.say(f"Display is {text}", f"Die Anzeige lautet {text}"), role="Text")

    def list_switches(self, *, memory_is_empty: bool) -> list[UiNode]:
        """Make the tabs or the buttons that lead to the history and the memory."""
        if self.wide:
            return [node(f"{name}Label", name, role="TabItem") for name in ("History", "Memory")]
        return [node("HistoryButton"), node("MemoryButton", state="disabled" * memory_is_empty)]

    def readouts(self, value: int, bits: int) -> list[UiNode]:
        """Make Programmer mode's four rows. Only the decimal one is signed, and not spelt out."""
        signed = value - (value >> bits - 1 << bits)

        def spelt(code: str) -> str:
            return " ".join(f"{value:_{code}}".replace("_", " ")) + " "

        hexadecimal = self.say("HexaDecimal ", "Hexadezimal ") + spelt("X")
        return [
            node("hexButton", hexadecimal, state="selected"),
            node("decimalButton", self.say("Decimal ", "Dezimal ") + self.number(signed)),
            node("octolButton", self.say("Octal ", "Oktal ") + spelt("o")),
            node("binaryButton", self.say("Binary ", "Bin\xe4r ") + spelt("b")),
        ]

    def plot(self, bounds: Sequence[float], count: int) -> UiNode:
        """Make the graph."""
        form = self.say(
            "Graph viewing window, x-axis bounded by {} and {}, y-axis bounded by {} and {}, "
            "displaying {} equations",
            "Diagrammanzeigefenster, x-Achse begrenzt durch {} und {}, y-Achse begrenzt durch {} "
            "und {}, Anzeige von {} Gleichungen",
        )
        edges = (f"{edge:.15g}".replace(".", self.say(".", ",")) for edge in bounds)
        return node("GraphingControl", form.format(*edges, count), role="Custom")

    def equation(self, number: int, text: str | None, *, hidden: bool, hovered: bool) -> UiNode:
        """Make a row of the list of equations."""
        verb = self.say("Show", "anzeigen") if hidden else self.say("Hide", "ausblenden")
        name = self.say(f"{verb} equation {number}", f"Gleichung {number} {verb}")
        parts = node("EquationButton", name), UiNode(role="Edit", id="MathRichEditBox", value=text)
        buttons = [node("ColorChooserButton")] if hovered else []
        return node("EquationInputButton", "", *parts, *buttons, role="Group")

    def style_flyout(self, style: str) -> UiNode:
        """Make the flyout of an equation whose line is `solid`, `dash` or `dot`."""
        name = self.say(f"{style.title()} line style", _GERMAN[style])
        chosen = node("LineGrid", name, role="Group")
        return flyout(node("StyleChooserBox", "", chosen, role="ComboBox"))


def listing(name: str, rows: Sequence[str]) -> UiNode:
    """Make the `Memory` or the `History` list, or the notice that it is empty."""
    if not rows:
        return node("MemoryPaneEmpty" if name == "Memory" else "HistoryEmpty", role="Text")
    items = (node("", row, role="ListItem") for row in rows)
    return node(f"{name}ListView", name, *items, role="List")


def flyout(content: UiNode) -> UiNode:
    """Put content in a popup."""
    return node("", "Popup", node("Light Dismiss", "Close"), content, role="Window")
