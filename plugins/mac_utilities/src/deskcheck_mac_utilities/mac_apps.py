"""The apps that the tasks are done in: opening them, and collecting what Calculator shows."""

from __future__ import annotations

from typing import Any

from deskcheck import Absent, Collector, Machine, Snapshot, Unavailable, needs
from deskcheck_kit.mac import MacApp
from deskcheck_mac_utilities.readers.calculator import Calculator, read_calculator

CALCULATOR = MacApp("Calculator", ("com.apple.calculator",))
DICTIONARY = MacApp("Dictionary", ("com.apple.Dictionary",))
PREVIEW = MacApp("Preview", ("com.apple.Preview",))
TEXT_EDIT = MacApp("TextEdit", ("com.apple.TextEdit",))
WINDOW = "Calculator's window"


def collect_calculator(evidence: Collector[Any]) -> None:
    """Record Calculator's accessibility tree, without touching it."""
    evidence.ui("Calculator", "Calculator")


def calculator(state: Snapshot) -> Calculator:
    """Return what Calculator showed.

    Raises:
        Absent: It had no window.
        Unavailable: Its tree could not be read, or is of a layout that is not known.
    """
    if (tree := state.ui("Calculator")) is None:
        raise Absent("Calculator is not open", where=WINDOW)
    if (shown := read_calculator(tree)) is None:
        raise unknown_layout("display")
    return shown


def unknown_layout(part: str) -> Unavailable:
    """Say that Calculator's tree lacks a part that was expected, which is no fault of an agent."""
    return Unavailable(
        f"no {part} was recognised in Calculator's window: use the macOS version that "
        "`deskcheck doctor` names, in English, or report this with the episode"
    )


def _may_read_windows(machine: Machine) -> bool:
    try:
        machine.ui_tree("Calculator")
    except Unavailable as error:
        if "Accessibility" not in str(error):
            raise
        return False
    return True


ACCESSIBILITY = needs.Need(
    "Accessibility permission",
    "Allow the program that runs deskcheck, such as Terminal, in System Settings > "
    "Privacy & Security > Accessibility, then restart it.",
    _may_read_windows,
)
