"""The store of Xpad, which saves every four seconds, and when it quits."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from typing import Any

from deskcheck import Collector, Machine, Snapshot, Stage
from deskcheck_stickies.readers import pads
from deskcheck_stickies.readers.model import Board, Frame, Note

APP = "Xpad"
PATH = "~/.config/xpad"

PAPERS = {
    "yellow": "#F9F06B",
    "blue": "#99C1F1",
    "green": "#8FF0A4",
    "pink": "#FFC0CB",
    "purple": "#DC8ADD",
    "gray": "#DEDDDA",
    "white": "#FFFFFF",
}
"""A pale shade of each colour. All but pink are in the palette of Xpad's colour chooser."""

BLANK = Note(id="blank", text="", colour=None, frame=Frame(1010, 40, 260, 400))
"""What stands on an empty board, since Xpad has no window but its notes."""

# Xpad 5.8 saves each note's colour as that of the line numbers' gutter in GtkSourceView's usual
# scheme, whatever the screen shows. This scheme takes its place, and has no such colour.
_SCHEME = "~/.local/share/gtksourceview-4/styles/classic.xml"
_PLAIN_SCHEME = b'<style-scheme id="classic" name="Classic" version="1.0"/>\n'
_SOCKET = f"{PATH}/server"
_FONT, _INK = "Sans 11", "rgb(0,0,0)"
_SHOW_ALL, _SHOW_THE_OPEN = 0, 2
_PREFERENCES = {
    "decorations": 1,  # a title bar to move it by, and a border to resize it by
    "toolbar": 0,  # which would come and go by a timer, and change a note's height
    "tray_enabled": 0,  # or with every note closed, it would run on with nothing to click
    "fontname": _FONT,
    "text": _INK,
    "back": "rgb(255,255,255)",  # which no task asks for
}


def quit_app(machine: Machine) -> bool:
    """Have Xpad save and quit, as it does even with a dialog open. Return whether it has."""
    if machine.info(_SOCKET) is None:
        return True
    if machine.run(["xpad", "--quit"]).status != 0:
        return False
    machine.remove(_SOCKET)
    return True


def seed(stage: Stage[Any], notes: Sequence[Note]) -> None:
    """Replace the board and the preferences, which `reset` puts back."""
    if held := [name for name in stage.machine.names(PATH) if name.startswith(pads.INFO)]:
        stage.refuse(f"Xpad already holds {len(held)} note(s), in {PATH}")
    stage.keep(PATH)
    stage.machine.remove(PATH)
    # Only if it shows all notes does it start again once the last is deleted.
    shown = _SHOW_ALL if all(note.open for note in notes) else _SHOW_THE_OPEN
    preferences = _lines(_PREFERENCES | {"autostart_display_pads": shown})
    # These are no fixture to be guarded: the agent is free to change them.
    stage.machine.write(f"{PATH}/{pads.PREFERENCES}", preferences)
    stage.write(_SCHEME, _PLAIN_SCHEME)
    for note in notes or [BLANK]:
        for path, content in files_of(note).items():
            stage.write(path, content)


def collect(evidence: Collector[Any]) -> None:
    """Record the board. At the end, this quits Xpad so that it saves."""
    if evidence.machine.live and evidence.phase == "after":
        quit_app(evidence.machine)
    evidence.tree(PATH, depth=1, include=(f"{pads.INFO}*", f"{pads.CONTENT}*", pads.PREFERENCES))


def read(state: Snapshot) -> Board:
    """Return the board that was collected."""
    names = (path.rpartition("/")[2] for path in state.files(PATH))
    return pads.read_pads(names, lambda name: state.read(f"{PATH}/{name}", pads.decoded))


def files_of(note: Note) -> dict[str, bytes]:
    """Write a note's two files, by their paths. One with no colour follows the preferences."""
    frame, colour = note.frame or Frame(490, 250, 300, 300), note.colour or "white"
    levels = bytes.fromhex(PAPERS.get(colour, colour)[1:])
    info = {
        "width": round(frame.width),
        "height": round(frame.height),
        "x": round(frame.x),
        "y": round(frame.y),
        "follow_font": 1,
        "follow_color": int(note.colour is None),
        "sticky": 0,
        "hidden": int(not note.open),
        "back": "rgb({},{},{})".format(*levels),
        "text": _INK,
        "fontname": _FONT,
        "content": pads.CONTENT + note.id,
    }
    return {
        f"{PATH}/{pads.INFO}{note.id}": _lines(info),
        f"{PATH}/{pads.CONTENT}{note.id}": _markup(note).encode(),
    }


def _markup(note: Note) -> str:
    parts: list[str] = []
    for text, styles in note.runs():
        tags = [tag for tag, style in pads.TAGS.items() if style in styles]
        parts += (f"{pads.TAG_MARK}{tag}{pads.TAG_MARK}" for tag in tags)
        parts.append(text)
        parts += (f"{pads.TAG_MARK}/{tag}{pads.TAG_MARK}" for tag in tags)
    return "".join(parts)


def _lines(settings: Mapping[str, object]) -> bytes:
    return "".join(f"{name} {value}\n" for name, value in settings.items()).encode()
