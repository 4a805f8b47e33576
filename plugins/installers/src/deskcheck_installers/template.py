"""What the tasks of every system declare alike."""

from __future__ import annotations

from deskcheck import Labels, needs
from deskcheck_installers import plugin
from deskcheck_kit.tasks import Template

TEMPLATE = Template(
    plugin.family,
    footing="documented",
    platforms=("linux", "macos", "windows"),
    labels=Labels(
        interfaces=("desktop",),
        gui_need="G2",
        gui_need_ordinary="G2",
        primitives=("click", "nav"),
        product="WP08",
    ),
    changes=(),
)


def on_screen(*withheld: str) -> list[needs.Need]:
    """Need a display, with some tools kept from the agent."""
    return [needs.display(), needs.withheld(withheld)]
