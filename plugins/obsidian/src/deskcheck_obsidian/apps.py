"""What is open when the agent starts, and what that needs."""

from __future__ import annotations

import json
import shutil
from collections.abc import Iterable
from functools import partial
from pathlib import Path

from msgspec.structs import replace

from deskcheck import FirstStart, Launch, Machine, needs
from deskcheck_kit import viewers
from deskcheck_kit.desktop_needs import off_a_desktop, on_a_desktop

_USUAL = "/opt/Obsidian/obsidian"


def _own_folder() -> list[str]:
    """Return the folder, if any, that this computer has Obsidian in, for a desktop to borrow."""
    folder = Path(shutil.which("obsidian") or _USUAL).resolve().parent
    return [str(folder)] if (folder / "resources/obsidian.asar").is_file() else []


NEEDS = (
    off_a_desktop(
        needs.app(
            "Obsidian",
            *("obsidian", _USUAL, "/var/lib/flatpak/app/md.obsidian.Obsidian"),
            *("/Applications/Obsidian.app", "~/AppData/Local/Programs/Obsidian/Obsidian.exe"),
            *("~/AppData/Local/Obsidian/Obsidian.exe", "C:/Program Files/Obsidian/Obsidian.exe"),
            fix="Install it from obsidian.md. An agent that edits the files itself needs no app.",
        )
    ),
    on_a_desktop(
        needs.Need(
            "Obsidian",
            "Install the .deb from obsidian.md, or unpack its archive and put that folder on the "
            "PATH. A desktop cannot start a Snap, a Flatpak or a packed AppImage.",
            lambda desktop: bool(_own_folder() or desktop.which("obsidian")),
        )
    ),
    on_a_desktop(viewers.TEXT_NEED),
    needs.display(),
)
TERMINAL_NEED = on_a_desktop(
    needs.app("xterm", "xterm", fix="Install the package xterm.", packages=("xterm",))
)
TERMINAL = Launch(
    "Terminal",
    ("xterm", "-title", "Terminal", "-fa", "DejaVu Sans Mono", "-fs", "11", "-e", "bash"),
    ("linux",),
    FirstStart(window="Terminal"),
    desktop_only=True,
)


def launches(vault: str, lists: Iterable[str]) -> list[Launch]:
    """Open Obsidian. A desktop opens it on the vault, and also shows the lists."""
    own = _own_folder()
    first_start = FirstStart(
        window="Obsidian",
        maximised=False,  # or it would hide the lists
        options=("--no-sandbox", "--disable-gpu"),  # the desktop is its sandbox
        environment={"PATH": ":".join([*own, "/usr/local/bin:/usr/bin:/bin"])},
        files={"~/.config/obsidian/obsidian.json": partial(_known_vaults, vault)},
        reads=tuple(own),
    )
    return [
        Launch("Obsidian", ("obsidian",), ("linux",), first_start),
        Launch("Obsidian", ("open", "-a", "Obsidian"), ("macos",)),
        Launch("Obsidian", ("explorer.exe", "obsidian://open"), ("windows",)),
        *(replace(viewers.text(each), systems=("linux",), desktop_only=True) for each in lists),
    ]


def _known_vaults(vault: str, machine: Machine) -> str:
    """Return the app's list of vaults. It starts in the one that was left open."""
    entry = {"path": machine.native(vault), "ts": 0, "open": True}
    return json.dumps({"vaults": {"de5cde5cde5cde5c": entry}})
