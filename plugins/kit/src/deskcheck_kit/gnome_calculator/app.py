"""Calculator in a task: what it needs, how it starts, and taking and reading its state."""

from __future__ import annotations

from decimal import Decimal
from typing import Any

from deskcheck import Absent, Collector, FirstStart, Launch, Snapshot, SoleWriters, Stage, needs
from deskcheck_kit.gnome_calculator.readers import GROUP, Settings, read_settings, read_variables

NAME = "GNOME Calculator"
PROGRAM = "gnome-calculator"
SETTINGS = "~/.config/glib-2.0/settings/keyfile"
VARIABLES = "~/.local/share/gnome-calculator/registers"

CLOSE = "close Calculator, since it saves its settings only then"
"""What an instruction says, if the settings are judged."""

NEED = needs.app(
    NAME,
    PROGRAM,
    fix=f"Install {NAME} 43.",
    packages=(PROGRAM, "fonts-dejavu-core", "librsvg2-common"),  # for its signs and its icons
)

_FIRST_SETTINGS = f"""\
[{GROUP}]
# Basic mode is narrower than the rest, so the window would later grow over its neighbours.
button-mode='advanced'
# Never fetch exchange rates.
refresh-interval=0
"""
_TOOLKIT_SETTINGS = """\
[Settings]
gtk-enable-animations=false
gtk-cursor-blink=false
gtk-decoration-layout=:maximize,close
"""
# With no compositor, a menu's shadow is a wide black frame.
_STYLE = "popover > contents { box-shadow: none; }\n"

LAUNCH = Launch(
    NAME,
    (PROGRAM,),
    first_start=FirstStart(
        window="^Calculator$",
        maximised=False,
        environment={
            "GSETTINGS_BACKEND": "keyfile",
            "GSK_RENDERER": "cairo",
            "GDK_DEBUG": "gl-disable",  # or it loads Mesa and LLVM, and draws nothing with them
        },
        files={
            SETTINGS: _FIRST_SETTINGS,
            "~/.config/gtk-4.0/settings.ini": _TOOLKIT_SETTINGS,
            "~/.config/gtk-4.0/gtk.css": _STYLE,
        },
    ),
)

RULE = SoleWriters(
    id="calculator-only",
    reason="Calculator's state is to be reached with its keys, not written into its files.",
    paths=(f"{SETTINGS}*", f"{VARIABLES}*"),
    programs=(PROGRAM,),
)


def clear(stage: Stage[Any]) -> None:
    """Have Calculator start with no variables."""
    stage.claim(VARIABLES)


def collect(evidence: Collector[Any]) -> None:
    """Record its settings and its variables."""
    evidence.file(SETTINGS)
    evidence.file(VARIABLES)


def settings(state: Snapshot) -> Settings:
    """Return the settings with which it was last closed."""
    return state.read(SETTINGS, read_settings) if state.exists(SETTINGS) else Settings()


def variables(state: Snapshot) -> dict[str, Decimal | None]:
    """Return the variables that it has stored."""
    return state.read(VARIABLES, read_variables) if state.exists(VARIABLES) else {}


def variable(state: Snapshot, name: str) -> Decimal:
    """Return one variable.

    Raises:
        Absent: It was not stored, or is no real number.
    """
    if (value := variables(state).get(name)) is None:
        raise Absent(f"Calculator has no variable {name} that holds a number", where=VARIABLES)
    return value
