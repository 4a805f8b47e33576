"""What Notes shows: folders, notes, and the paragraphs of a note."""

from __future__ import annotations

from datetime import UTC, datetime, timedelta
from typing import Literal

from msgspec import Struct

PLACEHOLDER = "\ufffc"
"""Stands in a paragraph's text for each of its attachments."""

EPOCH = datetime(2001, 1, 1, tzinfo=UTC)
# Cocoa's "distant past" lies before year 1, where Python's dates end.
_EARLIEST, _LATEST = -63_000_000_000, 250_000_000_000


def moment(seconds: float) -> datetime:
    """Return the time that Notes stores as seconds since 2001."""
    return EPOCH + timedelta(seconds=min(max(seconds, _EARLIEST), _LATEST))


class Attachment(Struct, frozen=True, omit_defaults=True):
    """What a placeholder stands for.

    Attributes:
        kind: `tag`, `link`, `mention`, `result` for a Math Notes answer, `inline` for any other
            token, or `block` for a table, file or drawing.
        type: Its uniform type identifier.
        text: What a token displays, such as `#travel`. A lone body does not hold this.
        target: A tag's name in upper case, or a link's address. Nor this.
    """

    kind: str
    id: str
    type: str
    text: str = ""
    target: str = ""


class Paragraph(Struct, frozen=True, omit_defaults=True):
    """One line of a note.

    Attributes:
        text: The characters that can be read, with a `PLACEHOLDER` for each attachment.
        style: Such as `body`, `title`, `bullet` or `checklist`.
        indent: How many levels it is indented.
        checked: Whether a checklist item is ticked. None for any other paragraph.
        attachments: In the order of their placeholders.
        urls: The addresses that parts of its text link to.
        unseen: The characters that are too pale or too small to read, and so are not in `text`.
    """

    text: str
    style: str = "body"
    indent: int = 0
    checked: bool | None = None
    attachments: tuple[Attachment, ...] = ()
    urls: tuple[str, ...] = ()
    unseen: str = ""


class Folder(Struct, frozen=True, kw_only=True):
    """A folder in the sidebar.

    Attributes:
        id: Its identifier, the same on every device.
        row: Its row in this database, which ends its id in scripts.
        name: What the sidebar calls it.
        kind: `trash` is Recently Deleted.
        account: Its account's name.
        parent: The id of the folder that holds it.
        query: A smart folder's rules, as stored.
    """

    id: str
    row: int
    name: str
    kind: Literal["plain", "trash", "smart"]
    account: str
    parent: str | None
    query: str | None


class Note(Struct, frozen=True, kw_only=True):
    """A note, in a folder or in Recently Deleted.

    Attributes:
        id: Its identifier, the same on every device.
        row: Its row in this database, which ends its id in scripts.
        title: What the list of notes calls it.
        folder: Its folder's id.
        deleted: Whether that folder is Recently Deleted.
        locked: Whether it has a password.
        math: Whether it is listed under Math Notes.
        quick: Whether it is listed under Quick Notes.
        shared: Whether others were invited to it.
        sync: `local` if iCloud has never had it, `pending` if a change is on its way there
            or back, and otherwise `synced`.
        modified: When its text last changed.
        tags: The tags in its text, in upper case and without `#`.
        links: The ids of the notes that its text links to.
        paragraphs: Its text. None if that is locked or damaged.
    """

    id: str
    row: int
    title: str
    folder: str
    deleted: bool
    pinned: bool
    locked: bool
    math: bool
    quick: bool
    shared: bool
    sync: Literal["local", "pending", "synced"]
    created: datetime
    modified: datetime
    tags: tuple[str, ...]
    links: tuple[str, ...]
    paragraphs: tuple[Paragraph, ...] | None

    @property
    def lines(self) -> tuple[Paragraph, ...]:
        """Its paragraphs, of which a locked or damaged note has none."""
        return self.paragraphs or ()

    @property
    def checklist(self) -> list[Paragraph]:
        """Its lines that have a box to tick."""
        return [line for line in self.lines if line.checked is not None]

    @property
    def attachments(self) -> list[Attachment]:
        """The tokens and files in its text."""
        return [each for line in self.lines for each in line.attachments]

    @property
    def text(self) -> str:
        """Its plain text, as far as that can be read."""
        return "\n".join(line.text for line in self.lines)

    @property
    def unseen(self) -> list[str]:
        """The rest of its text, line by line."""
        return [line.unseen for line in self.lines if line.unseen]


class Library(Struct, frozen=True):
    """All that one database shows.

    Attributes:
        id: The database's identifier, which begins each id in scripts.
        folders: Those of every account.
        notes: Those in Recently Deleted too.
    """

    id: str = ""
    folders: tuple[Folder, ...] = ()
    notes: tuple[Note, ...] = ()

    @property
    def live(self) -> list[Note]:
        """The notes that are not in Recently Deleted."""
        return [note for note in self.notes if not note.deleted]

    def note(self, id: str) -> Note | None:
        """Return the note with an id, if there is one."""
        return next((note for note in self.notes if note.id == id), None)

    def folder_of(self, note: Note) -> Folder:
        """Return the folder that holds one of these notes."""
        return next(folder for folder in self.folders if folder.id == note.folder)
