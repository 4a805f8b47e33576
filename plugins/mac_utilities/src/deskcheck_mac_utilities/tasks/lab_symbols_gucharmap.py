"""The lab symbols, in GNOME's Character Map, which has no favourites."""

from deskcheck_kit import viewers
from deskcheck_mac_utilities.sticky import IN_GUCHARMAP
from deskcheck_mac_utilities.tasks import lab_symbols as original
from deskcheck_stickies import board, gucharmap, xpad

_FONT = "DejaVu Sans 10"  # any larger, the longest name would wrap, and read as two

task = IN_GUCHARMAP.twin(
    "lab-symbols-gucharmap",
    original.task,
    title=f"Insert exact Unicode symbols with {gucharmap.APP}",
    reworded={
        "Then add the first four characters of the list, and no others, to Character Viewer's "
        "Favorites.": xpad.COLOURS,
        original.SPECIFICATION: "The open file symbol_spec.csv",
        "Character Viewer": gucharmap.APP,
        "Stickies": "Xpad",
    },
    setup=[board.seed, original.place_names],
    launch=[viewers.text(original.SPECIFICATION, _FONT), xpad.LAUNCH, gucharmap.LAUNCH],
    weights={"characters": 85, "favourites": 0},
)
