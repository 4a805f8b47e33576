"""The look-alike letters, identified in GNOME's Character Map."""

from deskcheck_kit import viewers
from deskcheck_mac_utilities.sticky import IN_GUCHARMAP
from deskcheck_mac_utilities.tasks import homoglyphs as original
from deskcheck_stickies import board, gucharmap, xpad

task = IN_GUCHARMAP.twin(
    "homoglyphs-gucharmap",
    original.task,
    reworded={
        f"{original.SENDERS}, which is open in TextEdit,": "The open file flagged_senders.txt",
        "Character Viewer": f"the search of {gucharmap.APP}",
        "a new yellow Stickies note": "a yellow Xpad note",
        "a space is a character.": f"a space is a character. {xpad.COLOURS}",
    },
    setup=[board.seed, original.place_senders],
    launch=[viewers.text(original.SENDERS, "DejaVu Sans Mono 14"), xpad.LAUNCH, gucharmap.LAUNCH],
)
