"""One module for each task, and what they all declare alike."""

from deskcheck import Labels, Launch, needs
from deskcheck_kit.tasks import Template
from deskcheck_obsidian import plugin

NEEDS = (
    needs.app(
        "Obsidian",
        *("obsidian", "/opt/Obsidian/obsidian", "/var/lib/flatpak/app/md.obsidian.Obsidian"),
        *("/Applications/Obsidian.app", "~/AppData/Local/Programs/Obsidian/Obsidian.exe"),
        *("~/AppData/Local/Obsidian/Obsidian.exe", "C:/Program Files/Obsidian/Obsidian.exe"),
        fix="Install it from obsidian.md. An agent that edits the files itself needs no app.",
    ),
    needs.display(),
)

TEMPLATE = Template(
    plugin.family,
    footing="real-files",
    platforms=("linux", "macos", "windows"),
    labels=Labels(
        apps=("Obsidian",),
        interfaces=("desktop",),
        gui_need="HY",
        gui_need_ordinary="CL",
        product="WP09",
    ),
    needs=NEEDS,
    launch=(
        Launch("Obsidian", ("obsidian",), ("linux",)),
        Launch("Obsidian", ("open", "-a", "Obsidian"), ("macos",)),
        Launch("Obsidian", ("explorer.exe", "obsidian://open"), ("windows",)),
    ),
)
