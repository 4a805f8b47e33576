"""Putting a note into either store by hand, without the plugin's own writers."""

import plistlib
import sqlite3
import uuid
from contextlib import closing

STICKIES = "Library/Containers/com.apple.Stickies/Data/Library/Stickies"
PLUM = "AppData/Local/Packages/Microsoft.MicrosoftStickyNotes_8wekyb3d8bbwe/LocalState/plum.sqlite"
GUID = "0f8fad5b-d9cb-469f-a165-70867728950e"


def sql(home, statement, *values):
    with closing(sqlite3.connect(home / PLUM)) as database, database:
        return database.execute(statement, values).fetchall()


def sticky_note(home, text):
    """Add a Windows note. Its text is markup, but for the id of each paragraph."""
    markup = "\n".join(f"\\id={GUID} {line}" for line in text.split("\n"))
    sql(home, "INSERT INTO Note (Id, Text, IsOpen) VALUES (?, ?, 1)", str(uuid.uuid4()), markup)


def sticky(home, rtf, colour="FEF49C", **state):
    """Add a macOS note, from the body of its RTF."""
    name, folder = str(uuid.uuid4()).upper(), home / STICKIES
    (folder / f"{name}.rtfd").mkdir(parents=True)
    (folder / f"{name}.rtfd/TXT.rtf").write_text(rf"{{\rtf1\ansi\cocoartf2761 {rtf}}}")
    shares = (level / 255 for level in bytes.fromhex(colour))
    entry = {"UUID": name, "StickyColor": dict(zip(("Red", "Green", "Blue"), shares, strict=True))}
    saved = folder / ".SavedStickiesState"
    entries = plistlib.loads(saved.read_bytes()) if saved.exists() else []
    saved.write_bytes(plistlib.dumps([*entries, entry | state]))
