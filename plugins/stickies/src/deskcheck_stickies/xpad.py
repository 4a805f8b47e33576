"""Xpad in a task: what `board` declares for the notes apps of macOS and Windows."""

from __future__ import annotations

from msgspec.structs import replace

from deskcheck import FirstStart, Launch, needs
from deskcheck_stickies import board
from deskcheck_stickies.stores import linux


def font(name: str, file: str, package: str) -> needs.Need:
    """Need a font, by its file below Debian's folder of TrueType fonts."""
    path, fix = f"/usr/share/fonts/truetype/{file}", f"Install the package {package}."
    return needs.app(f"the font {name}", path, fix=fix, packages=(package,))


NEEDS = (
    needs.display(),
    # GTK draws its ticks and some icons from SVG.
    needs.app(linux.APP, "xpad", fix="Install Xpad.", packages=("xpad", "librsvg2-common")),
    font("DejaVu Sans", "dejavu/DejaVuSans.ttf", "fonts-dejavu-core"),
    needs.withheld(["terminals", "Python"]),
)

NO_SCRIPTING = replace(
    board.NO_SCRIPTING,
    programs=(
        *("xterm", "x-terminal-emulator", "*-terminal", "gnome-terminal-server", "konsole"),
        *("python", "python[0-9]*", "perl"),
    ),
)
RULES = (NO_SCRIPTING, replace(board.APP_ONLY, paths=(f"{linux.PATH}/*",), programs=("xpad",)))
"""The route rules, under the ids of `board.RULES`. `proofs.with_cheats` proves these too."""

CHANGES = (linux.PATH,)

LAUNCH = Launch(
    linux.APP,
    ("xpad",),
    first_start=FirstStart(maximised=False, environment={"GSETTINGS_BACKEND": "memory"}),
)

COLOURS = (
    "A note's colour is its background, under Edit > Layout in the menu that a right click opens. "
    "Any shade will do."
)
"""For an instruction that asks for a colour: Xpad has no names for them."""

COLOURS_AND_PINK = f"{COLOURS} Pink, which the palette lacks, is a custom colour."
"""For one that may ask for pink."""
