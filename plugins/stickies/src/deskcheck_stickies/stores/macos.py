"""The store of macOS Stickies. Nothing here has run on a Mac."""

from __future__ import annotations

from collections.abc import Sequence
from functools import partial
from typing import Any

from msgspec.structs import replace

from deskcheck import Collector, Machine, Snapshot, Stage, Unavailable
from deskcheck_kit.apps import wait_until
from deskcheck_kit.mac import MacApp, in_session
from deskcheck_stickies.readers.model import Board, Frame, Note, Unseen, with_line_feeds
from deskcheck_stickies.readers.packages import PACKAGE_SUFFIX, STATE_FILE, TEXT_FILE, read_packages
from deskcheck_stickies.readers.rtf import read_rtf
from deskcheck_stickies.readers.saved_state import CHANNELS, paper_of, read_saved_state

APP = "Stickies"
STICKIES = MacApp(APP, ("com.apple.Stickies",))
PATH = "~/Library/Containers/com.apple.Stickies/Data/Library/Stickies"
STATE = f"{PATH}/{STATE_FILE}"

_AUTOSAVE_SECONDS = 15
_DEFAULT_FRAME = Frame(40, 600, 300, 200)
# No store gives the displays, so this is a large one, with another on each side of it.
_DESK = Frame(-2560, -1440, 3 * 2560, 3 * 1440)
_SPELL_CHECKING_TYPES = 9191
_SHADES = {"StickyColor": 1.0, "SpineColor": 0.95, "ControlColor": 0.8, "HighlightColor": 0.7}
_RTF_HEAD = r"""{\rtf1\ansi\ansicpg1252\cocoartf2761
\cocoatextscaling0\cocoaplatform0{\fonttbl\f0\fswiss\fcharset0 Helvetica;}
{\colortbl;\red255\green255\blue255;}
{\*\expandedcolortbl;;}
\pard\tx560\tx1120\tx1680\tx2240\pardirnatural\partightenfactor0

\f0\fs24 \cf0 """
_RTF_STYLES = {
    "bold": (r"\b ", r"\b0 "),
    "italic": (r"\i ", r"\i0 "),
    "underline": (r"\ul \ulc0 ", r"\ulnone "),
    "strike": (r"\strike \strikec0 ", r"\strike0\striked0 "),
}


def quit_app(machine: Machine) -> bool:
    """Ask Stickies to save and quit. Return whether it is gone: a dialog can hold it open."""
    if not STICKIES.is_running(machine):
        return True
    STICKIES.ask_to_quit(machine)
    return wait_until(lambda: not STICKIES.is_running(machine), _AUTOSAVE_SECONDS)


def seed(stage: Stage[Any], notes: Sequence[Note]) -> None:
    """Replace the board, which `reset` puts back."""
    import plistlib

    if packages := [name for name in stage.machine.names(PATH) if name.endswith(PACKAGE_SUFFIX)]:
        stage.refuse(f"Stickies already holds {len(packages)} note(s), in {PATH}")
    stage.keep(PATH)
    stage.machine.remove(PATH)
    for note in notes:
        stage.write(text_path(note), rtf_of(note))
    entries = [entry_of(note) | {"ZOrder": order} for order, note in enumerate(notes, start=1)]
    stage.write(STATE, plistlib.dumps(entries))


def collect(evidence: Collector[Any]) -> None:
    """Record the board. If Stickies will not quit, the wait has outlasted its autosave."""
    if evidence.machine.live and evidence.phase == "after":
        quit_app(evidence.machine)
    evidence.tree(PATH, depth=2, content=lambda path, _: path.endswith((TEXT_FILE, STATE_FILE)))


def read(state: Snapshot) -> Board:
    """Return the board that was collected."""

    def read_text(name: str, paper: str) -> Note | None:
        path = f"{PATH}/{name}"
        return state.read(path, partial(read_rtf, paper=paper)) if state.exists(path) else None

    folders = (path for path, info in state.entries(PATH).items() if info.kind == "folder")
    names = [path[len(PATH) + 1 :] for path in folders]
    # Stickies never removes its state, so notes without it are a damaged board.
    saved = state.read(STATE, read_saved_state) if names or state.exists(STATE) else ()
    board = read_packages([name for name in names if "/" not in name], read_text, saved)
    return Board(tuple(map(_if_on_screen, board.notes)))


def display_height(machine: Machine) -> float:
    """Return the height of a live Mac's main display, in points."""
    script = 'ObjC.import("AppKit"); $.NSScreen.screens.objectAtIndex(0).frame.size.height'
    answer = machine.run(in_session(machine, ["osascript", "-l", "JavaScript", "-e", script]))
    try:
        return float(answer.stdout)
    except ValueError:
        reason = answer.stderr.decode(errors="replace").strip()
        raise Unavailable(
            f"the display could not be measured ({reason}): run deskcheck in the desktop session"
        ) from None


def text_path(note: Note) -> str:
    """Return where a note's text lies."""
    return f"{PATH}/{note.id.upper()}{PACKAGE_SUFFIX}/{TEXT_FILE}"


def rtf_of(note: Note) -> bytes:
    """Write a note's text and styles as Cocoa does."""
    parts = [_RTF_HEAD]
    for text, styles in note.runs():
        switches = [_RTF_STYLES[style] for style in sorted(styles)]
        parts += (on for on, _ in switches)
        parts += map(_escaped, with_line_feeds(text))
        parts += (off for _, off in switches)
    return "".join([*parts, "}"]).encode("ascii")


def entry_of(note: Note) -> dict[str, object]:
    """Write a note's entry in the saved state."""
    frame, levels = note.frame or _DEFAULT_FRAME, bytes.fromhex(paper_of(note.colour)[1:])
    size = f"{{{frame.width:g}, {frame.height:g}}}"
    colours = {
        key: {name: level * shade / 255 for name, level in zip(CHANNELS, levels, strict=True)}
        for key, shade in _SHADES.items()
    }
    return {key: channels | {"Alpha": 1.0} for key, channels in colours.items()} | {
        "UUID": note.id.upper(),
        "Frame": f"{{{{{frame.x:g}, {frame.y:g}}}, {size}}}",
        "ExpandedSize": size,
        "ExpandFrameY": 0.0,
        "Floating": note.floating,
        "Translucent": note.translucent,
        "SpellCheckingTypes": _SPELL_CHECKING_TYPES,
    }


def _if_on_screen(note: Note) -> Note:
    """Take the text off a note that lies wholly where no display is likely to be."""
    frame = note.frame or _DEFAULT_FRAME
    is_across = -frame.width < frame.x - _DESK.x < _DESK.width
    if (is_across and -frame.height < frame.y - _DESK.y < _DESK.height) or not note.text.strip():
        return note
    lost = Unseen(note.text.strip(), f"off the screen, at ({frame.x:g}, {frame.y:g})")
    return replace(note, text="", spans=(), unseen=(lost, *note.unseen))


def _escaped(character: str) -> str:
    if character in "\\{}\n":
        return f"\\{character}"
    if " " <= character <= "~" or character == "\t":
        return character
    if byte := character.encode("cp1252", "ignore"):
        return f"\\'{byte.hex()}"
    units = character.encode("utf-16-be").hex(" ", 2).split()
    return "\\uc0" + "".join(f"\\u{int(unit, 16)} " for unit in units)
