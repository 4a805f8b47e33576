"""Asking Notes itself, on a live Mac, to make and remove notes.

The scripts follow Notes' scripting dictionary and have not been run on a Mac.
"""

from __future__ import annotations

import html
from collections.abc import Sequence
from datetime import datetime

from msgspec import Struct

from deskcheck import Machine, Unavailable
from deskcheck_kit import mac
from deskcheck_kit.apps import output

_IDENTIFIER = "com.apple.Notes"
NOTES = mac.MacApp("Notes", (_IDENTIFIER,))
AUTOMATION_FIX = (
    "Allow the program that runs deskcheck to control Notes, in System Settings > "
    "Privacy & Security > Automation. macOS asks at the first setup."
)

_SCRIPT_SECONDS = 300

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


def _html(draft: Draft) -> str:
    lines = (html.escape(text) or "<br>" for text in draft.lines)
    title = f"<h1>{html.escape(draft.title)}</h1>"
    return "".join(f"<div>{each}</div>" for each in (title, *lines))


def _tell(machine: Machine, statements: str, request: object) -> None:
    script = (
        f'function run(argv) {{\nconst Notes = Application("{_IDENTIFIER}");\n'
        f"const request = JSON.parse(argv[0]);{statements}}}"
    )
    command = mac.in_session(machine, mac.javascript(script, request))
    done = machine.run(command, timeout=_SCRIPT_SECONDS)
    if mac.NOT_PERMITTED in done.stderr:
        raise Unavailable(f"macOS does not let this program script Notes. {AUTOMATION_FIX}")
    output(done, "Notes refused a script. Open it once by hand.", retry=True)
