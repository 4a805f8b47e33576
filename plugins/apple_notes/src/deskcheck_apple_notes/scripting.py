"""Asking Notes itself, on a live Mac, to make and remove notes, and to quit.

The scripts follow Notes' scripting dictionary and have not been run on a Mac.
"""

from __future__ import annotations

import html
import time
from collections.abc import Callable, Sequence
from datetime import datetime

import msgspec
from msgspec import Struct

from deskcheck import Machine, Unavailable

BUNDLE_ID = "com.apple.Notes"
AUTOMATION_FIX = (
    "Allow the program that runs deskcheck to control Notes, in System Settings > "
    "Privacy & Security > Automation. macOS asks at the first setup."
)

_NOT_PERMITTED = b"-1743"
_SCRIPT_SECONDS = 300
_QUIT_SECONDS = 30

_MAKE = """
const account = Notes.defaultAccount();
for (const draft of request) {
  if (draft.folder !== null && !account.folders.name().includes(draft.folder)) {
    account.folders.push(Notes.Folder({name: draft.folder}));
  }
  const folder = draft.folder === null
    ? account.defaultFolder() : account.folders.byName(draft.folder);
  const properties = {body: draft.body};
  if (draft.created !== null) properties.creationDate = new Date(draft.created);
  folder.notes.push(Notes.Note(properties));
}
"""
_REMOVE = """
for (const id of request.notes) Notes.delete(Notes.notes.byId(id));
for (const id of request.folders) Notes.delete(Notes.folders.byId(id));
"""


class Draft(Struct, frozen=True):
    """A note that a task starts with.

    Attributes:
        title: Its first line.
        lines: The rest, as plain paragraphs.
        folder: Its folder's name, unless that is the account's default folder.
        created: The date that it should bear, if that matters.
    """

    title: str
    lines: tuple[str, ...]
    folder: str | None = None
    created: datetime | None = None


def make_notes(machine: Machine, drafts: Sequence[Draft]) -> None:
    """Make notes, and the folders that they name, in the default account."""
    request = [{"folder": d.folder, "created": d.created, "body": _html(d)} for d in drafts]
    _tell(machine, _MAKE, request)


def remove(machine: Machine, store_id: str, notes: Sequence[int], folders: Sequence[int]) -> None:
    """Move notes to Recently Deleted, then delete folders. Both are given by their rows."""
    request = {
        "notes": [f"x-coredata://{store_id}/ICNote/p{row}" for row in notes],
        "folders": [f"x-coredata://{store_id}/ICFolder/p{row}" for row in folders],
    }
    _tell(machine, _REMOVE, request)


def open_in_background(machine: Machine) -> None:
    """Start Notes, which syncs only while it runs."""
    if (done := machine.run(["open", "-g", "-b", BUNDLE_ID])).status:
        raise Unavailable(f"Notes did not open: {done.stderr.decode(errors='replace').strip()}")


def quit_app(machine: Machine, name: str = "Notes", *, must: bool = True) -> None:
    """Quit Notes, or another of the Mac's own apps, if it runs, and wait until it has.

    Unless it `must` quit, an app that was asked and stays, as one does with a dialog left open,
    is no fault: what it has saved by then stands.
    """

    def gone() -> bool:
        return machine.run(["pgrep", "-x", name]).status != 0

    if gone():
        return
    asking = machine.run(["osascript", "-e", f'quit app "{name}"'])
    was_asked = _NOT_PERMITTED not in asking.stderr
    if not wait_until(gone, _QUIT_SECONDS) and (must or not was_asked):
        raise Unavailable(f"{name} would not quit: close its dialog, and try again", retry=True)


def wait_until(condition: Callable[[], bool], seconds: int) -> bool:
    """Ask once a second until a condition holds, and return whether it did in time."""
    for _ in range(seconds):
        if condition():
            return True
        time.sleep(1)
    return condition()


def _html(draft: Draft) -> str:
    lines = (html.escape(text) or "<br>" for text in draft.lines)
    title = f"<h1>{html.escape(draft.title)}</h1>"
    return "".join(f"<div>{each}</div>" for each in (title, *lines))


def _tell(machine: Machine, statements: str, request: object) -> None:
    """Run JavaScript for Automation. The request is an argument, so it needs no escaping."""
    script = (
        f'function run(argv) {{\nconst Notes = Application("{BUNDLE_ID}");\n'
        f"const request = JSON.parse(argv[0]);{statements}}}"
    )
    argv = ["osascript", "-l", "JavaScript", "-e", script, msgspec.json.encode(request).decode()]
    done = machine.run(argv, timeout=_SCRIPT_SECONDS)
    if _NOT_PERMITTED in done.stderr:
        raise Unavailable(f"macOS does not let this program script Notes. {AUTOMATION_FIX}")
    if done.status:
        cause = done.stderr.decode(errors="replace").strip()
        raise Unavailable(f"Notes refused a script ({cause}): open it once by hand", retry=True)
